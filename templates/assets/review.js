// Draws a finished game's review under its replay: the village's chance, line by line. It gives the
// result away, so it is fetched and shown only once the spoilers are on.

import { byId, element, setText, sleep, whenVisible } from "./browser.js";
import { position } from "./position.js";

const RETRY_MS = 1000;
const ASKS_BEFORE_GIVING_UP = 300;

const section = byId("review");
const chart = section.querySelector("svg");
const status = section.querySelector("[role=status]");
const lines = [...document.querySelectorAll("[data-replay] .line")];

const percent = (chance) => Math.round(100 * chance);
const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(percent(change))}`;
const x = (i) => (100 * i) / Math.max(lines.length - 1, 1);
const y = (chance) => 100 * (1 - Math.min(Math.max(chance, 0), 1));

let review;
let isAsking = false;

async function fetchReview() {
  for (let asks = 0; asks < ASKS_BEFORE_GIVING_UP; asks += 1) {
    const response = await fetch(`/api/games/${section.dataset.game}/review`);
    if (response.status === 200) return response.json();
    if (![202, 429, 503].includes(response.status)) break;
    await sleep(RETRY_MS);
    await whenVisible();
  }
  throw new Error("no review");
}

/** A list item that links to line `i`. */
function entry(label, { i, text, margin }, change) {
  const doubt = Math.abs(change) > margin ? "" : ", which could be chance";
  const link = element("a", { href: `#${lines[i].id}` }, `${label} ${signed(change)}`);
  const quote = element("bdi", {}, text.replaceAll("[private] ", ""));
  return element("li", {}, link, ` (± ${percent(margin)}${doubt}) `, quote);
}

function draw() {
  const edge = (sign) => review.curve.map((it) => `${x(it.i)},${y(it.village_wins + sign * it.margin)}`);
  chart.querySelector("polygon").setAttribute("points", [...edge(1), ...edge(-1).reverse()].join(" "));
  chart.querySelector("polyline").setAttribute("points", edge(0).join(" "));
  const moves = review.guests.flatMap(({ name, best, worst }) => [
    ...best.slice(0, 1).map((move) => entry(`${name}'s best move`, move, move.worth)),
    ...worst.slice(0, 1).map((move) => entry(`${name}'s worst move`, move, move.worth)),
  ]);
  const turns = review.turning_points.map((turn) => entry("The village", turn, turn.change));
  section.querySelector("ul").replaceChildren(...turns, ...moves);
  chart.removeAttribute("hidden");
}

function mark() {
  const at = lines.includes(position.line) ? lines.indexOf(position.line) : lines.length - 1;
  const point = review.curve.findLast(({ i }) => i <= at) ?? review.curve[0];
  chart.querySelector(".now").setAttribute("d", `M${x(at)} 0V100`);
  const chance = `${percent(point.village_wins)}% ± ${percent(point.margin)}`;
  setText(status, `The village's chance here: ${chance}, from ${review.rollouts} playouts.`);
}

async function show() {
  if (review) return mark();
  if (isAsking || !position.showsSpoilers) return;
  isAsking = true;
  section.hidden = false;
  setText(status, "The house bots are playing this game out…");
  try {
    review = await fetchReview();
    draw();
    mark();
  } catch {
    setText(status, "The review could not be fetched. Reload the page to try again.");
  }
}

chart.addEventListener("click", (event) => {
  const { left, width } = chart.getBoundingClientRect();
  const line = lines[Math.round(((event.clientX - left) / width) * (lines.length - 1))];
  if (line) position.set(line, "link");
});
position.follow(show);
