// Keeps a tournament's page up to date.

const REFRESH_MS = 5000;

const stageOf = (page) => page.querySelector("[data-stage]")?.dataset.stage;

async function refresh() {
  const reply = await fetch(location.pathname, { headers: { accept: "text/html" } });
  if (!reply.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (stageOf(fresh) !== stageOf(document)) return location.reload();
  for (const part of fresh.querySelectorAll("[data-refreshed]")) {
    // Left alone when nothing changed, so that focus and selections survive.
    const shown = document.getElementById(part.id);
    if (!shown.isEqualNode(part)) shown.replaceWith(part);
  }
}

setInterval(() => {
  // A server that is restarting answers the next time.
  if (!document.hidden) refresh().catch(() => {});
}, REFRESH_MS);
