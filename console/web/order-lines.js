// An order's lines and its sums.
/** @import { Line, Order } from "./api" */
/** @import { Column } from "./table.js" */
import { money, words } from "./format.js";
import { editLines, whyLinesAreFixed } from "./order-form.js";
import { may } from "./session.js";
import { Table } from "./table.js";
import { badge, Card, Facts, href, html } from "./ui.js";

/** @param {{order: Order}} props */
export function Lines({ order }) {
  const inCurrency = (/** @type {number} */ amount) => money(amount, order.currency);
  /** @type {Column<Line>[]} */
  const columns = [
    ["Item", (line) => html`<${Item} line=${line} order=${order} />`],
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

/** What a line is, what went into its amount, and where its units are. @param {{line: Line, order: Order}} props */
function Item({ line, order: { currency, tax_included } }) {
  const { sku, kind, name, discount, tax, tax_rate } = line;
  const notes = [
    kind !== "item" && kind !== name.toLowerCase() && words(kind),
    discount > 0 && `${money(discount, currency)} off`,
    tax !== 0 && `${tax_included ? "includes" : "plus"} ${money(tax, currency)} tax${tax_rate ? ` (${tax_rate}%)` : ""}`,
  ].filter(Boolean);
  const progress = (/** @type {number} */ units, /** @type {string} */ what, /** @type {string} */ tone) => units > 0 && badge(`${units} ${what}`, tone);
  return html`
    ${name} ${sku && html`<small class="muted">${may("seeAllOrders") ? html`<a href=${href("/stock", { sku })}>${sku}</a>` : sku}</small>`}
    ${notes.length > 0 && html`<p><small class="muted">${notes.join(" · ")}</small></p>`}
    <div class="line-progress">${progress(line.shipped, "shipped", "good")}${progress(line.cancelled, "cancelled", "bad")}${progress(line.returned, "returned", "warn")}</div>`;
}

/** @param {{order: Order}} props */
export function Sums({ order }) {
  const ifAny = (amount = 0) => amount !== 0 && money(amount, order.currency);
  const facts = {
    Total: money(order.total, order.currency),
    Cancelled: ifAny(order.amount_cancelled),
    Returned: ifAny(order.amount_returned),
    Paid: ifAny(order.amount_paid),
    "Marked as paid, with no payment": ifAny(order.amount_unrecorded),
    "Payment under way": ifAny(order.amount_pending),
    Refunded: ifAny(order.amount_refunded),
    "Still to pay": ifAny(order.amount_due),
    "To refund": ifAny(order.refund_due),
  };
  return html`<${Facts} kind="sums" facts=${facts} />`;
}
