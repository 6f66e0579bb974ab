// Shows a finished game at its position, and gives the viewer the means to move that: buttons, a
// slider, playing, and scrolling the transcript. `position.js` owns the position itself.

import { byId, setText, whenLoaded } from "./browser.js";
import { position, wasLinked } from "./position.js";
import { Stage, fillWindow, rolesRevealedIn } from "./stage.js";
import { Suspects } from "./suspects.js";

const game = document.querySelector("[data-replay]");
const scroller = game.querySelector(".scroller");
const slider = game.querySelector("[data-slider]");
const playButton = game.querySelector("[data-play]");
const result = byId("result");
const everyRole = JSON.parse(result.dataset.roles);
const stage = new Stage(game);
const suspects = new Suspects(game, game.dataset.replay);

let playTimer = 0;
/** Where this script last left the transcript. Any other offset is the reader's doing. */
let settledTop = 0;
/** Until the page has loaded, the browser itself keeps scrolling to the line in the URL. */
let hasLoaded = false;

function paintStage() {
  const lines = position.passed.filter((line) => line !== result).map((line) => line.dataset);
  const { kind, from, phase } = lines.at(-1);
  const roles = position.showsSpoilers || phase === "ended" ? everyRole : rolesRevealedIn(lines);
  stage.paint({ lines, roles, speaker: kind === "speech" ? from : undefined });
  suspects.see(roles);
}

function paintTranscript(current, cause) {
  const passed = new Set(position.passed);
  game.querySelector(".is-current")?.classList.remove("is-current");
  current.classList.add("is-current");
  for (const line of position.steps) line.classList.toggle("is-ahead", !passed.has(line));
  byId("cast").hidden = current !== result && !position.showsSpoilers;
  if (cause !== "scroll") scrollToPosition();
}

/** Puts the current line at the foot of the transcript, so that nothing later is in sight. */
function scrollToPosition() {
  const [box, line] = [scroller, position.line].map((it) => it.getBoundingClientRect());
  scroller.scrollTop += Math.min(line.bottom - box.bottom, line.top - box.top);
  settledTop = scroller.scrollTop;
}

function paintControls(current, cause) {
  slider.max = position.steps.length - 1;
  slider.value = position.steps.indexOf(current);
  clearTimeout(playTimer);
  const isPlaying = cause === "play" && current !== result;
  // Each line stands long enough to be read.
  playTimer = isPlaying && setTimeout(step, 500 + 28 * current.innerText.length, 1, "play");
  setText(playButton, isPlaying ? "Pause" : "Play");
  if (cause === "link") fillWindow(game);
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

playButton.addEventListener("click", () => {
  if (playTimer) step(0);
  else if (position.line === result) position.set(position.steps[0], "play");
  else step(1, "play");
});
for (const button of game.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => step(Number(button.dataset.step)));
}
slider.addEventListener("input", () => position.set(position.steps[slider.value]));
scroller.addEventListener("scroll", () => {
  if (!hasLoaded || Math.abs(scroller.scrollTop - settledTop) < 2) return;
  settledTop = scroller.scrollTop;
  if (lastInSight() !== position.line) position.set(lastInSight(), "scroll");
});

game.querySelector(".controls").hidden = false;
if (location.hash === "#cast") position.set(result, "opening");
fillWindow(game);
if (!wasLinked && position.line !== result) position.set(lastInSight(), "opening");
for (const paint of [paintStage, paintControls, paintTranscript]) position.follow(paint);
new ResizeObserver(scrollToPosition).observe(scroller);

await whenLoaded();
hasLoaded = true;
if (wasLinked) fillWindow(game);
scrollToPosition();
