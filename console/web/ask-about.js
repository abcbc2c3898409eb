// A dialog about an order or an article. It acts only on the version that its user has seen: when somebody else changes
// the thing, it says who did what, and goes on to the new version only at the user's word.
/** @import { Exits } from "./dialog.js" */
/** @import { Submit } from "./forms.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
/** @import { Write } from "./writes.js" */
import { openDialog } from "./dialog.js";
import { DialogForm } from "./forms.js";
import { useLive } from "./live.js";
import { api } from "./session.js";
import { Events, loadHistory } from "./timeline.js";
import { html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** Enough to see what happened, and few enough to leave room for the form on a phone. */
const CHANGES_SHOWN = 3;

/**
 * @template T
 * @typedef {object} Question
 * @property {string} title
 * @property {string} confirm
 * @property {string} [kind]
 * @property {(seen: T) => ComponentChildren} body drawn again for a new version; a field that was typed in keeps its text
 * @property {(current: T) => string | false | undefined} [refusal] why the new version no longer allows this
 * @property {(fields: Record<string, string>, write: Write, seen: T) => Promise<any>} submit
 */

/** @template {{id: number, version: number}} T @param {"order" | "article"} noun @param {T} shown @param {Question<T>} question */
export function askAbout(noun, shown, question) {
  openDialog(question.title, (exits) => html`<${VersionedForm} ...${{ noun, shown, question, exits }} />`);
}

/** @template {{id: number, version: number}} T @param {{noun: string, shown: T, question: Question<T>, exits: Exits}} props */
function VersionedForm({ noun, shown, question: { body, refusal, submit, ...form }, exits }) {
  const [seen, setSeen] = useState(shown);
  const path = `/${noun}s/${shown.id}`;
  const { data } = useLive(async (options) => {
    /** @type {T} */
    const current = await api.get(path, {}, options);
    return { current, history: current.version > shown.version ? await loadHistory(path, options) : [] };
  }, [path], { subjects: new RegExp(`^${noun}:${shown.id}$`) });

  let obstacle;
  if (data && data.current.version > seen.version) {
    const { current, history } = data;
    const changes = history.filter(({ version }) => version > seen.version && version <= current.version);
    const refused = refusal?.(current);
    const goOn = (/** @type {{target: HTMLButtonElement}} */ { target }) => {
      target.form?.querySelector(/** @type {"input"} */ ("input:not([type=hidden]), select, textarea, .end button"))?.focus();
      setSeen(current);
    };
    obstacle = html`
      <div class="notice warn stack tight changes" role="alert">
        <strong>This ${noun} has changed since you opened it.</strong>
        <${Events} events=${changes.slice(-CHANGES_SHOWN)} />
        ${changes.length > CHANGES_SHOWN && html`<small>Its history has ${changes.length - CHANGES_SHOWN} more.</small>`}
        ${refused ? html`<p>${refused}</p>` : html`
          <div class="row"><button type="button" class="small" onClick=${goOn}>Go on with these changes</button><small>What you typed stays.</small></div>`}
      </div>`;
  }

  /** @type {Submit} */
  const submitSeen = (fields, write) => submit(fields, write, seen);
  return html`<${DialogForm} ...${form} exits=${exits} version=${seen.version} obstacle=${obstacle} body=${body(seen)} submit=${submitSeen} />`;
}
