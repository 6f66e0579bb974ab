// Follows a live table over server-sent events.

import { Stage, following, lineOf } from "./stage.js";
import { allowMarks } from "./suspects.js";

const RECONNECT_MS = 3000;

const game = document.querySelector("[data-live]");
const id = game.dataset.live;
const isPreview = game.classList.contains("preview");
const stage = new Stage(game.querySelector(".stage"));
const transcript = game.querySelector(".transcript");
const status = game.querySelector("[data-status]");

allowMarks(stage, id, Number(game.dataset.wolves));
game.querySelector("[data-needs-script]").hidden = false;
transcript.scrollTop = transcript.scrollHeight;
connect();

function connect() {
  const events = new EventSource(`/g/${id}/events?since=${transcript.children.length}`);
  events.addEventListener("open", () => (status.textContent = ""));
  events.addEventListener("message", (event) => show(JSON.parse(event.data)));
  events.addEventListener("end", () => {
    events.close();
    finish();
  });
  events.addEventListener("error", () => {
    // The browser gives up for good on an error status, as from a proxy during a restart.
    events.close();
    status.textContent = "Reconnecting…";
    setTimeout(connect, RECONNECT_MS);
  });
}

/** @param {{lines: string, due: string[], deadline_in_ms: number | null}} update */
function show(update) {
  // The server rendered and escaped these lines, as it did those already on the page.
  following(transcript, () => transcript.insertAdjacentHTML("beforeend", update.lines));
  const lines = [...transcript.children].map(lineOf);
  const roleOf = (name) => lines.find((line) => line.role && line.target === name)?.role;
  stage.paint(lines, update.due, roleOf);
  stage.countDown(update.deadline_in_ms);
}

function finish() {
  if (isPreview) {
    game.querySelector("[data-ended]").hidden = false;
  } else {
    location.hash = "result";
    location.reload();
  }
}
