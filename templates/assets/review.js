// Draws a finished game's review: the village's chance beside the replay's controls, and its turning
// points below. It gives the result away, so it is fetched and shown only once the spoilers are on.

import { byId, element, setText, sleep, whenVisible } from "./browser.js";
import { game, position } from "./position.js";

const RETRY_MS = 1000;
const ASKS_BEFORE_GIVING_UP = 300;
/** A day's label needs this share of the curve's width, in percent, or else it is only a number. */
const ROOM_FOR_A_LABEL = 15;

const [section, curve] = [byId("review"), byId("curve")];
const plot = curve.querySelector(".plot");
const chart = curve.querySelector("svg");
const status = curve.querySelector("[role=status]");
const lines = [...game.querySelectorAll(".line")];

const percent = (chance) => Math.round(100 * chance);
const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(percent(change))}`;
const x = (i) => (100 * i) / Math.max(lines.length - 1, 1);
const y = (chance) => 100 * (1 - Math.min(Math.max(chance, 0), 1));

let review;
let isAsking = false;

const pointAt = (line) => review.curve.findLast(({ i }) => i <= line) ?? review.curve[0];

async function fetchReview() {
  for (let asks = 0; asks < ASKS_BEFORE_GIVING_UP; asks += 1) {
    const response = await fetch(`/api/games/${section.dataset.game}/review`);
    if (response.status === 200) return response.json();
    if (![202, 429, 503].includes(response.status)) throw new Error((await response.json()).error);
    await sleep(RETRY_MS);
    await whenVisible();
  }
  throw new Error("Reload the page to try again.");
}

/** @param {HTMLElement} line */
function textOf(line) {
  if (line.matches(".speech")) return `${line.dataset.from}: ${line.querySelector("bdi").textContent}`;
  const words = line.querySelector("p").cloneNode(true);
  words.querySelector(".lie")?.remove();
  return words.textContent;
}

/** What is known of why a guest's move was worth what it was, as the guest is told it. */
function reasons({ heard, instead, changed }) {
  const parts = [
    ["Heard", heard && (heard.join("; ") || "nothing")],
    ["A built-in bot's move", instead],
    ["So", changed],
  ];
  return parts.filter(([, part]) => part).map(([label, part]) => `${label}: ${part}.`);
}

/** A list item in which each quotation is taken from the line that it links to. */
function entry(label, change, margin, quoted, notes = []) {
  const doubt = Math.abs(change) > margin ? "" : ", which could be chance";
  const quote = (line) => element("a", { href: `#${line.id}` }, element("bdi", {}, textOf(line)));
  const figure = element("b", {}, `${label} ${signed(change)}`);
  const quotes = quoted.map((line) => element("p", {}, quote(line)));
  const why = notes.map((note) => element("p", { className: "why" }, note));
  return element("li", {}, figure, ` (±\u00a0${percent(margin)}${doubt})`, ...quotes, ...why);
}

/** Adds `mark` to the plot, at a line and, if it is given, a chance. */
function place(mark, i, chance) {
  mark.style.left = `${x(i)}%`;
  if (chance !== undefined) mark.style.top = `${y(chance)}%`;
  plot.append(mark);
}

/** Shades each night, and labels each day under its middle. */
function drawDays() {
  const during = (day, isNight) =>
    [...lines.keys()].filter((i) => {
      const { dataset } = lines[i];
      return Number(dataset.day) === day && (dataset.phase === "night") === isNight;
    });
  let shade = "";
  for (let day = 1; day <= Number(lines.at(-1).dataset.day); day += 1) {
    const [night, light] = [during(day, true), during(day, false)];
    if (night.length > 0) shade += `M${x(night[0])} 0H${x(night.at(-1) + 1)}V100H${x(night[0])}Z`;
    if (light.length === 0) continue;
    const label = x(light.length) < ROOM_FOR_A_LABEL ? `${day}` : `Day ${day}`;
    place(element("span", { className: "day" }, label), (light[0] + light.at(-1)) / 2);
  }
  chart.querySelector(".nights").setAttribute("d", shade);
}

/** Marks a turning point on the curve, and returns its entry in the list. */
function drawTurn(turn, index) {
  const quoted = turn.quoted.map((i) => lines[i]);
  const point = pointAt(turn.i);
  // The curve turns at the quoted line, so that the chance read there is the one that it led to.
  point.i = lines.indexOf(quoted.at(-1));
  const label = `Turning point ${index + 1}: the village`;
  const ariaLabel = `${label} ${signed(turn.change)}`;
  const link = { className: "turn", href: `#${quoted.at(-1).id}`, ariaLabel, title: ariaLabel };
  place(element("a", link, `${index + 1}`), point.i, point.village_wins);
  return entry(label, turn.change, turn.margin, quoted);
}

function draw() {
  const turns = review.turning_points.filter((turn) => turn.quoted.length > 0).map(drawTurn);
  const moves = review.guests.flatMap((guest) =>
    ["best", "worst"].flatMap((kind) =>
      guest[kind]
        .slice(0, 1)
        .map((it) => entry(`${guest.name}'s ${kind} move`, it.worth, it.margin, [lines[it.i]], reasons(it))),
    ),
  );
  section.querySelector("ul").replaceChildren(...turns, ...moves);
  const edge = (sign) => review.curve.map((it) => `${x(it.i)},${y(it.village_wins + sign * it.margin)}`);
  chart.querySelector("polygon").setAttribute("points", [...edge(1), ...edge(-1).reverse()].join(" "));
  chart.querySelector("polyline").setAttribute("points", edge(0).join(" "));
  drawDays();
  section.hidden = plot.hidden = false;
}

function mark() {
  const at = lines.includes(position.line) ? lines.indexOf(position.line) : lines.length - 1;
  const point = pointAt(at);
  chart.querySelector(".now").setAttribute("d", `M${x(at)} 0V100`);
  const chance = `${percent(point.village_wins)}% ± ${percent(point.margin)}`;
  setText(status, `Village wins: ${chance}, from ${review.rollouts} playouts.`);
}

async function show() {
  if (review) return mark();
  if (isAsking || !position.showsSpoilers) return;
  isAsking = true;
  curve.hidden = false;
  setText(status, "The house bots are playing this game out…");
  try {
    review = await fetchReview();
    draw();
    mark();
  } catch (error) {
    setText(status, `The review could not be fetched. ${error.message}`);
  }
}

chart.addEventListener("click", (event) => {
  const { left, width } = chart.getBoundingClientRect();
  const line = lines[Math.round(((event.clientX - left) / width) * (lines.length - 1))];
  if (line) position.set(line, "link");
});
position.follow(show);
