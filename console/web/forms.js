// Everything that writes: buttons, forms and dialogs. Each runs once at a time and shows its own failure.
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { CURRENCIES, decimal } from "./format.js";
import { changed } from "./live.js";
import { newKey, Problem } from "./orderd.js";
import { Failure, html } from "./ui.js";
import { useRef, useState } from "./vendor-hooks.js";
import { render } from "./vendor-preact.js";

/** @typedef {(fields: Record<string, string>, options: {key: string}) => Promise<any>} Submit */

const WENT_THROUGH = "Your earlier try went through after all, so this one was not made. Check the result before you send it again.";

/**
 * The idempotency key changes only after a success, so pressing again after a lost answer cannot do the thing twice.
 * @param {Submit} submit
 */
function useSubmit(submit) {
  const attempt = useRef({ key: newKey(), running: false }).current;
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: Error}} */ ({}));

  async function run(fields = {}) {
    if (attempt.running) return;
    attempt.running = true;
    setState({ busy: true });
    try {
      await submit(fields, { key: attempt.key });
      attempt.key = newKey();
      setState({});
      changed();
    } catch (error) {
      const wentThrough = error instanceof Problem && error.code === "idempotency-key-reused";
      if (wentThrough) attempt.key = newKey();
      setState({ error: wentThrough ? new Error(WENT_THROUGH) : /** @type {Error} */ (error) });
    } finally {
      attempt.running = false;
    }
  }
  return { ...state, run };
}

/** A button that acts without asking first. @param {{act: Submit, kind?: string, children: ComponentChildren}} props */
export function ActionButton({ act, kind, children }) {
  const { busy, error, run } = useSubmit(act);
  return html`<button class=${kind} aria-disabled=${busy} onClick=${() => run()}>${children}</button><${Failure} error=${error} />`;
}

/** @param {{submit: Submit, confirm: string, kind?: string, beside?: ComponentChildren, children: ComponentChildren}} props */
export function Form({ submit, confirm, kind = "primary", beside, children }) {
  const { busy, error, run } = useSubmit(submit);
  const onSubmit = (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    run(Object.fromEntries(new FormData(event.target)));
  };
  return html`
    <form class="stack" onSubmit=${onSubmit}>
      ${children}
      <${Failure} error=${error} />
      <div class="row end">${beside}<button type="submit" class=${kind} aria-disabled=${busy}>${confirm}</button></div>
    </form>`;
}

/** A labelled input, or a label around the control that it is given. @param {{label: string, hint?: string, [attribute: string]: any}} props */
export function Field({ label, hint, children, ...input }) {
  return html`
    <label class="field">
      <span>${label}</span>
      ${children ?? html`<input autocomplete="off" ...${input} />`}
      ${hint && html`<small class="muted">${hint}</small>`}
    </label>`;
}

/** @param {{currency: string, amount?: number}} props */
export function AmountField({ currency, amount }) {
  return html`<${Field} label="Amount in ${currency}" name="amount" inputmode="decimal" required defaultValue=${amount ? decimal(amount, currency) : ""} />`;
}

export function CurrencyField() {
  return html`
    <${Field} label="Currency">
      <select name="currency">${CURRENCIES.map((code) => html`<option selected=${code === "EUR"}>${code}</option>`)}</select>
    <//>`;
}

/**
 * A dialog lives outside the page, so a live update can neither close it nor change what it was opened to confirm.
 * @param {string} title @param {(close: () => void) => ComponentChildren} content
 */
function openDialog(title, content) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  dialog.onclose = () => {
    render(null, dialog);
    dialog.remove();
  };
  render(html`<h2>${title}</h2>${content(() => dialog.close())}`, dialog);
  dialog.showModal();
}

/** Asks before a write. @param {{title: string, confirm: string, kind?: string, body: ComponentChildren, submit: Submit}} question */
export function ask({ title, confirm, kind, body, submit }) {
  openDialog(title, (close) => {
    /** @type {Submit} */
    const submitAndClose = (fields, options) => submit(fields, options).then(close);
    const back = html`<button type="button" onClick=${close}>Back</button>`;
    return html`<${Form} confirm=${confirm} kind=${kind} submit=${submitAndClose} beside=${back}>${body}<//>`;
  });
}

/** @param {string} title @param {string} secret */
export function showSecret(title, secret) {
  openDialog(title, (close) => html`
    <div class="stack">
      <${Field} label="Copy it now" hint="It is not shown again." class="secret" readonly value=${secret}
        onFocus=${(/** @type {{target: HTMLInputElement}} */ event) => event.target.select()} />
      <div class="row end"><button class="primary" onClick=${close}>Done</button></div>
    </div>`);
}
