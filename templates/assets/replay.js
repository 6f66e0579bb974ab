// Steps and plays through a finished game, and scores the viewer's suspects.

import { Stage, lineOf } from "./stage.js";
import { allowMarks } from "./suspects.js";

const game = document.querySelector("[data-replay]");
const stage = new Stage(game.querySelector(".stage"));
const transcript = game.querySelector(".transcript");
const spoilers = document.getElementById("spoilers");
const result = document.getElementById("result");
const slider = game.querySelector("[data-slider]");
const playButton = game.querySelector("[data-play]");
const roles = JSON.parse(game.dataset.roles);
const all = [...transcript.children];

/** The line that the table shows. */
let current = all[0];
let timer = 0;

const isStep = (line) => spoilers.checked || !line.classList.contains("spoiler");
const steps = () => all.filter(isStep);
const upTo = (line) => all.slice(0, all.indexOf(line) + 1);
const position = () => upTo(current).filter(isStep).length - 1;

function paint() {
  const line = lineOf(current);
  const isOver = line.phase === "ended";
  const showsDead = upTo(current).some((line) => line.dataset.role);
  const roleOf = (name, isDead) =>
    spoilers.checked || isOver || (isDead && showsDead) ? roles[name] : undefined;
  stage.paint(upTo(current).map(lineOf), line.kind === "speech" ? [line.from] : [], roleOf);
  slider.max = steps().length - 1;
  slider.value = position();
}

/**
 * Hides everything after the step.
 * @param {number} step
 */
function goTo(step) {
  const shown = steps();
  current.classList.remove("is-current");
  current = shown[Math.max(0, Math.min(step, shown.length - 1))];
  current.classList.add("is-current");
  game.classList.add("is-following");
  const last = all.indexOf(current);
  all.forEach((line, index) => (line.hidden = index > last));
  result.hidden = current !== shown.at(-1);
  paint();
  transcript.scrollTop = transcript.scrollHeight;
}

function pause() {
  clearTimeout(timer);
  timer = 0;
  playButton.textContent = "Play";
}

function play() {
  goTo(position() + 1);
  if (current === steps().at(-1)) return pause();
  playButton.textContent = "Pause";
  // Long enough to read the line.
  timer = setTimeout(play, 300 + 28 * current.querySelector("p").textContent.length);
}

/** @param {number} step */
function jump(step) {
  pause();
  goTo(step);
}

function showLinkedLine() {
  const target = document.getElementById(location.hash.slice(1));
  const line = target === result ? all.at(-1) : all.find((line) => line === target);
  if (!line) return;
  spoilers.checked ||= line.classList.contains("spoiler");
  current = line;
  paint();
  target.scrollIntoView({ block: "center" });
}

/** A reader who scrolls instead of stepping sees the table keep pace. */
function followReader() {
  if (game.classList.contains("is-following")) return;
  const isRead = (line) => line.getBoundingClientRect().top < innerHeight / 2;
  current = (scrollY > 0 && steps().findLast(isRead)) || all[0];
  paint();
}

/** @param {string[]} marked */
function score(marked) {
  const wolves = Object.keys(roles).filter((name) => roles[name] === "werewolf");
  const found = marked.filter((name) => wolves.includes(name)).length;
  const line = result.querySelector("[data-score]");
  line.hidden = marked.length === 0;
  line.textContent = `You suspected ${marked.join(" and ")}: ${found} of ${wolves.length} wolves.`;
}

playButton.addEventListener("click", () => {
  if (timer) return pause();
  if (current === steps().at(-1)) goTo(0);
  play();
});
for (const button of game.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => jump(position() + Number(button.dataset.step)));
}
slider.addEventListener("input", () => jump(Number(slider.value)));
spoilers.addEventListener("change", paint);
addEventListener("scroll", followReader, { passive: true });
addEventListener("hashchange", showLinkedLine);

for (const element of game.querySelectorAll("[data-needs-script]")) element.hidden = false;
allowMarks(stage, game.dataset.replay, Number(game.dataset.wolves), score);
paint();
showLinkedLine();
