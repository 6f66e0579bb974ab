// Lets a person play, through the same JSON API as any agent.
//
// This script owns the page's state, which is what `/api/me/status` last said. Everything on
// screen is drawn from that, so a reload and a second tab need no code of their own. A control
// only sends a command, and then the page looks again.

import { Api, NO_LINES, OUT_OF_REACH, problemIn } from "./api.js";
import { byId, setText, sleep, whenVisible } from "./browser.js";
import { players } from "./players.js";
import { EntryForm } from "./seat_entry.js";
import { Results } from "./seat_results.js";
import { showTable } from "./seat_table.js";
import { TurnPanel } from "./seat_turn.js";

const PLAYING_POLL_MS = 700;
const IDLE_POLL_MS = 2000;
const QUEUE_WAIT_SECONDS = 5;
const WRONG_TOKEN = "That token is not known here. Check that you copied all of the newest one.";
/** Stands in for the server's word before there is any. */
const IDLE = { status: "idle" };

/** The code of the private table whose page this is. */
const tableCode = byId("outside").dataset.table;
const rulesets = JSON.parse(byId("outside").dataset.rulesets);

const state = {
  /** The server's last word on the current player, with every line of its game. */
  latest: IDLE,
  /** The game whose end this tab shows. It is kept in the URL. */
  gameId: new URLSearchParams(location.search).get("game"),
  /** Why the last command was refused, or what the server warned of. */
  problem: "",
  /** What the house's bots heard, if the last command was a speech to them. */
  heard: undefined,
  /** The server has refused the current player's token. */
  isSignedOut: false,
  isReachable: true,
  /** The server was out of reach at some time since the last look. */
  hadOutage: false,
  /** A command is on its way, and no other is taken until the page shows what it did. */
  isBusy: false,
};

let round = new AbortController();
const afterNextLook = [];

/** Drops the look that is under way, which may be stale, and resolves once another is drawn. */
function lookAgain() {
  round.abort();
  return new Promise((resolve) => afterNextLook.push(resolve));
}

const api = new Api((isReachable) => {
  state.isReachable = isReachable;
  state.hadOutage ||= !isReachable;
  showProblem();
});
const asPlayer = (method, path, options) =>
  api.call(method, path, { token: players.current?.token, ...options });

const entry = new EntryForm(rulesets, { onSubmit: submitEntry, onPlayerChange: changePlayer });
const turn = new TurnPanel(rulesets, (action) =>
  command(() => asPlayer("POST", `/api/act?since=${NO_LINES}`, { body: action })),
);
const results = new Results((path, signal) => asPlayer("GET", path, { signal }));

/** Runs `send`, shows any refusal, and resolves to whether the server accepted it. */
async function command(send) {
  if (state.isBusy) return false;
  Object.assign(state, { isBusy: true, problem: "" });
  showProblem();
  const reply = await send();
  state.heard = reply.heard;
  await lookAgain();
  Object.assign(state, { isBusy: false, problem: problemIn(reply) || state.problem });
  showProblem();
  return !reply.error;
}

/** @param {object} [wish] what to ask of `/api/queue`, if not what the page's form says */
function queue(wish = tableCode ? { table: tableCode } : entry.wish) {
  return asPlayer("POST", "/api/queue", { body: { ...wish, auto_requeue: false } });
}

/** Queues the player that the form names, and first registers it if it is new. */
async function sitDown() {
  if (entry.fields.isNewPlayer) {
    const reply = await entry.fields.register(api);
    if (reply.error) return reply;
    entry.showPlayers();
    await changePlayer();
  }
  return queue();
}

/** Queues nobody, since the player may only want to resume a game or to enter a tournament. */
async function signIn(token) {
  const reply = await api.call("GET", "/api/me", { token });
  if (reply.code === "unknown_token") return { error: WRONG_TOKEN };
  if (reply.error) return reply;
  players.use({ token, name: reply.name });
  entry.showPlayers(`You are signed in as ${reply.name}.`);
  await changePlayer();
  return reply;
}

function submitEntry() {
  const token = entry.fields.typedToken;
  command(() => (token === undefined ? sitDown() : signIn(token)));
}

function changePlayer() {
  Object.assign(state, { latest: IDLE, problem: "", heard: undefined, isSignedOut: false });
  results.draw();
  render();
  return lookAgain();
}

function showProblem() {
  const text = state.isReachable ? state.problem : OUT_OF_REACH;
  document.querySelector("main").setAttribute("aria-busy", state.isBusy);
  for (const problem of document.querySelectorAll("[data-problem]")) {
    if (problem.textContent === text) continue;
    problem.textContent = text;
    if (text) problem.parentElement.querySelector("button")?.scrollIntoView({ block: "nearest" });
    if (text) problem.scrollIntoView({ block: "nearest" });
  }
}

/** Between a tournament's tables the last end stays up, though the player is queued. */
function showsTable() {
  const { status, game, tournament } = state.latest;
  return game?.game_id === state.gameId && (status !== "queued" || Boolean(tournament?.has_begun));
}

/** @param {string[]} [heard] */
function inWords(heard) {
  if (!heard) return "";
  if (heard.length === 0) return "The house bots heard nothing in that. Plain words work best.";
  return `The house bots heard: ${heard.join("; ")}.`;
}

function render() {
  const { status, game, hint, table, tournament } = state.latest;
  const isAtTable = showsTable();
  const isWaiting = status === "queued";
  for (const name of document.querySelectorAll("[data-player]")) {
    setText(name, players.current?.name ?? "");
  }
  byId("outside").hidden = isAtTable;
  byId("table").hidden = !isAtTable;
  byId("entry").hidden = isWaiting;
  byId("waiting").hidden = !isWaiting;
  const isAtOwnLobby = Boolean(table) && table === tableCode;
  setText(byId("queue-hint"), isAtOwnLobby ? "You are in. Keep this tab open." : (hint ?? ""));
  byId("leave").hidden = Boolean(tournament?.has_begun);
  byId("own-lobby").hidden = !table || isAtOwnLobby;
  if (table) byId("own-lobby").href = `/tables/${table}`;
  byId("last-game").hidden = !game;
  if (game) byId("last-game").href = `/seat?game=${game.game_id}`;
  byId("tournament").hidden = !tournament;
  if (tournament) {
    const link = byId("tournament").querySelector("a");
    link.href = `/tournaments/${tournament.id}`;
    setText(link, tournament.name);
  }
  setText(byId("heard"), inWords(state.heard));
  if (isAtTable) showTable(state.latest);
  turn.show(isAtTable ? state.latest : IDLE, { isAtLobby: Boolean(tableCode) });
  showProblem();
}

/** Asks the server where the player is, and for the lines that the page lacks. */
async function look(signal) {
  if (!players.current || state.isSignedOut) return IDLE;
  const had = state.latest.game;
  const ask = (since) => asPlayer("GET", `/api/me/status?since=${since}`, { signal });
  const reply = await ask(had?.transcript.length ?? 0);
  if (!reply.game || !had) return reply;
  if (reply.game.game_id !== had.game_id) return ask(0);
  reply.game.transcript.unshift(...had.transcript);
  return reply;
}

/** Tells the server that the player is here. Only then is it seated, or counted as come. */
function showUp(seconds, signal) {
  return asPlayer("GET", `/api/observe?wait=${seconds}&since=${NO_LINES}`, { signal });
}

/** Whether the player has dropped out of the queue with no game, as it does in a restart. */
function hasLostPlace(before, latest) {
  const isSameGame = latest.game?.game_id === before.game?.game_id;
  return state.hadOutage && before.status === "queued" && latest.status === "idle" && isSameGame;
}

function keepInUrl(gameId) {
  if (state.gameId === gameId) return;
  Object.assign(state, { gameId, heard: undefined });
  const url = new URL(location.href);
  url.searchParams.set("game", gameId);
  history.replaceState(null, "", url);
}

function askForNewToken() {
  state.isSignedOut = true;
  state.problem = `This arena no longer knows the token of ${players.current.name}. If its operator \
has given you a new one, sign in with that here.`;
  entry.fields.askForToken();
}

/** Brings the state up to date, and draws it. */
async function update(signal) {
  const before = state.latest;
  let latest = await look(signal);
  if (hasLostPlace(before, latest)) {
    state.problem = (await queue({ again: true, table: before.table })).error ?? "";
    latest = await look(signal);
  }
  // A game without pauses can be dealt and over between two looks, and its end must still be seen.
  const isNewGame = before !== IDLE && latest.game?.game_id !== before.game?.game_id;
  if (latest.game && (latest.status === "in_game" || isNewGame)) keepInUrl(latest.game.game_id);
  if (latest.code === "unknown_token") askForNewToken();
  else if (latest.error) state.problem = latest.error;
  else if (latest.game?.action_required && !before.game?.action_required) state.problem = "";
  Object.assign(state, { latest: latest.error ? IDLE : latest, hadOutage: false });
  render();
  for (const resolve of afterNextLook.splice(0)) resolve();
  if (state.latest !== IDLE) await results.update(state.latest, showsTable(), signal);
}

/** Waits until it is time to look again. */
async function rest(signal) {
  const { status, game, tournament } = state.latest;
  if (status === "queued" || (status === "idle" && tournament?.has_begun)) {
    await Promise.all([showUp(QUEUE_WAIT_SECONDS, signal), sleep(PLAYING_POLL_MS, signal)]);
  } else if (status === "in_game") {
    // A table that gathers waits for each player's first poll, which comes before any day.
    if (game.day === 1 && game.phase === "night") await showUp(0, signal);
    await sleep(PLAYING_POLL_MS, signal);
  } else {
    await sleep(IDLE_POLL_MS, signal);
    if (!tournament && !signal.aborted) await whenVisible();
  }
}

byId("leave").addEventListener("click", () => command(() => asPlayer("DELETE", "/api/queue")));
byId("again").addEventListener("click", () => command(() => queue({ again: true })));
document.addEventListener("visibilitychange", lookAgain);
addEventListener("online", lookAgain);

for (;;) {
  round = new AbortController();
  try {
    await update(round.signal);
    await rest(round.signal);
  } catch (error) {
    if (!round.signal.aborted) throw error;
  }
}
