// Shows a game at the viewer's position, and gives the viewer the means to move that: buttons, a
// slider, playing, and scrolling the transcript. A live game and a replay share it, and
// `position.js` owns the position itself.

import { byId, setText, whenLoaded } from "./browser.js";
import { paintLies } from "./lies.js";
import { game, position, wasLinked } from "./position.js";
import { Stage, fillWindow, rolesRevealedIn } from "./stage.js";
import { Suspects } from "./suspects.js";

const scroller = game.querySelector(".scroller");
const slider = game.querySelector("[data-slider]");
const playButton = game.querySelector("[data-play]");
const latestButton = game.querySelector("[data-latest]");
const stage = new Stage(game);
const suspects = new Suspects(game, game.dataset.replay ?? game.dataset.live);

/** Whether the position keeps up with a game that is being played. */
let isLive = false;
/** Who is to act in that game now, who has the floor alone, and until when. */
let waitingFor = {};
let playTimer = 0;
/** Where this script last left the transcript. Any other offset is the reader's doing. */
let settledTop = 0;
/** Until the page has loaded, the browser itself keeps scrolling to the line in the URL. */
let hasLoaded = false;

const result = () => byId("result");
const latest = () => position.steps.at(-1);

function paintStage() {
  const lines = position.passed.filter((line) => line !== result()).map((line) => line.dataset);
  const { kind, from, phase } = lines.at(-1);
  const isRevealed = position.showsSpoilers || phase === "ended";
  const roles = isRevealed ? JSON.parse(result().dataset.roles) : rolesRevealedIn(lines);
  const { due, floor, deadline } = isLive ? waitingFor : {};
  stage.paint({ lines, roles, due, speaker: kind === "speech" ? from : floor });
  stage.countDown(deadline && deadline - performance.now());
  suspects.see(roles);
}

/** Only the current line takes the focus, since a Tab to a later one would scroll the game on. */
function paintTranscript() {
  const passed = new Set(position.passed);
  for (const line of game.querySelectorAll(".line, #result")) {
    line.classList.toggle("is-current", line === position.line);
    line.classList.toggle("is-ahead", !passed.has(line));
    if (line === result()) line.inert = line !== position.line;
    else line.querySelector(".link").tabIndex = line === position.line ? 0 : -1;
  }
}

/** Puts the current line at the foot of the transcript, so that nothing later is in sight. */
function scrollToPosition() {
  // A line that is too tall shows the start of its words, and not the ballots drawn above them.
  const start = position.line.querySelector(".ballots + p") ?? position.line;
  const [box, line, words] = [scroller, position.line, start].map((it) => it.getBoundingClientRect());
  scroller.scrollTop += Math.min(line.bottom - box.bottom, words.top - box.top);
  settledTop = scroller.scrollTop;
}

function paintControls() {
  const { steps, line } = position;
  slider.max = steps.length - 1;
  slider.value = steps.indexOf(line);
  setText(playButton, playTimer || isLive ? "Pause" : "Play");
  paintLies();
  if (!latestButton) return;
  latestButton.ariaDisabled = isLive || line === result();
  setText(latestButton, result() ? "The end" : isLive ? "Live" : "Go live");
}

function show(current, cause) {
  isLive = cause === "live" && current !== result();
  clearTimeout(playTimer);
  const isPlaying = cause === "play" && current !== result();
  // Each line stands long enough to be read.
  playTimer = isPlaying && setTimeout(playOn, 500 + 28 * current.innerText.length);
  paintStage();
  paintControls();
  paintTranscript();
  if (cause === "link") fillWindow(game);
  if (cause !== "scroll") scrollToPosition();
}

/** The last line that the reader has scrolled into sight. */
function lastInSight() {
  const box = scroller.getBoundingClientRect();
  const isInSight = (line) => {
    const { top, bottom } = line.getBoundingClientRect();
    return bottom <= box.bottom + 2 || top <= box.top + box.height / 3;
  };
  return position.steps.findLast(isInSight) ?? position.steps[0];
}

function step(by, cause) {
  const { steps, line } = position;
  position.set(steps[steps.indexOf(line) + by] ?? line, cause);
}

function playOn() {
  if (position.line === result()) position.set(position.steps[0], "play");
  else if (position.line === latest()) goLive();
  else step(1, "play");
}

const goLive = () => position.set(latest(), "live");

/** Whoever drags or scrolls to the latest line has caught up. */
function seek(line, cause) {
  position.set(line, line === latest() && !result() ? "live" : cause);
}

/**
 * Takes in what a live game has added to the page.
 * @param {{due?: string[], floor?: string, deadline?: number}} [now] whom it waits for
 */
export function takeInNews(now = {}) {
  waitingFor = now;
  if (isLive && position.line !== latest()) return goLive();
  paintStage();
  paintControls();
  paintTranscript();
}

/** Starts at the line that the URL names, or else live, or else at the start of a replay. */
export async function startPlayback() {
  playButton.addEventListener("click", () => (playTimer || isLive ? step(0) : playOn()));
  latestButton?.addEventListener("click", goLive);
  for (const button of game.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  slider.addEventListener("input", () => seek(position.steps[slider.value]));
  scroller.addEventListener("scroll", () => {
    if (!hasLoaded || Math.abs(scroller.scrollTop - settledTop) < 2) return;
    settledTop = scroller.scrollTop;
    if (lastInSight() !== position.line) seek(lastInSight(), "scroll");
  });
  // The browser would centre the control that a Tab reaches, and push the stage out of sight.
  game.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) game.scrollIntoView({ block: "nearest" });
  });

  game.querySelector(".controls").hidden = false;
  if (game.matches(".preview")) game.classList.add("is-running");
  else fillWindow(game);
  position.follow(show);
  if (!wasLinked && !result()) goLive();
  else if (!wasLinked && position.line !== result()) position.set(lastInSight(), "opening");
  new ResizeObserver(scrollToPosition).observe(scroller);

  await whenLoaded();
  hasLoaded = true;
  if (wasLinked) fillWindow(game);
  scrollToPosition();
}
