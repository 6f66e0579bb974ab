// The players round the fire, painted from transcript lines. Live games, replays and a person's
// own seat all share it.

import { element, setText } from "./browser.js";

/**
 * @typedef {object} Line
 * @property {number | string} day
 * @property {string} phase
 * @property {string} kind
 * @property {string} [from] who spoke or voted
 * @property {string} [target] who died
 * @property {string} [role] what that death revealed
 * @property {string} [claim] the role that the speaker claims by now
 * @property {string} [wants] whom the speaker now wants out
 */

const PHASES = { night: "Night", discussion: "Day", vote: "Vote, day" };
/** A reader who is this many pixels from the end of a transcript is still following it. */
const FOLLOWING_WITHIN = 120;

export class Stage {
  #game;
  #deadline = 0;

  /** @param {HTMLElement} game the element that holds the stage and its clocks */
  constructor(game) {
    this.#game = game;
    setInterval(() => this.#tick(), 250);
  }

  /** @returns {HTMLButtonElement[]} */
  get seats() {
    return [...this.#game.querySelectorAll(".seat")];
  }

  /**
   * @param {object} moment
   * @param {Line[]} moment.lines everything that has happened so far
   * @param {Record<string, string>} moment.roles what to show under each name
   * @param {string[]} [moment.due] who is still to act
   * @param {string} [moment.speaker] who has the floor alone
   */
  paint({ lines, roles, due = [], speaker }) {
    const { day, phase } = lines.at(-1) ?? { day: 1, phase: "night" };
    const dead = lines.filter((line) => line.kind === "death").map((line) => line.target);
    this.#game.querySelector(".stage").dataset.phase = phase;
    const when = phase === "ended" ? "The end" : `${PHASES[phase]} ${day}`;
    setText(this.#game.querySelector(".when"), when);
    for (const seat of this.seats) {
      const { name } = seat.dataset;
      const label = seat.querySelector("small");
      seat.classList.toggle("is-dead", dead.includes(name));
      seat.classList.toggle("is-due", due.includes(name));
      seat.classList.toggle("is-speaking", name === speaker);
      label.dataset.role = roles[name] ?? "";
      setText(label, roles[name] ?? (name === speaker ? "speaking" : ""));

      const said = lines.findLast((line) => line.kind === "speech" && line.from === name) ?? {};
      const isToday = said.day === day && phase !== "night" && phase !== "ended";
      const stillWants = isToday && !dead.includes(name) && !dead.includes(said.wants);
      pinStance(seat, { claim: said.claim, wants: stillWants && said.wants });
    }
  }

  /** @param {number | null | undefined} milliseconds without it, the clocks are blank */
  countDown(milliseconds) {
    this.#deadline = milliseconds ? performance.now() + milliseconds : 0;
    this.#tick();
  }

  #tick() {
    const left = Math.ceil((this.#deadline - performance.now()) / 1000);
    const text = left > 120 ? `${Math.ceil(left / 60)} min` : `${left} s`;
    for (const clock of this.#game.querySelectorAll(".clock")) setText(clock, left > 0 ? text : "");
  }
}

/** Gives a seat a note for each of `notes` that has a text, with its key as its class. */
function pinStance(seat, notes) {
  const shown = Object.entries(notes).filter(([, text]) => text);
  const pins = shown.map(([className, text]) => element("b", { className }, text));
  seat.querySelector(".stance")?.remove();
  if (pins.length > 0) seat.append(element("i", { className: "stance" }, ...pins));
}

/**
 * The roles that deaths have revealed, by name.
 * @param {Line[]} lines
 */
export function rolesRevealedIn(lines) {
  const deaths = lines.filter((line) => line.role);
  return Object.fromEntries(deaths.map((line) => [line.target, line.role]));
}

/**
 * Keeps the end of a growing transcript in sight, unless the reader has scrolled back.
 * @param {HTMLElement} scroller
 * @returns {() => void} a function that goes back to the end, wherever the reader is
 */
export function followEnd(scroller) {
  let isFollowing = true;
  let lastTop = 0;
  const keepUp = () => {
    if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  };
  scroller.addEventListener("scroll", () => {
    const below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
    if (below < FOLLOWING_WITHIN) isFollowing = true;
    else if (scroller.scrollTop < lastTop) isFollowing = false;
    lastTop = scroller.scrollTop;
  });
  const sizes = new ResizeObserver(keepUp);
  sizes.observe(scroller);
  sizes.observe(scroller.firstElementChild);
  return () => {
    isFollowing = true;
    keepUp();
  };
}

/**
 * Sizes a game to the window and brings all of it into sight.
 * @param {HTMLElement} game
 */
export function fillWindow(game) {
  history.scrollRestoration = "manual";
  game.classList.add("is-running");
  game.scrollIntoView({ block: "nearest" });
}
