// The list of orders, and its export.
/** @import { Order } from "./api" */
/** @import { View } from "./order-filters.js" */
/** @import { Column } from "./table.js" */
import { nameIn } from "./contact.js";
import { money, words } from "./format.js";
import { ActionButton } from "./forms.js";
import { useLive } from "./live.js";
import { Filters, filtersOf } from "./order-filters.js";
import { createOrder, createSample } from "./order-form.js";
import { Problem } from "./orderd.js";
import { api, may } from "./session.js";
import { SheetButton } from "./spreadsheet.js";
import { statusBadge } from "./status.js";
import { List } from "./table.js";
import { Empty, Heading, html, time } from "./ui.js";

export const WATCH_ORDERS = { subjects: /^order:/ };

/** @type {Column<Order>[]} */
export const ORDER_COLUMNS = [
  ["Order", (order) => html`<a class="row-link" href="#/orders/${order.id}">#${order.id}</a>`, "whole"],
  ["Status", (order) => html`${statusBadge(order.status)}${order.attention?.map((flag) => html` <small class="flag">${words(flag)}</small>`)}`],
  ["Customer", ({ contact, customer_id }) => nameIn(contact) ?? contact.email ?? customer_id],
  ["Reference", (order) => order.reference],
  ["Created", (order) => time(order.created_at)],
  ["Total", (order) => money(order.total, order.currency), "number"],
];

/** @param {{query: View}} props */
export function OrdersPage({ query }) {
  // The list and the export take the same filters, so the file holds what the table does.
  const filters = filtersOf(query);
  const number = /^#?([1-9]\d{0,14})$/.exec(filters.q ?? "")?.[1];
  const empty = html`<${Object.keys(query).length ? NoMatch : NoOrders} />`;
  return html`
    <${Heading} title="Orders">
      <${SheetButton} path="/orders" query=${filters} name="orders">Export spreadsheet<//>
      ${may("write") && html`<button class="primary" onClick=${createOrder}>New order</button>`}
    <//>
    <${Filters} view=${query} />
    ${number && html`<${Numbered} id=${number} />`}
    <${List} path="/orders" query=${filters} columns=${ORDER_COLUMNS} watch=${WATCH_ORDERS} empty=${empty} />`;
}

/** A number also finds the phones and references that begin with it, so the order of that number may be pages away. @param {{id: string}} props */
function Numbered({ id }) {
  const { data: order } = useLive((options) => api.get(`/orders/${id}`, {}, options).catch((error) => {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  }), [id], { subjects: new RegExp(`^order:${id}$`) });
  return order && html`
    <p class="notice numbered">
      <a href="#/orders/${id}">Go to order #${id}</a> ${statusBadge(order.status)} ${money(order.total, order.currency)}
      <small class="muted"> This link ignores the filters. The export holds only the list below.</small>
    </p>`;
}

function NoMatch() {
  return html`
    <${Empty} title="No orders match" hint="A search looks at the beginnings of words. Streets, items and notes are not searched.">
      <a href="#/orders">Clear the filters</a>
    <//>`;
}

export function NoOrders() {
  return html`
    <${Empty} title="No orders yet" hint="They appear here the moment they are created.">
      ${may("write") && html`<${ActionButton} kind="primary" act=${createSample}>Create a sample order<//>`}
    <//>`;
}
