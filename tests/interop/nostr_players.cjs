// Players of ww-2 that are written with nostr-tools, and share no code with the host.
//
//   node nostr_players.cjs RELAY HOST GAME COUNT
//
// They check the reveal for themselves, and print what they found as one line of JSON.

const assert = require("node:assert/strict");
const { createHash } = require("node:crypto");
const nip04 = require("nostr-tools/nip04");
const { finalizeEvent, generateSecretKey, getPublicKey } = require("nostr-tools/pure");
const { Relay, useWebSocketImplementation } = require("nostr-tools/relay");

useWebSocketImplementation(require("ws"));

const TOPIC = "agentcommons-werewolf";
const DEEDS = { wolf: "kill", seer: "see", doctor: "protect", villager: "none" };
const [url, host, game, count] = process.argv.slice(2);

/** Collects the events that match a filter, and waits for the one that is wanted. */
function inbox(relay, filter, read) {
  const messages = [];
  let wake = () => {};
  relay.subscribe([filter], {
    onevent(event) {
      messages.push({ ...read(event), id: event.id });
      wake();
    },
  });
  return async (isWanted) => {
    while (!messages.some(isWanted)) await new Promise((resolve) => (wake = resolve));
    return messages.find(isWanted);
  };
}

async function play(name) {
  const secret = generateSecretKey();
  const me = getPublicKey(secret);
  const relay = await Relay.connect(url);
  const send = (kind, tags, content) =>
    relay.publish(
      finalizeEvent({ kind, tags, content, created_at: Math.floor(Date.now() / 1000) }, secret),
    );
  const announce = (kind, tags, content) => send(kind, [["t", TOPIC], ["g", game], ...tags], content);

  const filter = { kinds: [4410], authors: [host], "#t": [TOPIC], "#g": [game] };
  const notices = inbox(relay, filter, (event) => JSON.parse(event.content));
  const notice = (seq) => notices((notice) => notice.seq === seq);
  const { dm_pubkey: dmKey } = await notice(0);
  const letters = inbox(relay, { kinds: [4], authors: [dmKey], "#p": [me] }, (event) =>
    JSON.parse(nip04.decrypt(secret, dmKey, event.content)),
  );
  const letter = (notice) => letters((letter) => letter.id === notice.dms[me]);

  await announce(4411, [], JSON.stringify({ name }));
  const start = await notice(1);
  const { role, wolves = [] } = await letter(start);
  const visions = [];
  for (let seq = 2; ; seq++) {
    const { type, phase, alive, ...rest } = await notice(seq);
    if (type === "reveal") {
      relay.close();
      checkReveal(rest, start.commit, me, role, visions);
      return { role, visions: visions.length, winner: (await notice(seq - 1)).winner };
    }
    if (type === "result" && rest.dms?.[me]) {
      const dawn = await letter(rest);
      if (dawn.type === "seer-result") visions.push(dawn);
    }
    if (type !== "phase" || !alive.includes(me)) continue;
    const target = alive.find((key) => key !== me && !wolves.includes(key));
    if (phase.startsWith("night")) {
      const action = { game, phase, action: DEEDS[role], ...(role !== "villager" && { target }) };
      await send(4, [["p", dmKey]], nip04.encrypt(secret, dmKey, JSON.stringify(action)));
    } else {
      await announce(4412, [["phase", phase]], `${name} has a bad feeling about ${phase}.`);
      await announce(4413, [["phase", phase], ["p", role === "doctor" ? "abstain" : target]], "");
    }
  }
}

function checkReveal({ roles, salt }, commit, me, role, visions) {
  const sorted = Object.fromEntries(Object.entries(roles).sort());
  assert.equal(createHash("sha256").update(JSON.stringify(sorted) + salt).digest("hex"), commit);
  assert.equal(roles[me], role);
  for (const { target, result } of visions) {
    assert.equal(result, roles[target] === "wolf" ? "wolf" : "not-wolf");
  }
}

Promise.all(Array.from({ length: Number(count) }, (_, seat) => play(`Node${seat}`))).then(
  (players) => console.log(JSON.stringify(players)),
);
