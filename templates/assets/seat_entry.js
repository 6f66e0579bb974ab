// The form before a game: who plays, under which rules, and whether it is practice.

import { byId } from "./browser.js";
import { PlayerFields } from "./player_fields.js";
import { players } from "./players.js";
import { storage } from "./storage.js";

const [rules, practice] = ["rules", "practice"].map(byId);

export class EntryForm {
  #rulesets;
  /** Who plays. */
  fields = new PlayerFields(() => this.#showAccount());

  /**
   * @param {Record<string, {roles: string[]}>} rulesets
   * @param {{onSubmit: () => void, onPlayerChange: () => void}} handlers
   */
  constructor(rulesets, { onSubmit, onPlayerChange }) {
    this.#rulesets = rulesets;
    const last = storage.read("wish");
    if (last?.rules in rulesets) rules.value = last.rules;
    this.#showRules(last?.practice);
    this.showPlayers(players.missing && `To play as ${players.missing}, give its token.`);

    rules.addEventListener("change", () => this.#showRules(practice.value));
    byId("player").addEventListener("change", () => this.fields.player && onPlayerChange());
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
      onSubmit();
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
    this.fields.reset();
    byId("confirmation").textContent = confirmation ?? "";
  }

  #showAccount() {
    const { player, typedToken } = this.fields;
    byId("sit").textContent = typedToken === undefined ? "Sit down" : "Sign in";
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
