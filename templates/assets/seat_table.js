// Draws the stage and the transcript from a seat's view.

import { byId, element, setText } from "./browser.js";
import { Stage, fillWindow, followEnd } from "./stage.js";

const table = byId("table");
const transcript = table.querySelector(".transcript");
const stage = new Stage(table);
const goToEnd = followEnd(table.querySelector(".scroller"));

/** @param {object} status a reply of `/api/me/status`, with every line of its game so far */
export function showTable({ game, round }) {
  const { you, transcript: lines, action_required: due } = game;
  // Two of this browser's players may have sat at one table, and each has its own lines.
  const isNew = table.dataset.seat !== `${game.game_id} ${you.name}`;
  if (isNew) {
    table.dataset.seat = `${game.game_id} ${you.name}`;
    transcript.replaceChildren();
    table.querySelector(".ring").replaceChildren(...game.players.map((it) => seatFor(it, you)));
  }
  transcript.append(...lines.slice(transcript.children.length).map(lineFor));
  stage.paint({ lines, roles: rolesKnown(game), due: due ? [you.name] : [] });
  stage.countDown(due?.deadline_in_ms);
  setText(byId("you"), `You are ${you.name}, ${you.role}`);
  const goal = you.side === "wolves" ? "outlast the village" : "find the wolves";
  setText(byId("goal"), `${round ?? `${game.rules} rules`}: ${goal}`);
  if (isNew) {
    fillWindow(table);
    goToEnd();
  }
}

function rolesKnown({ you, players, transcript: lines }) {
  const visions = lines.filter((line) => line.is_wolf !== undefined);
  return Object.fromEntries([
    ...visions.map((line) => [line.target, line.role ?? (line.is_wolf ? "werewolf" : "no wolf")]),
    ...(you.teammates ?? []).map((name) => [name, "werewolf"]),
    ...players.filter((player) => player.role).map((player) => [player.name, player.role]),
    [you.name, you.role],
  ]);
}

/** @param {string} name */
function portrait(name) {
  const src = `/portrait/${name}.svg`;
  return element("img", { className: "face", src, alt: "", width: 40, height: 40 });
}

function seatFor({ name }, you) {
  const parts = [portrait(name), element("span", {}, name), element("small", {})];
  const className = name === you.name ? "seat is-you" : "seat";
  const seat = element("button", { className, disabled: true }, ...parts);
  seat.dataset.name = name;
  return element("li", {}, seat);
}

/** @param {{kind: string, from?: string, target?: string, text: string}} line */
function lineFor({ kind, from, target, text }) {
  const words = element("bdi", {}, text);
  let parts = [element("p", {}, text)];
  if (kind === "speech") {
    parts = [portrait(from), element("p", {}, element("b", {}, from), words)];
  } else if (kind === "private" && from) {
    const manner = target ? ` whispers to ${target}` : ", in secret";
    parts = [element("p", {}, `${from}${manner}: `, element("i", {}, words))];
  }
  return element("li", { className: `line ${kind}` }, ...parts);
}
