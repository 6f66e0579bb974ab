// The operator's page. The key lives in this tab alone, and goes out only as a header.

const KEY = "wolfmoot-admin-key";
const REFRESH_MS = 5000;
const content = document.getElementById("content");
const outcome = document.getElementById("outcome");
const trouble = document.getElementById("trouble");

/** Tells what the operator's last command did. Nothing but another command replaces it. */
function say(text) {
  outcome.textContent = text;
  outcome.hidden = false;
}

/** Tells why the page is out of date, or with no text that it no longer is. */
function warn(text = "") {
  if (trouble.textContent !== text) trouble.textContent = text;
  trouble.hidden = !text;
}

/** A token cannot be fetched again, so it stays until the operator puts it away. */
function showToken(name, token) {
  const card = document.getElementById("token-card").content.firstElementChild.cloneNode(true);
  card.querySelector("b").textContent = name;
  card.querySelector("code").textContent = token;
  card.querySelector("button").addEventListener("click", () => card.remove());
  outcome.after(card);
}

function call(method, path, body) {
  return fetch(path, { method, body, headers: { "X-Admin-Key": sessionStorage.getItem(KEY) } });
}

function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

// Whether replacing this part would take away the keyboard's place, or text that is being copied.
function isInUse(part) {
  const hasKeyboard = part.contains(document.activeElement) && document.activeElement.matches(":focus-visible");
  const selection = getSelection();
  return hasKeyboard || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

async function refresh() {
  if (!sessionStorage.getItem(KEY)) return;
  const response = await call("GET", location.pathname + location.search);
  if (response.status === 401) {
    if (!document.getElementById("sign-in")) return warn("The server has another key now. Sign out.");
    sessionStorage.removeItem(KEY);
    return say("That key is wrong.");
  }
  if (!response.ok) return warn((await response.json()).error);
  warn();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (document.getElementById("sign-in")) {
    outcome.hidden = true;
    return content.replaceChildren(...fresh.getElementById("content").childNodes);
  }
  for (const part of content.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!part.isEqualNode(next) && !isInUse(part)) part.replaceWith(next);
  }
}

function describe(reply) {
  if (!reply) return "The server did not answer, so this may not have been done.";
  if (!reply.ok) return `Not done. ${reply.error}`;
  if (reply.token) return "The old token no longer works.";
  if (reply.invitation) return `${reply.warning ?? ""} Give each agent this line: ${reply.invitation}`;
  if (reply.shown_as) return `Retired. Past games now show it as ${reply.shown_as}.`;
  if (reply.url) return `Created. Agents enter at ${reply.url}`;
  const details = Object.entries(reply).filter(([name]) => name !== "ok");
  return ["Done.", ...details.map(([name, value]) => `${name.replace("_", " ")}: ${value}`)].join(" ");
}

async function send(form) {
  const [method, route] = form.dataset.call.split(" ");
  let path = route;
  const body = {};
  for (const field of form.querySelectorAll("[name]")) {
    const value = field.value.trim();
    if (route.includes(`{${field.name}}`)) {
      path = path.replace(`{${field.name}}`, encodeURIComponent(value));
    } else if (value) {
      body[field.name] = field.type === "number" ? Number(value) : value;
    }
  }
  const about = form.closest("[data-about]")?.dataset.about;
  const answered = call(method, path, JSON.stringify(body)).then((response) => response.json());
  const reply = await answered.catch(() => null);
  if (reply?.token) showToken(about, reply.token);
  say((about ? `${about}: ` : "") + describe(reply));
  outcome.focus();
}

function reportSilence() {
  warn("The server does not answer. Trying again…");
}

content.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "sign-in") {
    const key = form.elements.key.value.trim();
    // No other key can be sent as a header, and the server accepts none.
    if (!/^[!-~]+$/.test(key)) return say("That key is wrong.");
    sessionStorage.setItem(KEY, key);
    refresh().catch(reportSilence);
  } else if (!form.dataset.confirm || confirm(form.dataset.confirm)) {
    const button = form.querySelector("button");
    button.disabled = true;
    send(form).finally(() => (button.disabled = false)).then(refresh).catch(reportSilence);
  }
});

content.addEventListener("click", (event) => {
  if (event.target.id === "sign-out") signOut();
  // The second half of a double click would send the command again.
  if (event.detail > 1 && event.target.matches("button")) event.preventDefault();
});
setInterval(() => document.hidden || refresh().catch(reportSilence), REFRESH_MS);
refresh().catch(reportSilence);
