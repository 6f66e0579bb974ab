// Tells each result that the table on screen does not: a game that the player left or was taken
// from, and its place in a tournament. What is still to be told is kept for each player, so that it
// outlasts the tab.

import { NO_LINES } from "./api.js";
import { element } from "./browser.js";
import { players } from "./players.js";
import { storage } from "./storage.js";

/** How often the server is asked about something that has yet to end. */
const ASK_EVERY_MS = 3000;
/** A result that has stood this long makes way when the next game starts. */
const STANDS_MS = 60_000;

/**
 * @typedef {object} Result
 * @property {"game" | "tournament"} kind
 * @property {string} id
 * @property {string} [text] what to tell, once it has ended
 * @property {number} [toldAt]
 */

const key = () => `results:${players.current?.name}`;
/** @returns {Result[]} */
const read = () => storage.read(key()) ?? [];
const drop = (id) => storage.write(key(), read().filter((it) => it.id !== id));

export class Results {
  #get;
  #askedAt = new Map();
  #drawn = "";

  /** @param {(path: string, signal: AbortSignal) => Promise<object>} get calls as the player */
  constructor(get) {
    this.#get = get;
  }

  /**
   * Notes what the player is in, and finds out how whatever it is no longer in has ended.
   * @param {object} status a reply of `/api/me/status`
   * @param {boolean} isAtTable whether its game is on screen
   * @param {AbortSignal} signal
   */
  async update({ game, tournament }, isAtTable, signal) {
    if (game?.status === "in_game") follow("game", game.game_id);
    if (tournament) follow("tournament", tournament.id);
    // An entrant's next table can take the place of this end at any moment.
    if (isAtTable && game.status === "ended" && !tournament) drop(game.game_id);

    const present = [isAtTable && game.game_id, tournament?.id];
    for (const { kind, id } of read().filter((it) => !it.text && !present.includes(it.id))) {
      if (Date.now() - this.#askedAt.get(id) < ASK_EVERY_MS) continue;
      const text = await (kind === "game" ? this.#ofGame(id, signal) : this.#placing(id, signal));
      this.#askedAt.set(id, Date.now());
      const tell = (it) => (it.id === id ? { ...it, text, toldAt: Date.now() } : it);
      if (text) storage.write(key(), read().map(tell));
    }
    this.draw();
  }

  draw() {
    const told = read().filter((it) => it.text);
    if (this.#drawn === JSON.stringify(told)) return;
    this.#drawn = JSON.stringify(told);
    for (const list of document.querySelectorAll("[data-results]")) {
      list.replaceChildren(...told.map((result) => this.#entry(result)));
    }
  }

  async #ofGame(id, signal) {
    const { game, round } = await this.#get(`/api/me/status?game=${id}&since=${NO_LINES}`, signal);
    if (!game) return drop(id);
    if (game.status !== "ended") return;
    const rating = game.rating ? ` ${ratingChange(game.rating)}` : "";
    return `${round ?? `Your earlier game, as ${game.you.name}`}: ${verdict(game)}.${rating}`;
  }

  async #placing(id, signal) {
    const { name, status, standings } = await this.#get(`/tournaments/${id}`, signal);
    const own = standings?.find((it) => it.agent_name === players.current.name);
    if (!own) return drop(id);
    if (status === "cancelled") return `${name} was cancelled.`;
    if (status === "registration" || (status === "in_progress" && own.in_top_cut)) return;
    if (own.rank === 1) return `You are the champion of ${name}.`;
    return `Your final place in ${name}: ${own.rank} of ${standings.length}.`;
  }

  #entry({ kind, id, text }) {
    const [href, label] =
      kind === "game" ? [`/g/${id}#result`, "Replay"] : [`/tournaments/${id}`, "Standings"];
    // The player may be in its next game, which must stay open.
    const link = element("a", { href, target: "_blank" }, label);
    const dismiss = element("button", { ariaLabel: "Dismiss" }, "×");
    dismiss.addEventListener("click", () => {
      drop(id);
      this.draw();
    });
    return element("li", {}, element("span", {}, `${text} `, link), dismiss);
  }
}

function follow(kind, id) {
  const results = read();
  if (results.some((it) => it.id === id)) return;
  const isStale = (it) => Date.now() - it.toldAt > STANDS_MS;
  storage.write(key(), [...results.filter((it) => !isStale(it)), { kind, id }]);
}

/** @param {object} game a seat's view of a game that has ended */
export function verdict({ winner, you }) {
  if (you.resigned) return "You resigned and lost";
  if (winner === "draw") return "Nobody won";
  return you.won ? "You won" : "You lost";
}

export function ratingChange({ side, before, after }) {
  const change = Math.round(after) - Math.round(before);
  const signed = change < 0 ? `−${-change}` : `+${change}`;
  return `Your ${side} rating is now ${Math.round(after)} (${signed}).`;
}
