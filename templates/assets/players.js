// The one owner of the players whose tokens this browser holds. Every tab has the same list, and
// each has a current player of its own, which no other tab can change. A link chooses it with
// `?player=NAME`, and chooses none with an empty name.

import { storage, tabStorage } from "./storage.js";

/** @typedef {{name: string, token: string}} Player */

const url = new URL(location.href);
let chosenName = null;

/** @param {string | null | undefined} name */
function choose(name) {
  chosenName = name ?? null;
  tabStorage.write("player", chosenName);
}

export const players = {
  /** @returns {Player[]} */
  get all() {
    // `account` is the latest player, and was once the only one that was kept.
    return storage.read("players") ?? [storage.read("account")].filter(Boolean);
  },

  /** @returns {Player | undefined} */
  get current() {
    return this.all.find((player) => player.name === chosenName);
  },

  /** The name of this tab's player, if this browser lacks its token. */
  get missing() {
    return this.current ? null : chosenName;
  },

  /**
   * Keeps a player, and makes it this tab's and the one that a new tab starts with.
   * @param {Player} player
   */
  use({ name, token }) {
    storage.write("players", [...this.all.filter((it) => it.name !== name), { name, token }]);
    storage.write("account", { name, token });
    choose(name);
  },

  /** @param {Player} player */
  forget({ name }) {
    const others = this.all.filter((it) => it.name !== name);
    storage.write("players", others);
    storage.write("account", others.at(-1) ?? null);
    choose(others.at(-1)?.name);
  },
};

choose(url.searchParams.get("player") ?? tabStorage.read("player") ?? storage.read("account")?.name);
if (url.searchParams.has("player")) {
  // The address of a table is passed on to other people.
  url.searchParams.delete("player");
  history.replaceState(null, "", url);
}
