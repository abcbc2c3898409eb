// Everything that writes: buttons, forms and the dialogs that hold them. Each runs once at a time and shows its own failure.
/** @import { ComponentChildren } from "./vendor-preact.js" */
/** @import { Write } from "./writes.js" */
import { announce } from "./announce.js";
import { openDialog } from "./dialog.js";
import { controlsAtFault, explain } from "./failure.js";
import { changed } from "./live.js";
import { Failure, html } from "./ui.js";
import { Unanswered } from "./unanswered.js";
import { useEffect, useRef, useState } from "./vendor-hooks.js";
import { NoAnswer, writer } from "./writes.js";

/** @typedef {(fields: Record<string, string>, write: Write) => Promise<any>} Submit */

/** @param {Submit} submit @param {string} title @param {number} [version] */
function useSubmit(submit, title, version) {
  const now = useRef({ running: false, gone: false }).current;
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: Error, version?: number}} */ ({}));
  useEffect(() => () => void (now.gone = true), []);

  /** @param {Record<string, string>} fields */
  async function run(fields) {
    if (now.running) return;
    now.running = true;
    setState({ busy: true });
    const what = fields.amount ? `${title}, ${fields.amount}` : title;
    try {
      await submit(fields, writer(what, version));
      setState({});
    } catch (caught) {
      const error = /** @type {Error} */ (caught);
      setState({ error, version });
      if (now.gone && !(error instanceof NoAnswer)) announce(`${what}: not done. ${explain(error).join(" ")}`);
    } finally {
      now.running = false;
      changed();
    }
  }
  // An error is about the version that it was refused on.
  return { busy: state.busy, error: state.version === version ? state.error : undefined, run };
}

/** A button that acts without asking first. @param {{act: Submit, kind?: string, children: string}} props */
export function ActionButton({ act, kind, children }) {
  const { busy, error, run } = useSubmit(act, children);
  return html`<button class=${kind} aria-disabled=${busy} onClick=${() => run({})}>${children}</button><${Failure} error=${error} />`;
}

/**
 * @param {object} props
 * @param {Submit} props.submit
 * @param {string} props.confirm the button's text
 * @param {string} [props.title] names the write, if it is a dialog's
 * @param {string} [props.kind] the button's class
 * @param {number} [props.version] sent as If-Match
 * @param {ComponentChildren} [props.obstacle] why the form cannot be sent now; shown in place of its button
 * @param {ComponentChildren} [props.beside] more buttons
 * @param {ComponentChildren} props.children
 */
export function Form({ submit, confirm, title, kind = "primary", version, obstacle, beside, children }) {
  const { busy, error, run } = useSubmit(submit, title ?? confirm, version);
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useEffect(() => void (form.current && pointAtFaults(form.current, error)), [error]);

  // While a write's outcome is open, the change that looks like an obstacle may be that write itself.
  const waiting = busy || error instanceof NoAnswer;
  const stopped = obstacle && !waiting;
  const onSubmit = (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    if (!stopped) run(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(event.target))));
  };
  return html`
    <form class="stack" ref=${form} onSubmit=${onSubmit}>
      ${title && !waiting && html`<${Unanswered} inForm />`}
      ${children}
      <div class="stack tight outcome">
        ${stopped ? obstacle : html`<${Failure} error=${error} form=${form.current} />`}
        <div class="row end">${beside}${!stopped && html`<button type="submit" class=${kind} aria-disabled=${busy}>${confirm}</button>`}</div>
      </div>
    </form>`;
}

/** @param {HTMLFormElement} form @param {Error} [error] */
function pointAtFaults(form, error) {
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  const controls = controlsAtFault(error, form);
  for (const control of controls) control.ariaInvalid = "true";
  if (error) form.querySelector(".outcome")?.scrollIntoView({ block: "nearest" });
  controls[0]?.focus();
}

/** A labelled input, or a label around the control that it is given. @param {{label: string, hint?: ComponentChildren, [attribute: string]: any}} props */
export function Field({ label, hint, children, ...input }) {
  return html`
    <label class="field">
      <span>${label}</span>
      ${children ?? html`<input autocomplete="off" ...${input} />`}
      ${hint && html`<small class="muted">${hint}</small>`}
    </label>`;
}

/** @typedef {{title: string, confirm: string, kind?: string, body: ComponentChildren, submit: Submit}} Question */

/** A form that closes its dialog once it has been sent. @param {Question & {exits: import("./dialog.js").Exits}} props */
export function DialogForm({ body, submit, exits, ...form }) {
  /** @type {Submit} */
  const submitAndClose = (fields, write) => submit(fields, write).then(exits.close);
  const back = html`<button type="button" onClick=${exits.leave}>Back</button>`;
  return html`<${Form} ...${form} submit=${submitAndClose} beside=${back}>${body}<//>`;
}

/** Asks before a write. For one that changes an order or an article, use askAbout. @param {Question} question */
export function ask(question) {
  openDialog(question.title, (exits) => html`<${DialogForm} ...${question} exits=${exits} />`);
}

/** @param {string} title @param {string} secret */
export function showSecret(title, secret) {
  openDialog(title, ({ close }) => html`
    <div class="stack">
      <${Field} label="Copy it now" hint="It is not shown again." class="secret" readonly value=${secret}
        onFocus=${(/** @type {{target: HTMLInputElement}} */ event) => event.target.select()} />
      <div class="row end"><button class="primary" onClick=${close}>Done</button></div>
    </div>`);
}
