// The form before a game: who plays, under which rules, and whether it is practice.

import { byId } from "./browser.js";
import { players } from "./players.js";
import { storage } from "./storage.js";

/** Choices beside the players' names. No name has a space in it. */
const NEW_PLAYER = "A new player";
const BY_TOKEN = "A player whose token I have";

const [chooser, name, token] = ["player", "name", "token"].map(byId);
const [rules, practice] = ["rules", "practice"].map(byId);

export class EntryForm {
  #rulesets;

  /**
   * @param {Record<string, {roles: string[]}>} rulesets
   * @param {object} handlers
   * @param {(newcomer: {name?: string, token?: string}) => void} handlers.onSubmit
   * @param {() => void} handlers.onPlayerChange
   */
  constructor(rulesets, { onSubmit, onPlayerChange }) {
    this.#rulesets = rulesets;
    const last = storage.read("wish");
    if (last?.rules in rulesets) rules.value = last.rules;
    this.#showRules(last?.practice);
    this.showPlayers();

    rules.addEventListener("change", () => this.#showRules(practice.value));
    chooser.addEventListener("change", () => {
      const chosen = players.all.find((player) => player.name === chooser.value);
      this.#showFields();
      if (!chosen) return;
      players.use(chosen);
      onPlayerChange();
    });
    byId("forget").addEventListener("click", () => {
      const player = players.current;
      if (!confirm(`Forget ${player.name}? Without a copy of its token, it is lost.`)) return;
      players.forget(player);
      this.showPlayers(`This browser has forgotten ${player.name}.`);
      onPlayerChange();
    });
    byId("entry").addEventListener("submit", (event) => {
      event.preventDefault();
      storage.write("wish", { rules: rules.value, practice: practice.value });
      const typed = (field) => (field.disabled ? undefined : field.value.trim());
      onSubmit({ name: typed(name), token: typed(token) });
    });
  }

  /** The game that the form asks for, in the words of `/api/queue`. */
  get wish() {
    return { rules: rules.value, ...(practice.value && { practice: true, role: practice.value }) };
  }

  /**
   * Lists the players, with the current one chosen.
   * @param {string} [confirmation] what has just been done
   */
  showPlayers(confirmation) {
    const choices = [...players.all.map((player) => player.name), NEW_PLAYER, BY_TOKEN];
    chooser.replaceChildren(...choices.map((choice) => new Option(choice)));
    chooser.value = players.current?.name ?? NEW_PLAYER;
    name.value = token.value = "";
    this.#showFields();
    byId("confirmation").textContent = confirmation ?? "";
  }

  #showFields() {
    const player = players.all.find((it) => it.name === chooser.value);
    name.disabled = name.parentElement.hidden = chooser.value !== NEW_PLAYER;
    token.disabled = token.parentElement.hidden = chooser.value !== BY_TOKEN;
    byId("sit").textContent = token.disabled ? "Sit down" : "Sign in";
    byId("account").hidden = !player;
    byId("own-token").textContent = player?.token ?? "";
    byId("confirmation").textContent = "";
  }

  /** Offers the ruleset's own roles. Practice in a role that it lacks becomes practice in any. */
  #showRules(wanted = "") {
    const { roles } = this.#rulesets[rules.value];
    practice.replaceChildren(
      new Option("Rated", ""),
      new Option("Practice, any role", "any"),
      ...roles.map((role) => new Option(`Practice as ${role}`, role)),
    );
    practice.value = wanted && !roles.includes(wanted) ? "any" : wanted;
    for (const summary of document.querySelectorAll("[data-summary]")) {
      summary.hidden = summary.dataset.summary !== rules.value;
    }
  }
}
