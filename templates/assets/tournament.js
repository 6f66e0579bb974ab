// Lets a person enter a tournament as any player, and leads this browser's entrants to their seats.

import { Api, OUT_OF_REACH, problemIn } from "./api.js";
import { byId, element, setText } from "./browser.js";
import { PlayerFields } from "./player_fields.js";
import { players } from "./players.js";

function offerPlayers(form) {
  const problem = byId("problem");
  const api = new Api((isReachable) => setText(problem, isReachable ? "" : OUT_OF_REACH));
  const fields = new PlayerFields(() => (byId("withdraw").disabled = fields.isNewPlayer));
  const refusedToken = byId("token").value;
  if (refusedToken && refusedToken !== players.current?.token) fields.askForToken();
  else fields.reset();

  form.addEventListener("formdata", ({ formData }) => {
    if (fields.player) formData.set("token", fields.player.token);
  });
  form.addEventListener("submit", async (event) => {
    if (!fields.isNewPlayer) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const reply = await fields.register(api);
    form.ariaBusy = null;
    if (reply.error) return setText(problem, problemIn(reply));
    fields.reset();
    form.submit();
  });
}

/** @param {HTMLElement} list which names every entrant */
function linkSeats(list) {
  const entrants = list.dataset.entrants.split(" ");
  for (const { name } of players.all.filter((player) => entrants.includes(player.name))) {
    const seat = element("a", { href: `/seat?player=${name}` }, `the seat of ${name}`);
    list.append(element("p", { className: "card" }, "Keep ", seat, " open to play its tables."));
  }
}

if (byId("entry")) offerPlayers(byId("entry"));
linkSeats(byId("own-entrants"));
