// Lets a reader step from lie to lie, once roles are revealed. The server marks the lies.

import { setText } from "./browser.js";
import { game, position } from "./position.js";

const stepper = game.querySelector(".lies");
const [back, forward] = stepper.querySelectorAll("button");

/** The lines that hold a lie: all, those before the position, and those after it. */
function liesAround() {
  const lines = [...game.querySelectorAll(".line:has(.lie)")];
  const passed = new Set(position.passed);
  const before = lines.filter((line) => passed.has(line) && line !== position.line);
  return { lines, before, after: lines.filter((line) => !passed.has(line)) };
}

export function paintLies() {
  const { lines, before } = liesAround();
  const isAtLie = lines.includes(position.line);
  const count = `${lines.length} ${lines.length === 1 ? "lie" : "lies"}`;
  stepper.hidden = lines.length === 0;
  setText(stepper.querySelector("span"), isAtLie ? `Lie ${before.length + 1} of ${lines.length}` : count);
}

const goTo = (line) => position.set(line.querySelector(".lie"));

// Stepping goes round at either end.
back.addEventListener("click", () => {
  const { lines, before } = liesAround();
  goTo(before.at(-1) ?? lines.at(-1));
});
forward.addEventListener("click", () => {
  const { lines, after } = liesAround();
  goTo(after[0] ?? lines[0]);
});
