// Creating an order and changing its lines.
/** @import { Line, Order } from "./api" */
/** @import { Submit } from "./forms.js" */
import { decimal, parseMoney } from "./format.js";
import { ask, CurrencyField, Field } from "./forms.js";
import { api } from "./session.js";
import { html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

export function createOrder() {
  ask({
    title: "New order",
    confirm: "Create order",
    body: html`<${OrderFields} />`,
    submit: async (fields, options) => {
      const order = await api.post("/orders", { currency: fields.currency, ...readOrder(fields, fields.currency) }, options);
      location.hash = `#/orders/${order.id}`;
    },
  });
}

/** @param {Order} order */
export function editOrder(order) {
  ask({
    title: `Edit order #${order.id}`,
    confirm: "Save order",
    body: html`<${OrderFields} order=${order} />`,
    submit: (fields, options) => api.patch(`/orders/${order.id}`, { version: order.version, ...readOrder(fields, order.currency, order) }, options),
  });
}

/** An order to try the console on. It moves no money, since a ledger entry stays for ever. @type {Submit} */
export async function createSample(_, options) {
  const lines = [
    { sku: "MUG-01", name: "Stoneware mug", quantity: 2, unit_price: 1200 },
    { sku: "TEA-07", name: "Sencha, 100 g", quantity: 1, unit_price: 850 },
    { name: "Shipping", quantity: 1, unit_price: 490 },
  ];
  const order = await api.post("/orders", { currency: "EUR", customer_id: "sample-customer", lines }, options);
  location.hash = `#/orders/${order.id}`;
}

/** @param {{order?: Order}} props */
function OrderFields({ order }) {
  /** @param {Line} [line] */
  const row = (line) => ({ ...line, price: line && order && decimal(line.unit_price, order.currency) });
  // A removed row leaves a hole, so that the others keep their numbers, and with them their inputs.
  const [rows, setRows] = useState(/** @type {(ReturnType<typeof row> | null)[]} */ (order?.lines.map(row) ?? [row()]));

  return html`
    <div class="columns">
      <${Field} label="Customer" name="customer_id" defaultValue=${order?.customer_id ?? ""} />
      <${Field} label="Reference" name="reference" defaultValue=${order?.reference ?? ""} />
      ${!order && html`<${CurrencyField} />`}
    </div>
    ${rows.map((line, n) => line && html`
      <fieldset class="line" key=${n} aria-label="Line ${n + 1}">
        <${Field} label="Item" name="name.${n}" required defaultValue=${line.name} />
        <${Field} label="SKU" name="sku.${n}" defaultValue=${line.sku ?? ""} />
        <${Field} label="Quantity" name="quantity.${n}" type="number" min="1" required defaultValue=${line.quantity ?? 1} />
        <${Field} label="Unit price" name="price.${n}" required defaultValue=${line.price} />
        <button type="button" aria-label="Remove line ${n + 1}" onClick=${() => setRows(rows.with(n, null))}>×</button>
      </fieldset>`)}
    <div><button type="button" class="small" onClick=${() => setRows([...rows, row()])}>Add a line</button></div>`;
}

/** @param {Record<string, string>} fields @param {string} currency @param {Order} [before] */
function readOrder(fields, currency, before) {
  // Only what was typed is trimmed: "ada " and "ada" are two customers.
  const id = (/** @type {"customer_id" | "reference"} */ name) => (fields[name] === before?.[name] ? fields[name] : fields[name].trim() || null);
  const rows = Object.keys(fields).flatMap((name) => /^name\.(\d+)$/.exec(name)?.[1] ?? []);
  return {
    customer_id: id("customer_id"),
    reference: id("reference"),
    lines: rows.map((n) => ({
      name: fields[`name.${n}`],
      sku: fields[`sku.${n}`] || null,
      quantity: Number(fields[`quantity.${n}`]),
      unit_price: parseMoney(fields[`price.${n}`], currency),
    })),
  };
}
