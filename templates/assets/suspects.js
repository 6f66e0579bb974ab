// A viewer's own suspects. They never leave this browser.

/** Private browsing may refuse storage, which costs only the score. */
export const storage = {
  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`wolfmoot:${key}`));
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {unknown} value
   */
  write(key, value) {
    try {
      localStorage.setItem(`wolfmoot:${key}`, JSON.stringify(value));
    } catch {
      // Nothing to be done.
    }
  },
};

const GAMES_REMEMBERED = 50;

/**
 * @param {string} game
 * @returns {string[]}
 */
export function suspectsIn(game) {
  return storage.read("suspects")?.[game] ?? [];
}

/**
 * Lets the viewer mark up to `limit` of the living; a further mark replaces the oldest.
 * @param {import("./stage.js").Stage} stage
 * @param {string} game
 * @param {number} limit
 * @param {(marked: string[]) => void} [onChange]
 */
export function allowMarks(stage, game, limit, onChange) {
  let marked = suspectsIn(game);
  const show = () => {
    for (const seat of stage.seats) {
      seat.setAttribute("aria-pressed", marked.includes(seat.dataset.name));
    }
    onChange?.(marked);
  };
  for (const seat of stage.seats) {
    seat.disabled = false;
    seat.addEventListener("click", () => {
      if (seat.classList.contains("is-dead")) return;
      const { name } = seat.dataset;
      const others = marked.filter((other) => other !== name);
      marked = marked.includes(name) ? others : [...others, name].slice(-limit);
      const earlier = Object.entries(storage.read("suspects") ?? {}).slice(-GAMES_REMEMBERED);
      storage.write("suspects", { ...Object.fromEntries(earlier), [game]: marked });
      show();
    });
  }
  show();
}
