// News that belongs to no form, such as the outcome of a write whose dialog has closed.
import { useListener } from "./live.js";
import { html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** @param {string} text */
export function announce(text) {
  dispatchEvent(new CustomEvent("announce", { detail: text }));
}

/** Stays until it is dismissed, since it may be the only word of what happened to somebody's money. */
export function Announcements() {
  const [texts, setTexts] = useState(/** @type {string[]} */ ([]));
  useListener(window, "announce", ({ detail }) => setTexts((shown) => [...shown, detail]));
  return texts.map((text, n) => html`
    <div class="notice info row spread announcement" role="alert">
      <p>${text}</p>
      <button class="small" onClick=${() => setTexts(texts.toSpliced(n, 1))}>Dismiss</button>
    </div>`);
}
