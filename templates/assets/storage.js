// What this browser remembers, as JSON. Where storage is refused or full, as it may be in private
// browsing, a value lasts as long as the page.

/** @param {"localStorage" | "sessionStorage"} area */
function storageIn(area) {
  const unsaved = new Map();
  return {
    /** @param {string} key */
    read(key) {
      if (unsaved.has(key)) return unsaved.get(key);
      try {
        return JSON.parse(window[area].getItem(`wolfmoot:${key}`));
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
        window[area].setItem(`wolfmoot:${key}`, JSON.stringify(value));
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

/** Shared by every tab, and kept. */
export const storage = storageIn("localStorage");
/** This tab's own. It survives a reload. */
export const tabStorage = storageIn("sessionStorage");
