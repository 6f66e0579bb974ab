// The one owner of the players whose tokens this browser holds. Every tab has the same list, and
// each has a current player of its own.

import { storage, tabStorage } from "./storage.js";

/** @typedef {{name: string, token: string}} Player */

export const players = {
  /** @returns {Player[]} */
  get all() {
    // `account` is the latest player, and was once the only one that was kept.
    return storage.read("players") ?? [storage.read("account")].filter(Boolean);
  },

  /** @returns {Player | undefined} */
  get current() {
    const name = tabStorage.read("player") ?? storage.read("account")?.name;
    return this.all.find((player) => player.name === name);
  },

  /**
   * Keeps a player, and makes it this tab's and the one that a new tab starts with.
   * @param {Player} player
   */
  use({ name, token }) {
    storage.write("players", [...this.all.filter((it) => it.name !== name), { name, token }]);
    storage.write("account", { name, token });
    tabStorage.write("player", name);
  },

  /** @param {Player} player */
  forget({ name }) {
    const others = this.all.filter((it) => it.name !== name);
    storage.write("players", others);
    storage.write("account", others.at(-1) ?? null);
    tabStorage.write("player", null);
  },
};

// Another tab's later choice must not take this one out of its game.
if (players.current) tabStorage.write("player", players.current.name);
