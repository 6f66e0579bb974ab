// Delivers a live table's updates, by an event stream where one passes and by polling elsewhere.
// A hidden tab does neither, since a browser has only six connections to a host over HTTP/1.1.

import { sleep, whenVisible } from "./browser.js";

/**
 * @typedef {object} Update
 * @property {string} lines the new lines, which the server rendered and escaped
 * @property {string[]} due
 * @property {boolean} is_speaking whether whoever is due has the floor alone
 * @property {number | null} deadline_in_ms
 * @property {string | null} ending the closing card, likewise rendered, in the last update
 *
 * @typedef {object} Viewer
 * @property {() => number} linesHad
 * @property {(update: Update) => void} show
 * @property {(isReachable: boolean) => void} showConnection
 */

const POLL_MS = 1500;
/** A stream sends its first event at once. If none comes this soon, something holds it back. */
const FIRST_EVENT_MS = 3000;
/** The server sends something every 20 s. */
const SILENCE_MS = 45_000;
const POLL_PATIENCE_MS = 10_000;
/** How long to poll before trying a stream again, by how the last one stopped. */
const STREAM_AGAIN_MS = { hidden: 0, broken: 10_000, held: 300_000 };

/**
 * Resolves once the viewer has been shown the end of the game.
 * @param {string} id
 * @param {Viewer} viewer
 */
export async function followGame(id, viewer) {
  for (let streamAt = 0; ; ) {
    await whenVisible();
    if (performance.now() >= streamAt) {
      const stop = await stream(id, viewer);
      if (stop === "ended") return;
      streamAt = performance.now() + STREAM_AGAIN_MS[stop];
    } else {
      const update = await poll(id, viewer.linesHad());
      viewer.showConnection(Boolean(update));
      if (update) viewer.show(update);
      if (update?.ending) return;
      await sleep(POLL_MS);
    }
  }
}

/** @returns {Promise<"ended" | "hidden" | "broken" | "held">} why the stream stopped */
function stream(id, viewer) {
  return new Promise((resolve) => {
    const events = new EventSource(`/g/${id}/events?since=${viewer.linesHad()}`);
    const listening = new AbortController();
    let silence = setTimeout(stop, FIRST_EVENT_MS, "held");
    function stop(why) {
      clearTimeout(silence);
      listening.abort();
      events.close();
      resolve(why);
    }
    function heard() {
      clearTimeout(silence);
      silence = setTimeout(stop, SILENCE_MS, "broken");
      viewer.showConnection(true);
    }
    function on(target, type, listener) {
      target.addEventListener(type, listener, { signal: listening.signal });
    }
    on(events, "alive", heard);
    on(events, "message", (event) => {
      const update = JSON.parse(event.data);
      heard();
      viewer.show(update);
      if (update.ending) stop("ended");
    });
    on(events, "error", () => stop("broken"));
    on(window, "offline", () => stop("broken"));
    on(document, "visibilitychange", () => stop("hidden"));
  });
}

/** @returns {Promise<Update | null>} */
async function poll(id, since) {
  try {
    const signal = AbortSignal.timeout(POLL_PATIENCE_MS);
    const reply = await fetch(`/g/${id}/update?since=${since}`, { signal });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}
