// The one owner of a viewer's position, live or in a replay: the line of the transcript that the
// page has reached. The stage, the transcript, the slider and the URL all follow it.
//
//   import { position } from "./position.js";
//   position.line                       reads it: a `.line` element, or the card `#result`
//   position.set(element)               moves it; a private line turns the spoilers on
//   position.follow((line) => ...)      calls back now, and whenever it or the spoilers change
//
// A link to `#l12`, `#s3` or `#result` anywhere on the page sets it too, with no further script. One
// to `#lie-l12` also turns the spoilers on, and so shows the mark of that line's lie.

import { byId, element } from "./browser.js";

/** Browsers limit how often the URL may be rewritten. */
const URL_DELAY_MS = 120;

export const game = document.querySelector(".theatre");

/** A live game keeps adding to these. */
const all = () => [...game.querySelectorAll(".line, #result")];
/** A live game has no such switch, and no private line. */
const spoilers = byId("spoilers") ?? element("input", { type: "checkbox" });
const followers = [];
const isStep = (line) => spoilers.checked || !line.classList.contains("spoiler");
const namedBy = (url) => byId(new URL(url, location.href).hash.slice(1));
const linkedBy = (url) => (namedBy(url)?.matches(".line, .lie, #result") ? namedBy(url) : undefined);

let current = all()[0];
let urlTimer = 0;

export const position = {
  get line() {
    return current;
  },

  /** Every line up to and including the current one, private ones too. */
  get passed() {
    const lines = all();
    return lines.slice(0, lines.indexOf(current) + 1);
  },

  /** The lines that it can be at, which are the private ones too while spoilers are on. */
  get steps() {
    return all().filter(isStep);
  },

  get showsSpoilers() {
    return spoilers.checked;
  },

  /**
   * @param {HTMLElement} place a line, the card, or the mark of a lie
   * @param {string} [cause] handed on to the followers; "opening" leaves the URL alone, and "live"
   *   takes the line out of it, so that a reload is live too
   */
  set(place, cause) {
    const line = place.closest(".line, #result");
    spoilers.checked ||= place !== line || !isStep(line);
    current = line;
    for (const follower of followers) follower(current, cause);
    if (cause === "opening" || game.matches(".preview")) return;
    const url = new URL(location.href);
    url.hash = cause === "live" && line.id !== "result" ? "" : place.id;
    clearTimeout(urlTimer);
    urlTimer = setTimeout(() => history.replaceState(null, "", url), URL_DELAY_MS);
  },

  /** @param {(line: HTMLElement, cause?: string) => void} follower */
  follow(follower) {
    followers.push(follower);
    follower(current);
  },
};

/** Whether the page was opened by a link to a position. */
export const wasLinked = Boolean(linkedBy(location.href));

if (wasLinked) position.set(linkedBy(location.href), "opening");
spoilers.addEventListener("change", () => position.set(position.passed.findLast(isStep)));
addEventListener("hashchange", (event) => {
  const line = linkedBy(event.newURL);
  if (line) position.set(line, "link");
});
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  const line = href?.startsWith("#") && linkedBy(href);
  if (!line || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The browser's own jump would scroll the transcript past the line.
  event.preventDefault();
  position.set(line, "link");
  // The link itself may now be out of sight, or hidden.
  position.line.querySelector(".link")?.focus({ preventScroll: true });
});
