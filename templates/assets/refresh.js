// Keeps each part of a page that is marked `data-refreshed` up to date, while the tab is in sight.
// If the page's `data-stage` changes, the whole page is loaded again.

import { byId, sleep, whenVisible } from "./browser.js";

const REFRESH_MS = 2000;
const PATIENCE_MS = 10_000;

const stageOf = (page) => page.querySelector("[data-stage]")?.dataset.stage;
const partsOf = (page) => page.querySelectorAll("[data-refreshed]");
/** Each part as the server last sent it. */
const known = new Map();

async function refresh() {
  const request = { headers: { accept: "text/html" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const reply = await fetch(location.pathname, request);
  if (!reply.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  // A reload would offer to send the page's form again.
  if (stageOf(fresh) !== stageOf(document)) return location.replace(location.pathname);
  for (const part of partsOf(fresh)) {
    // A part is left alone when nothing changed, so that focus and selections survive.
    if (part.outerHTML === known.get(part.id)) continue;
    known.set(part.id, part.outerHTML);
    byId(part.id).replaceWith(part);
  }
}

for (const part of partsOf(document)) known.set(part.id, part.outerHTML);
for (;;) {
  await sleep(REFRESH_MS);
  await whenVisible();
  // A server that is restarting answers the next time.
  await refresh().catch(() => {});
}
