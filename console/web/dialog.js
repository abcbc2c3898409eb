// Modal dialogs. One lives outside the page, so a live update cannot close it, and it never drops typing without asking.
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { html } from "./ui.js";
import { render } from "./vendor-preact.js";

/** @typedef {{close: () => void, leave: () => void}} Exits `leave` asks first if something was typed */

/** The dialogs that are open, the topmost last. @type {{element: HTMLDialogElement, typed: boolean, close: () => void}[]} */
const stack = [];

const hasTyping = () => stack.some(({ typed }) => typed);

/** @param {string} title @param {(exits: Exits) => ComponentChildren} content */
export function openDialog(title, content) {
  const element = document.body.appendChild(document.createElement("dialog"));
  const dialog = { element, typed: false, close };
  stack.push(dialog);

  function close() {
    if (!stack.includes(dialog)) return;
    stack.splice(stack.indexOf(dialog), 1);
    element.close(); // gives the focus back to the button that opened it
    render(null, element);
    element.remove();
  }

  /** @param {Event} [event] */
  function leave(event) {
    event?.preventDefault();
    if (dialog.typed) confirmDiscard(close);
    else close();
  }

  element.ariaLabel = title;
  element.oninput = () => (dialog.typed = true);
  element.oncancel = leave;
  // A browser does not let a page refuse a second "cancel" in a row, but it does let it take the key.
  element.onkeydown = (event) => void (event.key === "Escape" && leave(event));
  render(html`<h2>${title}</h2>${content({ close, leave })}`, element);
  element.showModal();
}

/**
 * Asks before something is lost. The safe button comes first, and so has the focus.
 * @param {{title: string, text: string, stay: string, go: string, then: () => void}} question
 */
export function confirmLoss({ title, text, stay, go, then }) {
  openDialog(title, ({ close }) => {
    const goOn = () => {
      close();
      then();
    };
    return html`
      <div class="stack">
        <p>${text}</p>
        <div class="row end"><button onClick=${close}>${stay}</button><button class="primary bad" onClick=${goOn}>${go}</button></div>
      </div>`;
  });
}

/** @param {() => void} then */
export function confirmDiscard(then) {
  confirmLoss({ title: "Discard what you typed?", text: "It has not been saved.", stay: "Keep editing", go: "Discard", then });
}

export function closeDialogs() {
  for (const { close } of stack.toReversed()) close();
}

/** Puts the dialogs away, typing and all, while their user signs in again. */
export function hideDialogs() {
  for (const { element } of stack) element.close();
}

export function showDialogs() {
  for (const { element } of stack) element.showModal();
}

// A dialog belongs to its page. This runs before the console's own listener, which then finds the address put back.
addEventListener("hashchange", ({ oldURL }) => {
  if (!hasTyping()) return closeDialogs();
  history.pushState(null, "", oldURL);
  confirmDiscard(() => {
    closeDialogs();
    history.back();
  });
});

addEventListener("beforeunload", (event) => hasTyping() && event.preventDefault());
