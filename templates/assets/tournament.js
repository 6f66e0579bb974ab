// Offers this browser's players in a tournament's entry form.

import { byId } from "./browser.js";
import { players } from "./players.js";

const [chooser, token] = [byId("player"), byId("token")];

if (chooser && players.all.length > 0) {
  chooser.append(new Option("", ""), ...players.all.map((it) => new Option(it.name, it.token)));
  chooser.parentElement.hidden = false;
  token.value ||= players.current?.token ?? "";
  chooser.value = token.value;
  chooser.addEventListener("change", () => (token.value = chooser.value));
  token.addEventListener("input", () => (chooser.value = token.value));
}
