// The players round the fire, painted from transcript lines. Live games, replays and a person's
// own seat all share it.

/**
 * @typedef {{day: number, phase: string, kind: string, from?: string, target?: string}} Line
 * @typedef {(name: string, isDead: boolean) => string | undefined} RoleOf
 */

const PHASES = { night: "Night", discussion: "Day", vote: "Vote, day" };

export class Stage {
  #deadline = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    setInterval(() => this.#tick(), 250);
  }

  /** @returns {HTMLButtonElement[]} */
  get seats() {
    return [...this.element.querySelectorAll(".seat")];
  }

  /**
   * @param {Line[]} lines everything that has happened so far
   * @param {string[]} due who is speaking, or is still to act
   * @param {RoleOf} roleOf the role to show under a name, if any
   */
  paint(lines, due, roleOf) {
    const { day, phase } = lines.at(-1) ?? { day: 1, phase: "night" };
    const dead = lines.filter((line) => line.kind === "death").map((line) => line.target);
    this.element.dataset.phase = phase;
    this.element.querySelector(".when").textContent =
      phase === "ended" ? "The end" : `${PHASES[phase]} ${day}`;
    for (const seat of this.seats) {
      const { name } = seat.dataset;
      const isDead = dead.includes(name);
      const role = roleOf(name, isDead) ?? "";
      const label = seat.querySelector("small");
      seat.classList.toggle("is-dead", isDead);
      seat.classList.toggle("is-due", due.includes(name));
      label.dataset.role = role;
      label.textContent = role || (due.includes(name) && phase === "discussion" ? "speaking" : "");
    }
  }

  /** @param {number | null | undefined} milliseconds nothing stops the clock */
  countDown(milliseconds) {
    this.#deadline = milliseconds ? performance.now() + milliseconds : 0;
    this.#tick();
  }

  #tick() {
    const left = Math.ceil((this.#deadline - performance.now()) / 1000);
    this.element.querySelector(".clock").textContent = left > 0 ? `${left} s` : "";
  }
}

/**
 * @param {HTMLElement} element a line of a transcript
 * @returns {Line}
 */
export function lineOf(element) {
  return { ...element.dataset, day: Number(element.dataset.day) };
}

/**
 * Runs `change`, and keeps the transcript's last line in sight if it was in sight before.
 * @param {HTMLElement} transcript
 * @param {() => void} change
 */
export function following(transcript, change) {
  const slack = transcript.scrollHeight - transcript.scrollTop - transcript.clientHeight;
  change();
  if (slack < 120) transcript.scrollTop = transcript.scrollHeight;
}
