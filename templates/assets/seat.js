// Lets a person play, through the same JSON API as any agent.

import { Stage, following } from "./stage.js";
import { storage } from "./suspects.js";

const RETRY_MS = 2000;
const PROMPTS = {
  speak: "Your turn to speak.",
  vote: "Vote someone out.",
  kill: "Whom do the wolves kill tonight?",
  peek: "Whom do you check tonight?",
  protect: "Whom do you protect tonight?",
};

const byId = (id) => document.getElementById(id);
const stage = new Stage(document.querySelector(".stage"));
const transcript = document.querySelector(".transcript");

/** @type {{name: string, token: string} | null} */
let account = storage.read("account");
/** The game on screen, and its lines so far. */
let shown = { id: null, lines: [] };
/** Settles when the open turn has been played or has run out. */
let endTurn = () => {};
let due = null;

/**
 * Resolves to the reply, which has `error` if the call was refused or did not arrive.
 * @param {string} path
 * @param {object} [body]
 */
async function api(path, body) {
  const headers = account ? { authorization: `Bearer ${account.token}` } : {};
  try {
    const method = body ? "POST" : "GET";
    return await (await fetch(path, { method, headers, body: JSON.stringify(body) })).json();
  } catch {
    return { error: "The arena cannot be reached. Trying again…" };
  }
}

/** @param {{error?: string}} reply */
function complain(reply) {
  byId("problem").textContent = reply.error ?? "";
  return Boolean(reply.error);
}

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} name */
function portrait(name) {
  const src = `/portrait/${name}.svg`;
  return element("img", { className: "face", src, alt: "", width: 40, height: 40 });
}

/** @param {object} view */
function show(view) {
  if (shown.id !== view.game_id) {
    shown = { id: view.game_id, lines: [] };
    transcript.replaceChildren();
    stage.element.querySelector(".ring").replaceChildren(...view.players.map(seatFor));
  }
  const fresh = view.transcript.slice(shown.lines.length);
  shown.lines = view.transcript;
  byId("lobby").hidden = true;
  byId("table").hidden = false;
  following(transcript, () => transcript.append(...fresh.map(lineFor)));

  const { you } = view;
  const known = Object.fromEntries((you.teammates ?? []).map((name) => [name, "werewolf"]));
  for (const player of view.players) known[player.name] ??= player.role;
  known[you.name] = `you, ${you.role}`;
  stage.paint(shown.lines, view.action_required ? [you.name] : [], (name) => known[name]);
  stage.countDown(view.action_required?.deadline_in_ms);
  const goal = you.role === "werewolf" ? "Outlast the village." : "Find the werewolves.";
  const state = you.alive ? goal : "You are dead, but you still win if your side does.";
  byId("you").textContent = `You are ${you.name}. Your role: ${you.role}. ${state}`;
}

/** @param {{name: string}} player */
function seatFor({ name }) {
  const parts = [portrait(name), element("span", {}, name), element("small", {})];
  const seat = element("button", { className: "seat", disabled: true }, ...parts);
  seat.dataset.name = name;
  return element("li", {}, seat);
}

/** @param {{kind: string, from?: string, text: string}} line */
function lineFor({ kind, from, text }) {
  const parts =
    kind === "speech"
      ? [portrait(from), element("p", {}, element("b", {}, from), text)]
      : [element("p", {}, text)];
  return element("li", { className: `line ${kind}` }, ...parts);
}

/** @param {{text?: string, target?: string}} answer */
async function act(answer) {
  const reply = await api("/api/act", { type: due.type, turn: due.turn, ...answer });
  if (!complain(reply)) byId("words").value = "";
  if (!reply.error || reply.code === "turn_over") endTurn();
}

/** @param {object} action */
async function takeTurn(action) {
  due = action;
  const choice = (target) => element("button", { onclick: () => act({ target }) }, target);
  byId("prompt").textContent = PROMPTS[due.type] ?? due.note;
  byId("speech").hidden = due.type !== "speak";
  byId("options").replaceChildren(...due.options.map(choice));
  byId("turn").hidden = false;
  byId("turn").querySelector(due.type === "speak" ? "textarea" : "#options button").focus();
  await new Promise((resolve) => {
    endTurn = resolve;
    setTimeout(resolve, due.deadline_in_ms + 250);
  });
  byId("turn").hidden = true;
}

async function playGame() {
  byId("sit").disabled = true;
  byId("after").hidden = true;
  let view = await api("/api/queue", { rules: "town", auto_requeue: false });
  if (view.code === "unknown_token") remember(null);
  for (let isSeated = !complain(view); isSeated; ) {
    // A poll waits for one's own turn, so a short one lets the talk arrive as it happens.
    view = await api("/api/observe?wait=1");
    if (complain(view)) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    byId("waiting").textContent = view.status === "queued" ? "Gathering a table…" : "";
    if (view.game_id) show(view);
    if (view.action_required) await takeTurn(view.action_required);
    isSeated = !["ended", "idle"].includes(view.status) && view.code !== "unknown_token";
  }
  byId("sit").disabled = false;
  if (view.status === "ended") {
    byId("replay").href = `/g/${view.game_id}#result`;
    byId("after").hidden = false;
    byId("replay").focus();
  }
}

/** @param {{name: string, token: string} | null} newAccount */
function remember(newAccount) {
  account = newAccount;
  storage.write("account", account);
  if (account) byId("name").value = account.name;
}

byId("lobby").addEventListener("submit", async (event) => {
  event.preventDefault();
  const name = byId("name").value.trim();
  if (account?.name !== name) {
    const reply = await api("/api/bots", { name, owner: "a person, in a browser" });
    if (complain(reply)) {
      if (reply.available_names) byId("problem").append(` Free: ${reply.available_names.join(", ")}.`);
      return;
    }
    remember({ name: reply.name, token: reply.token });
  }
  playGame();
});
byId("speech").addEventListener("submit", (event) => {
  event.preventDefault();
  act({ text: byId("words").value });
});
byId("words").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    byId("speech").requestSubmit();
  }
});
byId("pass").addEventListener("click", () => act({ text: "" }));
byId("again").addEventListener("click", playGame);

byId("lobby").hidden = false;
remember(account);
if (account && (await api("/api/me")).current_game) playGame();
