// A viewer's own suspects in one game, and their score. They never leave this browser.
//
// A player whose role the viewer has seen cannot be marked, and once every role has been seen the
// marks are final. So going back in a replay wins no points.

import { setText } from "./browser.js";
import { storage } from "./storage.js";

const GAMES_REMEMBERED = 50;

export class Suspects {
  #game;
  #id;
  #limit;
  #seats;
  /** The roles that the stage shows now. */
  #roles = {};

  /**
   * @param {HTMLElement} game
   * @param {string} id
   */
  constructor(game, id) {
    this.#game = game;
    this.#id = id;
    this.#limit = Number(game.dataset.wolves);
    this.#seats = [...game.querySelectorAll(".seat")];
    for (const seat of this.#seats) {
      seat.addEventListener("click", () => this.#show(this.#toggle(seat.dataset.name)));
    }
    addEventListener("storage", () => this.#show());
    this.#show();
  }

  /**
   * Notes that the viewer is being shown these roles.
   * @param {Record<string, string>} roles
   */
  see(roles) {
    this.#roles = roles;
    const seen = this.#read("unmasked");
    const news = Object.keys(roles).filter((name) => !seen.includes(name));
    if (news.length > 0) this.#write("unmasked", [...seen, ...news]);
    this.#show();
  }

  /** Marks or unmarks a player, or else returns why not. */
  #toggle(name) {
    const marked = this.#read("suspects");
    if (marked.includes(name)) return this.#write("suspects", marked.filter((it) => it !== name));
    if (this.#read("unmasked").includes(name)) return `You have seen what ${name} is.`;
    // A suspect who turned out to be innocent makes room, and a right pick never does.
    const open = marked.filter((it) => (this.#roles[it] ?? "werewolf") === "werewolf");
    if (open.length >= this.#limit) return `${this.#limit} at most. Unmark a suspect first.`;
    return this.#write("suspects", [...open, name]);
  }

  /** @param {string} [refusal] */
  #show(refusal) {
    const marked = this.#read("suspects");
    const names = marked.join(" and ");
    const isFinal = this.#read("unmasked").length >= this.#seats.length;
    for (const seat of this.#seats) {
      seat.disabled = isFinal;
      seat.setAttribute("aria-pressed", marked.includes(seat.dataset.name));
    }
    let hint = `Mark ${this.#limit > 1 ? `up to ${this.#limit} suspects` : "a suspect"} for a score.`;
    if (names) hint = `You suspect ${names} (${marked.length} of ${this.#limit}).`;
    if (isFinal) hint = names ? `You suspected ${names}.` : "You have seen the roles.";
    setText(this.#game.querySelector("[data-marks]"), refusal ?? hint);

    const ending = this.#game.querySelector(".ending");
    if (!ending) return;
    const roles = JSON.parse(ending.dataset.roles);
    const found = marked.filter((name) => roles[name] === "werewolf").length;
    const score = ending.querySelector("[data-score]");
    score.hidden = !names;
    setText(score, `You found ${found} of ${this.#limit} ${this.#limit > 1 ? "wolves" : "wolf"}.`);
  }

  /** @returns {string[]} */
  #read(list) {
    return storage.read(list)?.[this.#id] ?? [];
  }

  #write(list, names) {
    const earlier = Object.entries(storage.read(list) ?? {}).slice(-GAMES_REMEMBERED);
    storage.write(list, { ...Object.fromEntries(earlier), [this.#id]: names });
  }
}
