// An order's lines and its sums.
/** @import { Line, Order } from "./api" */
/** @import { Column } from "./table.js" */
import { money } from "./format.js";
import { editLines, whyLinesAreFixed } from "./order-form.js";
import { may } from "./session.js";
import { Table } from "./table.js";
import { Card, Facts, html } from "./ui.js";

/** @param {{order: Order}} props */
export function Lines({ order }) {
  const inCurrency = (/** @type {number} */ amount) => money(amount, order.currency);
  /** @type {Column<Line>[]} */
  const columns = [
    ["Item", (line) => html`${line.name} ${line.sku && html`<small class="muted">${line.sku}</small>`}`],
    ["Quantity", (line) => line.quantity, "number"],
    ["Unit price", (line) => inCurrency(line.unit_price), "number"],
    ["Amount", (line) => inCurrency(line.amount), "number"],
  ];
  const fixed = whyLinesAreFixed(order);
  const edit = fixed
    ? may("editDetails") && html`<small class="muted">${fixed}</small>`
    : html`<button class="small" onClick=${() => editLines(order)}>Edit</button>`;
  return html`
    <${Card} title="Lines" action=${edit}>
      ${order.lines.length ? html`<${Table} columns=${columns} rows=${order.lines} />` : html`<p class="muted">This order has no lines.</p>`}
      <${Sums} order=${order} />
    <//>`;
}

/** @param {{order: Order}} props */
export function Sums({ order }) {
  const ifAny = (/** @type {number} */ amount) => amount > 0 && money(amount, order.currency);
  const facts = {
    Total: money(order.total, order.currency),
    Paid: ifAny(order.amount_paid),
    Refunded: ifAny(order.amount_refunded),
    "Still to pay": ifAny(order.amount_due),
    "To refund": ifAny(order.refund_due),
  };
  return html`<${Facts} kind="sums" facts=${facts} />`;
}
