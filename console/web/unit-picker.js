// The fields in which units of an order are picked, and what the server says that they are worth.
/** @import { Order } from "./api" */
/** @import { Units } from "./parcels" */
/** @import { Choice } from "./units.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { money } from "./format.js";
import { useLive } from "./live.js";
import { Conflict } from "./orderd.js";
import { api } from "./session.js";
import { Facts, Failure, html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/**
 * Its form gets the field `picked`: read it with readPicked.
 * @param {object} props
 * @param {Choice[]} props.choices
 * @param {boolean} [props.all] starts with every unit picked
 * @param {boolean} [props.restock] asks whether a unit goes back into stock
 * @param {(picked: Units[]) => ComponentChildren} [props.outcome]
 */
export function UnitPicker({ choices, all, restock, outcome }) {
  const [typed, setTyped] = useState(/** @type {Record<number, string>} */ ({}));
  const [shelved, setShelved] = useState(/** @type {Record<number, boolean>} */ ({}));
  const textOf = (/** @type {Choice} */ { line, left }) => typed[line.id] ?? String(all ? left : 0);
  const pickAll = (/** @type {boolean} */ every) => setTyped(Object.fromEntries(choices.map(({ line, left }) => [line.id, String(every ? left : 0)])));

  const picked = choices
    .map((choice) => ({ id: choice.line.id, quantity: Number(textOf(choice)), restock: shelved[choice.line.id] }))
    .filter(({ quantity }) => quantity !== 0);
  // The browser refuses to send the form while a number is out of range, so such a choice has no outcome.
  const possible = choices.every((choice) => /^\d*$/.test(textOf(choice)) && Number(textOf(choice)) <= choice.left);

  return html`
    <fieldset class="picker" aria-label="Units">
      <div class="row end">
        <button type="button" class="small" onClick=${() => pickAll(true)}>All</button>
        <button type="button" class="small" onClick=${() => pickAll(false)}>None</button>
      </div>
      ${choices.map(({ line, left }) => html`
        <div key=${line.id} class="stack tight">
          <label class="pick">
            <span>${line.name} ${line.sku && html`<small class="muted">${line.sku}</small>`}</span>
            <input type="number" inputmode="numeric" min="0" max=${left} value=${textOf({ line, left })} autofocus=${line === choices[0].line}
              onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTyped({ ...typed, [line.id]: target.value })} />
            <span class="muted">of ${left}</span>
          </label>
          ${restock && line.kind === "item" && line.sku && picked.some(({ id }) => id === line.id) && html`
            <label class="check">
              <input type="checkbox" checked=${shelved[line.id]} onChange=${() => setShelved({ ...shelved, [line.id]: !shelved[line.id] })} />
              <small>Put back into stock</small>
            </label>`}
        </div>`)}
      <input type="hidden" name="picked" value=${JSON.stringify(picked)} />
    </fieldset>
    ${outcome && html`<div class="stack tight worth" aria-live="polite">
      ${possible && picked.length > 0 ? outcome(picked) : html`<p class="muted">Pick units to see what they are worth.</p>`}
    </div>`}`;
}

/** @param {Record<string, string>} fields @returns {Units[]} */
export function readPicked(fields) {
  const picked = JSON.parse(fields.picked);
  if (picked.length === 0) throw new Error("Pick at least one unit.");
  return picked;
}

/** Asks the server, which spreads discounts and tax over the units. Read it with readWorth. @param {{order: Order, path: string, picked: Units[]}} props */
export function Worth({ order, path, picked }) {
  const trial = { lines: picked.map(({ id, quantity }) => ({ id, quantity })), version: order.version, dry_run: true };
  const { data, error } = useLive((options) => api.post(path, trial, options), [path, trial]);
  // The dialog itself reports a new version of the order.
  if (!data) return error && !(error instanceof Conflict) ? html`<${Failure} error=${error} />` : html`<p class="muted">Working out the amount…</p>`;
  const facts = { "These units are worth": money(data.amount, order.currency), "Of which tax": data.tax > 0 && money(data.tax, order.currency) };
  return html`<${Facts} kind="sums" facts=${facts} /><input type="hidden" name="worth" value=${data.amount} />`;
}

/** Refuses a form that is sent before its user could see the amount. @param {Record<string, string>} fields */
export function readWorth({ worth }) {
  if (worth === undefined) throw new Error("The amount was not shown yet, so nothing was saved. Check it, then confirm again.");
  return Number(worth);
}
