// A button often goes once it has done its work, as Ship does. The keyboard would then start again at the top of the
// window, so the focus moves to the nearest thing that held the button and is still there.

/** @type {Element | null} */
let focused = null;
/** @type {HTMLElement[]} the innermost first */
let around = [];

export function keepFocusOnPage() {
  addEventListener("focusin", (event) => {
    focused = document.activeElement;
    around = event.composedPath().filter((node) => node instanceof HTMLElement).filter((node) => node.matches("dialog, section, .heading, main"));
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body || !focused || focused.isConnected) return;
    const heir = around.find((node) => node.isConnected) ?? document.querySelector("main");
    if (!heir) return;
    if (!heir.hasAttribute("tabindex")) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
