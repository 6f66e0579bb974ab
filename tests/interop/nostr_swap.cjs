// Plays a crooked host: swaps the seer's role with a wolf's in a saved game, and signs it anew.
//
//   node nostr_swap.cjs GAME_FILE KEY_FILE

const { readFileSync, writeFileSync } = require("node:fs");
const { finalizeEvent } = require("nostr-tools/pure");

const [gameFile, keyFile] = process.argv.slice(2);
const secret = Buffer.from(readFileSync(keyFile, "utf8").trim(), "hex");

const events = JSON.parse(readFileSync(gameFile, "utf8")).map((event) => {
  const notice = event.kind === 4410 && JSON.parse(event.content);
  if (notice.type !== "reveal") return event;
  const holder = (role) => Object.keys(notice.roles).find((key) => notice.roles[key] === role);
  Object.assign(notice.roles, { [holder("wolf")]: "seer", [holder("seer")]: "wolf" });
  return finalizeEvent({ ...event, content: JSON.stringify(notice) }, secret);
});
writeFileSync(gameFile, JSON.stringify(events));
