// Shows a live table, to the end of its game.

import { setText, sleep } from "./browser.js";
import { Stage, fillWindow, followEnd, rolesRevealedIn } from "./stage.js";
import { Suspects } from "./suspects.js";
import { followGame } from "./updates.js";

/** How long the last vote or death stands alone, before the roles and the winner are shown. */
const SUSPENSE_MS = 2500;
/** After this long without a line, the viewer is offered another table. */
const QUIET_MS = 60_000;

const game = document.querySelector("[data-live]");
const id = game.dataset.live;
const isPreview = game.classList.contains("preview");
const scroller = game.querySelector(".scroller");
const transcript = game.querySelector(".transcript");
const quiet = game.querySelector("[data-quiet]");
const stage = new Stage(game);
const suspects = new Suspects(game, id);
const goToEnd = followEnd(scroller);

let quietTimer = 0;

function noteMovement() {
  quiet.hidden = true;
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => (quiet.hidden = false), QUIET_MS);
}

function paint(due = [], speaker = undefined) {
  const lines = [...transcript.children].filter((it) => !it.hidden).map((it) => it.dataset);
  const roles = rolesRevealedIn(lines);
  stage.paint({ lines, roles, due, speaker });
  suspects.see(roles);
}

/** @param {import("./updates.js").Update} update */
function show({ lines, due, is_speaking, deadline_in_ms, ending }) {
  transcript.insertAdjacentHTML("beforeend", lines);
  if (lines) noteMovement();
  stage.countDown(deadline_in_ms);
  if (ending) finish(ending);
  else paint(due, is_speaking ? due[0] : undefined);
}

/** @param {string} ending the closing card */
async function finish(ending) {
  // The card says what these lines do.
  for (const line of transcript.querySelectorAll("[data-phase=ended]")) line.hidden = true;
  paint();
  goToEnd();
  await sleep(SUSPENSE_MS);

  clearTimeout(quietTimer);
  quiet.hidden = true;
  scroller.insertAdjacentHTML("beforeend", ending);
  const roles = JSON.parse(scroller.lastElementChild.dataset.roles);
  stage.paint({ lines: [...transcript.children].map((it) => it.dataset), roles });
  suspects.see(roles);
  game.querySelector(".tag.live").remove();
  goToEnd();
  // A reload now opens the replay where the viewer is.
  if (!isPreview) history.replaceState(null, "", "#result");
}

function showConnection(isReachable) {
  setText(game.querySelector("[data-status]"), isReachable ? "" : "Reconnecting…");
}

if (isPreview) game.classList.add("is-running");
else fillWindow(game);
noteMovement();
followGame(id, { linesHad: () => transcript.children.length, show, showConnection });
