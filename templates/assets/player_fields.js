// The fields that say who plays: one of this browser's players, a new name, or a token.

import { byId } from "./browser.js";
import { players } from "./players.js";

/** Choices beside the players' names. No name has a space in it. */
const NEW_PLAYER = "A new player";
const BY_TOKEN = "A player whose token I have";

const [chooser, name, invite, token] = ["player", "name", "invite", "token"].map(byId);

export class PlayerFields {
  #onChange;

  /** @param {() => void} onChange called once the fields show another choice */
  constructor(onChange) {
    this.#onChange = onChange;
    chooser.parentElement.hidden = false;
    chooser.addEventListener("change", () => {
      if (this.player) players.use(this.player);
      this.#showFields();
    });
    addEventListener("storage", (event) => {
      if (event.key === "wolfmoot:players") this.#list(chooser.value);
    });
  }

  /** The chosen one of this browser's players. */
  get player() {
    return players.all.find((player) => player.name === chooser.value);
  }

  get isNewPlayer() {
    return chooser.value === NEW_PLAYER;
  }

  /** What has been typed as a token, if one is asked for. */
  get typedToken() {
    return token.disabled ? undefined : token.value.trim();
  }

  /** Chooses this tab's player, and clears what was typed. */
  reset() {
    name.value = token.value = "";
    this.#list(players.current?.name ?? (players.missing ? BY_TOKEN : NEW_PLAYER));
  }

  askForToken() {
    this.#list(BY_TOKEN);
  }

  /**
   * Registers the new player and keeps it. Resolves to the server's reply.
   * @param {import("./api.js").Api} api
   */
  async register(api) {
    const owner = "a person, in a browser";
    const body = { name: name.value.trim(), invite: invite.value, owner };
    const reply = await api.call("POST", "/api/bots", { body });
    if (!reply.error) players.use(reply);
    return reply;
  }

  #list(choice) {
    const choices = [...players.all.map((player) => player.name), NEW_PLAYER, BY_TOKEN];
    chooser.replaceChildren(...choices.map((it) => new Option(it)));
    chooser.value = choices.includes(choice) ? choice : NEW_PLAYER;
    this.#showFields();
  }

  #showFields() {
    const show = (field, isShown) => (field.disabled = field.parentElement.hidden = !isShown);
    show(name, this.isNewPlayer);
    show(invite, this.isNewPlayer && (invite.required || invite.defaultValue !== ""));
    show(token, chooser.value === BY_TOKEN);
    this.#onChange();
  }
}
