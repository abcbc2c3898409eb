// Everything that waits for a person: payments that found no order, and orders with a flag.
/** @import { Order } from "./api" */
/** @import { PaymentWithRefunds } from "./order-payments.js" */
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { money, words } from "./format.js";
import { Field } from "./forms.js";
import { FLAGS, Flags } from "./order-flags.js";
import { loadPayments } from "./order-payments.js";
import { statusBadge } from "./status.js";
import { List } from "./table.js";
import { Empty, Heading, href, html } from "./ui.js";
import { UnmatchedPayments } from "./unmatched.js";
import { useRef } from "./vendor-hooks.js";

/** @typedef {Order & {payments: PaymentWithRefunds[]}} Flagged */

/** @type {Column<Flagged>[]} */
const COLUMNS = [
  ["Order", (order) => html`
    <div class="row"><a href="#/orders/${order.id}"><strong>#${order.id}</strong></a>${statusBadge(order.status)}</div>
    <small class="muted">${[order.contact.name ?? order.customer_id, money(order.total, order.currency)].filter(Boolean).join(" · ")}</small>`],
  ["What happened", (order) => html`<${Flags} order=${order} payments=${order.payments} />`],
];

/** @param {{query: {flag?: string}}} props */
export function InboxPage({ query: { flag = "" } }) {
  // Each change to a payment gives its order a new version, so the payments of a version are fetched once.
  const shown = useRef(/** @type {Flagged[]} */ ([]));
  const withPayments = async (/** @type {Order[]} */ orders, /** @type {boolean} */ _, /** @type {Options} */ options) => {
    shown.current = await Promise.all(orders.map(async (order) =>
      shown.current.find(({ id, version }) => id === order.id && version === order.version) ?? { ...order, payments: await loadPayments(order, options) }));
    return shown.current;
  };
  const choose = (/** @type {{target: HTMLSelectElement}} */ { target }) => (location.hash = href("/attention", { flag: target.value }));
  const empty = flag
    ? html`<${Empty} title="No order has this flag"><a href="#/attention">Show everything</a><//>`
    : html`<${Empty} title="No order needs attention" hint="An order appears here when its money does not add up, or its time has run out." />`;
  return html`
    <${Heading} title="Needs attention" about="Each entry leaves this list once it is dealt with.">
      <${Field} label="Show">
        <select value=${flag} onChange=${choose}>
          <option value="">Everything</option>
          ${FLAGS.map((name) => html`<option value=${name}>${words(name)}</option>`)}
        </select>
      <//>
    <//>
    <div class="stack inbox">
      ${!flag && html`<${UnmatchedPayments} />`}
      <${List} path="/orders" query=${{ attention: flag || true }} columns=${COLUMNS} watch=${{ subjects: /^order:/ }} expand=${withPayments} empty=${empty} />
    </div>`;
}
