// Adds a live table's lines to the page, to the end of its game. `playback.js` shows them.

import { byId, element, setText, sleep } from "./browser.js";
import { startPlayback, takeInNews } from "./playback.js";
import { game } from "./position.js";
import { followGame } from "./updates.js";

/** How long the last vote or death stands alone, before the roles and the winner are shown. */
const SUSPENSE_MS = 2500;
/** After this long without a line, the viewer is offered another table. */
const QUIET_MS = 60_000;

const transcript = game.querySelector(".transcript");
const quiet = game.querySelector("[data-quiet]");

let quietTimer = 0;

function noteMovement() {
  quiet.hidden = true;
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => (quiet.hidden = false), QUIET_MS);
}

/** @param {import("./updates.js").Update} update */
async function show({ lines, due, is_speaking, deadline_in_ms, ending }) {
  const fresh = element("template", { innerHTML: lines }).content;
  if (lines) noteMovement();
  transcript.append(...fresh.querySelectorAll(".line:not([data-phase=ended])"));
  const deadline = deadline_in_ms && performance.now() + deadline_in_ms;
  takeInNews({ due, floor: is_speaking ? due[0] : undefined, deadline });
  if (!ending) return;

  clearTimeout(quietTimer);
  await sleep(SUSPENSE_MS);
  transcript.append(fresh);
  transcript.insertAdjacentHTML("afterend", ending);
  for (const lie of [...game.querySelector("[data-lies]").content.children]) {
    byId(lie.id.replace("lie-", "")).querySelector(":scope > p").append(lie);
  }
  game.querySelector(".tag.live").remove();
  takeInNews();
}

function showConnection(isReachable) {
  setText(game.querySelector("[data-status]"), isReachable ? "" : "Reconnecting…");
}

startPlayback();
noteMovement();
followGame(game.dataset.live, { linesHad: () => transcript.children.length, show, showConnection });
