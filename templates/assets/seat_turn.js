// The panel under a seat's transcript: what is due, the controls that answer it, and the end.

import { byId, element, setText } from "./browser.js";
import { ratingChange, verdict } from "./seat_results.js";
import { SpeechForm } from "./seat_speech.js";

const SPEECHES = {
  turn: "Your turn to speak",
  pack: "Speak to your pack in secret",
  last_words: "Your last words",
  open: "The floor is open",
};
/** For each choice, its question and what its button says before the chosen name. */
const CHOICES = {
  vote: ["Vote someone out", "Vote for"],
  kill: ["Whom do the wolves kill?", "Kill"],
  peek: ["Whom do you check?", "Check"],
  protect: ["Whom do you protect?", "Protect"],
  shoot: ["Whom do you shoot as you die?", "Shoot"],
  potion: ["Do you use a potion?", "Use it to"],
};
const NO_TARGET = { abstain: "Abstain", pass: "Do nothing" };

const [prompt, words, choice] = ["prompt", "words", "choice"].map(byId);
const pageTitle = document.title;

export class TurnPanel {
  #rulesets;
  #speech;
  #due = null;
  /** Tells one turn from the next, so that its controls are built once. */
  #key = "";

  /**
   * @param {Record<string, {has_whispers: boolean, may_resign: boolean}>} rulesets
   * @param {(action: object) => Promise<boolean>} send resolves to whether the move was accepted
   */
  constructor(rulesets, send) {
    this.#rulesets = rulesets;
    const answer = (action) => send({ type: this.#due.type, turn: this.#due.turn, ...action });
    this.#speech = new SpeechForm(answer);
    choice.addEventListener("change", () => this.#labelChoice());
    choice.addEventListener("submit", (event) => {
      event.preventDefault();
      answer({ target: chosen() });
    });
    byId("resign").addEventListener("click", () => {
      if (confirm("Resign? You lose, whichever side wins.")) send({ type: "resign" });
    });
  }

  /**
   * @param {object} status a reply of `/api/me/status`, with no `game` unless one is on screen
   * @param {{isAtLobby: boolean}} page
   */
  show({ game, table, rematch, tournament }, { isAtLobby }) {
    const due = (this.#due = game?.action_required);
    document.title = due ? `Your turn · ${pageTitle}` : pageTitle;
    if (!game) return;
    const hasEnded = game.status === "ended";
    const allows = this.#rulesets[game.rules];
    const mayGoOn = !tournament?.has_begun && (hasEnded || !game.you.alive) && !due;
    this.#speech.show(game, allows.has_whispers);
    choice.hidden = !due || due.type === "speak";
    byId("after").hidden = !hasEnded;
    byId("again").hidden = !mayGoOn || Boolean(table) || isAtLobby;
    byId("rematch").hidden = !mayGoOn || !table;
    byId("rematch").action = `/tables/${table}/rematch`;
    setText(byId("rematch").querySelector("p"), rematch ? "Somebody has asked for a rematch." : "");
    setText(byId("rematch").querySelector("button"), rematch ? "Go to the rematch" : "Rematch");
    byId("resign").hidden = !allows.may_resign || !game.you.alive || hasEnded || Boolean(due);
    setText(prompt, headline(game));

    const key = JSON.stringify([game.game_id, hasEnded, due?.type, due?.turn, due?.options]);
    if (key === this.#key) return;
    this.#key = key;
    if (hasEnded) showEnd(game);
    else if (due?.type === "speak") focusSpeech();
    else if (due) this.#showOptions();
  }

  /** A choice takes two steps, and the focus rests on no control, so no stray key can make one. */
  #showOptions() {
    const option = (value) => {
      const radio = element("input", { type: "radio", name: "target", value });
      return element("label", { className: "button" }, radio, value);
    };
    byId("options").replaceChildren(...this.#due.options.map(option));
    this.#labelChoice();
    prompt.focus();
  }

  #labelChoice() {
    const target = chosen();
    const verb = CHOICES[this.#due.type]?.[1] ?? "Choose";
    byId("confirm").disabled = !target;
    setText(byId("confirm"), target ? (NO_TARGET[target] ?? `${verb} ${target}`) : "Choose one");
  }
}

const chosen = () => new FormData(choice).get("target");

function headline(game) {
  const { status, phase, you, action_required: due } = game;
  if (status === "ended") return verdict(game);
  if (you.resigned) return "You have resigned, which counts as a loss.";
  if (due) return SPEECHES[due.floor] ?? CHOICES[due.type]?.[0] ?? due.note;
  if (!you.alive) return "You are dead. Your side may still win.";
  return phase === "night" ? "The village sleeps…" : "Waiting for the others…";
}

/** On a touch screen the keyboard would cover the talk that the player has yet to read. */
function focusSpeech() {
  if (!matchMedia("(pointer: coarse)").matches) words.focus();
  else if (document.activeElement !== words) prompt.focus();
}

function showEnd({ game_id, rules, you, rating, unrated, transcript }) {
  const result = transcript.findLast((line) => line.kind === "result").text;
  setText(byId("rating"), `${result} ${rating ? ratingChange(rating) : unrated}`);
  byId("replay").href = `/g/${game_id}#result`;
  byId("profile").href = `/b/${you.bot}?rules=${rules}`;
  prompt.focus();
}
