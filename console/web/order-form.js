// Creating an order and changing its lines.
/** @import { Line, Order } from "./api" */
/** @import { Submit } from "./forms.js" */
import { askAbout } from "./ask-about.js";
import { money, parseMoney, tryParseMoney, words } from "./format.js";
import { ask, Field } from "./forms.js";
import { AmountField, CurrencyField } from "./money-fields.js";
import { may } from "./session.js";
import { isEditable } from "./status.js";
import { Facts, html } from "./ui.js";
import { useEffect, useRef, useState } from "./vendor-hooks.js";

/** @typedef {Record<string, string>} Fields */

const KINDS = ["item", "shipping", "fee", "discount", "tax"];

export function createOrder() {
  ask({
    title: "New order",
    confirm: "Create order",
    body: html`<${OrderFields} />`,
    submit: async (fields, write) => {
      const { currency } = fields;
      const order = await write.post("/orders", { currency, ...changedNames(fields), lines: readLines(fields, currency, parseMoney) });
      location.hash = `#/orders/${order.id}`;
    },
  });
}

/** Why this user cannot change the order's lines, or "" if they can. @param {Order} order */
export function whyLinesAreFixed({ status }) {
  if (!isEditable(status)) return `Lines cannot change while the order is ${words(status).toLowerCase()}.`;
  return may("write") ? "" : "Only an admin or a backend key can change lines.";
}

/** @param {Order} shown */
export function editLines(shown) {
  askAbout("order", shown, {
    title: `Edit order #${shown.id}`,
    confirm: "Save order",
    body: (order) => html`<${OrderFields} order=${order} />`,
    refusal: whyLinesAreFixed,
    submit: async (fields, write, order) => {
      const lines = readLines(fields, order.currency, parseMoney);
      const changes = { ...changedNames(fields, order), ...(JSON.stringify(lines) !== JSON.stringify(order.lines) && { lines }) };
      if (Object.keys(changes).length) await write.patch(`/orders/${order.id}`, changes);
    },
  });
}

/** An order to try the console on. It moves no money, since a ledger entry stays for ever. @type {Submit} */
export async function createSample(_, write) {
  const lines = [
    { sku: "MUG-01", name: "Stoneware mug", quantity: 2, unit_price: 1200 },
    { sku: "TEA-07", name: "Sencha, 100 g", quantity: 1, unit_price: 850 },
    { kind: "shipping", name: "Shipping", quantity: 1, unit_price: 490 },
  ];
  const order = await write.post("/orders", { currency: "EUR", customer_id: "sample-customer", lines });
  location.hash = `#/orders/${order.id}`;
}

/** @param {{order?: Order}} props */
function OrderFields({ order }) {
  const { rows, add, remove, keep } = useRows(order);
  const [fields, setFields] = useState(/** @type {Fields} */ ({}));
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const readForm = () => setFields(/** @type {Fields} */ (Object.fromEntries(new FormData(frame.current?.closest("form") ?? undefined))));
  useEffect(readForm, [order, rows.length]);

  const currency = order?.currency ?? fields.currency ?? "EUR";
  const total = readLines(fields, currency, (text) => tryParseMoney(text, currency) ?? NaN)
    .reduce((sum, { quantity, unit_price, discount = 0, tax = 0 }) => sum + quantity * unit_price - discount + (order?.tax_included === false ? tax : 0), 0);

  return html`
    <div class="stack" ref=${frame} onInput=${readForm} onChange=${readForm}>
      <div class="columns">
        <${Field} label="Customer" name="customer_id" defaultValue=${order?.customer_id ?? ""} />
        <${Field} label="Reference" name="reference" defaultValue=${order?.reference ?? ""} />
        ${!order && html`<${CurrencyField} />`}
      </div>
      ${rows.map(([key, line], n) => html`
        <fieldset class="line" key=${key} aria-label="Line ${n + 1}" onInput=${() => keep(key, line)}>
          <${Field} label="Item" name="lines/${n}/name" required defaultValue=${line.name} />
          <${Field} label="Kind">
            <select name="lines/${n}/kind">${KINDS.map((kind) => html`<option value=${kind} defaultSelected=${kind === line.kind}>${words(kind)}</option>`)}</select>
          <//>
          <${Field} label="SKU" name="lines/${n}/sku" defaultValue=${line.sku ?? ""} />
          <${Field} label="Quantity" name="lines/${n}/quantity" type="number" min="1" required defaultValue=${line.quantity ?? 1} />
          <${AmountField} label="Unit price" name="lines/${n}/unit_price" inputmode="text" currency=${currency} amount=${line.unit_price} />
          <button type="button" aria-label="Remove line ${n + 1}" onClick=${() => remove(key)}>×</button>
          <input type="hidden" name="lines/${n}" value=${JSON.stringify(line)} />
        </fieldset>`)}
      <div><button type="button" class="small" onClick=${add}>Add a line</button></div>
      <${Facts} kind="sums" facts=${{ Total: Number.isSafeInteger(total) ? money(total, currency) : "–" }} />
    </div>`;
}

/**
 * The form's lines, each with a key: the order's own, then those that were added. When a new version of the order comes,
 * its lines take the place of the old ones, and a line that was typed in stays even if the order has lost it.
 * @param {Order} [order]
 */
function useRows(order) {
  const [own, setOwn] = useState(/** @type {Record<string, Partial<Line>>} */ (order ? {} : { "new 0": {} }));
  const [removed, setRemoved] = useState(/** @type {string[]} */ ([]));

  /** @type {Record<string, Partial<Line>>} */
  const stored = Object.fromEntries(order?.lines.map((line) => [`line ${line.id}`, line]) ?? []);
  const added = Object.entries(own).filter(([key]) => !(key in stored));
  return {
    rows: [...Object.entries(stored), ...added].filter(([key]) => !removed.includes(key)),
    add: () => setOwn({ ...own, [`new ${Object.keys(own).length}`]: {} }),
    remove: (/** @type {string} */ key) => setRemoved([...removed, key]),
    keep: (/** @type {string} */ key, /** @type {Partial<Line>} */ { id: _, ...line }) => setOwn({ ...own, [key]: line }),
  };
}

/**
 * Each line as it was read, with the members that this form does not know, under what was typed.
 * @param {Fields} fields @param {string} currency @param {(text: string, currency: string) => number} readPrice @returns {Line[]}
 */
function readLines(fields, currency, readPrice) {
  return Object.keys(fields).filter((name) => /^lines\/\d+$/.test(name)).map((line) => {
    const price = readPrice(fields[`${line}/unit_price`], currency);
    const kind = fields[`${line}/kind`];
    return {
      ...JSON.parse(fields[line]),
      kind: kind === "item" && price < 0 ? "discount" : kind,
      name: fields[`${line}/name`],
      sku: fields[`${line}/sku`] || null,
      quantity: Number(fields[`${line}/quantity`]),
      unit_price: price,
    };
  });
}

/** The customer and the reference, where they were typed over. Only those are trimmed: "ada " and "ada" are two customers. @param {Fields} fields @param {Order} [before] */
export function changedNames(fields, before) {
  const typed = /** @type {const} */ (["customer_id", "reference"]).filter((name) => name in fields && fields[name] !== (before?.[name] ?? ""));
  return Object.fromEntries(typed.map((name) => [name, fields[name].trim() || null]));
}
