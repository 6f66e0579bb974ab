// Calls the JSON API, and repeats a call until the server has answered it. That is safe, since a
// move names its turn, and queueing or leaving twice is the same as once.

import { sleep } from "./browser.js";

export const OUT_OF_REACH = "The arena cannot be reached. Trying again…";
/** A cursor past every line, for a call whose transcript is not read. */
export const NO_LINES = 1_000_000;

const RETRY_MS = 1000;
const PATIENCE_MS = 15_000;

export class Api {
  #onConnection;

  /** @param {(isReachable: boolean) => void} onConnection told how each attempt went */
  constructor(onConnection) {
    this.#onConnection = onConnection;
  }

  /**
   * Resolves to the reply, which has `error` and `code` if the call was refused. It rejects only
   * if `signal` aborts.
   * @param {string} method
   * @param {string} path
   * @param {{token?: string, body?: object, signal?: AbortSignal}} options
   */
  async call(method, path, options) {
    for (;;) {
      const reply = await attempt(method, path, options).catch(() => null);
      options.signal?.throwIfAborted();
      this.#onConnection(Boolean(reply));
      if (reply) return reply;
      await sleep(RETRY_MS, options.signal);
    }
  }
}

/** Resolves to `null` if the server asks for the call to be made again later. */
async function attempt(method, path, { token, body, signal }) {
  const response = await fetch(path, {
    method,
    // A mistyped token may hold characters that a header cannot.
    headers: token ? { authorization: `Bearer ${encodeURIComponent(token)}` } : {},
    body: JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), signal].filter(Boolean)),
  });
  const reply = await response.json();
  return response.status >= 500 || reply.code === "rate_limited" ? null : reply;
}

/** What a person should read of a reply: its refusal or its warning, or else nothing. */
export function problemIn({ error, warning, available_names: names }) {
  return (error ?? warning ?? "") + (names?.length ? ` Free: ${names.join(", ")}.` : "");
}
