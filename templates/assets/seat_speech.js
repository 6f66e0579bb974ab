// The form in which a person speaks, and the one owner of its draft.
//
// A draft is words and their listener, written for one occasion: a turn, or a day's open floor. It
// survives a reload and is dropped when that occasion ends, so no words reach another audience.

import { byId, setText } from "./browser.js";
import { tabStorage } from "./storage.js";

const [form, words, listener] = ["speech", "words", "listener"].map(byId);

export class SpeechForm {
  #occasion = null;
  #isToPack = false;

  /** @param {(action: object) => Promise<boolean>} answer resolves to whether it was accepted */
  constructor(answer) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const [text, occasion] = [words.value, this.#occasion];
      if (!text.trim()) return;
      const whisper = listener.value && { type: "whisper", target: listener.value };
      if (!(await answer({ text, ...whisper })) || occasion !== this.#occasion) return;
      // Whatever was typed while the speech was on its way is kept.
      words.value = words.value.replace(text, "");
      this.#save();
    });
    form.addEventListener("input", () => this.#save());
    words.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    byId("pass").addEventListener("click", () => answer({ text: "" }));
  }

  /**
   * @param {object} game a seat's view
   * @param {boolean} hasWhispers whether its rules do
   */
  show({ game_id, day, you, players, action_required: due }, hasWhispers) {
    const isOpen = due?.floor === "open";
    const occasion = due?.floor ? [game_id, you.name, day, isOpen || due.turn].join() : "";
    form.hidden = !occasion;
    if (occasion) {
      const limit = due.max_words ? `${due.max_words} words` : `${due.max_chars} characters`;
      words.maxLength = due.max_chars;
      words.placeholder = `Up to ${limit}${isOpen ? `. Messages left: ${due.chats_left}` : ""}`;
      setText(byId("pass"), isOpen ? "Ready to vote" : "Stay silent");
    }
    if (occasion === this.#occasion) return;
    this.#occasion = occasion;
    this.#isToPack = due?.floor === "pack";

    const others = isOpen && hasWhispers ? players.filter((it) => it.name !== you.name) : [];
    listener.replaceChildren(new Option("Everyone", ""), ...others.map((it) => new Option(it.name)));
    listener.parentElement.hidden = others.length === 0;
    const saved = tabStorage.read("draft");
    const draft = saved?.occasion === occasion ? saved : { text: "", to: "" };
    [words.value, listener.value] = [draft.text, draft.to];
    this.#save();
  }

  /** Stores the draft, and has the button say who will hear it. */
  #save() {
    const to = listener.value;
    tabStorage.write("draft", { occasion: this.#occasion, text: words.value, to });
    const aloud = this.#isToPack ? "Tell your pack" : "Tell everyone";
    setText(byId("say"), to ? `Whisper to ${to}` : aloud);
    form.classList.toggle("is-secret", Boolean(to) || this.#isToPack);
  }
}
