// The list of orders: search, filters, what needs attention, and export.
/** @import { Order } from "./api" */
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { money, words } from "./format.js";
import { ActionButton, Field } from "./forms.js";
import { useLive } from "./live.js";
import { createOrder, createSample } from "./order-form.js";
import { Problem } from "./orderd.js";
import { api, may, workflow } from "./session.js";
import { statusBadge } from "./status.js";
import { List } from "./table.js";
import { Empty, Heading, href, html, Pending, Tabs, time } from "./ui.js";
import { UnmatchedPayments } from "./unmatched.js";

/** @typedef {{view?: string, search?: string, status?: string, from?: string, to?: string}} View */

const WATCH = { subjects: /^order:/ };
/** Before a search, says that the text is a customer's id and nothing else. */
const CUSTOMER = "customer:";

/** @type {Column<Order>[]} */
const COLUMNS = [
  ["Order", (order) => html`<a class="row-link" href="#/orders/${order.id}">#${order.id}</a>`, "whole"],
  ["Status", (order) => html`${statusBadge(order.status)}${order.attention?.map((flag) => html` <small class="flag">${words(flag)}</small>`)}`],
  ["Customer", (order) => order.customer_id],
  ["Reference", (order) => order.reference],
  ["Created", (order) => time(order.created_at)],
  ["Total", (order) => money(order.total, order.currency), "number"],
];

/** @param {{query: View}} props */
export function OrdersPage({ query }) {
  const attention = query.view === "attention";
  const search = query.search?.trim();
  const filters = {
    attention: attention || null,
    status: query.status,
    created_after: midnight(query.from, 0),
    created_before: midnight(query.to, 1),
  };

  const { data: found, error } = useLive((options) => lookUp(search, options), [search], WATCH);
  // The list and the export take the same filters, so the file holds what the table does.
  const listed = { ...filters, ...found?.filter };

  return html`
    <${Heading} title="Orders">
      ${found && html`<${ActionButton} key=${JSON.stringify(listed)} act=${() => exportCSV(listed)}>Export CSV<//>`}
      ${may("write") && html`<button class="primary" onClick=${createOrder}>New order</button>`}
    <//>
    ${may("seeAllOrders") && html`
      <${Tabs} tabs=${[["All orders", "#/orders", !attention], ["Needs attention", "#/orders?view=attention", attention]]} />`}
    <${Filters} query=${query} />
    ${found?.numbered && html`<${Numbered} order=${found.numbered} />`}
    ${found?.alsoCustomer && html`
      <p class="notice">This is a reference. <a href=${href("/orders", { ...query, search: CUSTOMER + search })}>Show the customer with this id</a></p>`}
    ${found
      ? html`<${List} path="/orders" query=${listed} columns=${COLUMNS} watch=${WATCH} empty=${!found.numbered && html`<${NoOrders} query=${query} />`} />`
      : html`<${Pending} error=${error} />`}
    ${attention && may("read") && html`<${UnmatchedPayments} />`}`;
}

/** @param {{order: Order}} props */
function Numbered({ order }) {
  return html`
    <p class="notice numbered">
      <a href="#/orders/${order.id}">Order #${order.id}</a> has this number: ${statusBadge(order.status)} ${money(order.total, order.currency)}.
      <small class="muted"> The filters and the export do not apply to it.</small>
    </p>`;
}

/** The filters live in the address, so a view can be bookmarked and Back returns to it. @param {{query: View}} props */
function Filters({ query }) {
  const apply = (/** @type {Event & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const fields = /** @type {View} */ (Object.fromEntries(new FormData(event.currentTarget)));
    location.hash = href("/orders", { view: query.view, ...fields });
  };
  return html`
    <form class="filters" role="search" onChange=${apply} onSubmit=${apply}>
      <${Field} label="Search" name="search" type="search" placeholder="Id, reference, customer" value=${query.search ?? ""} />
      <${Field} label="Status">
        <select name="status" value=${query.status ?? ""}>
          <option value="">Any</option>
          ${workflow.states.map(({ name }) => html`<option value=${name}>${words(name)}</option>`)}
        </select>
      <//>
      <${Field} label="From" name="from" type="date" max="9999-12-30" value=${query.from ?? ""} />
      <${Field} label="To" name="to" type="date" max="9999-12-30" value=${query.to ?? ""} />
      <button hidden>Search</button>
    </form>`;
}

/** @param {{query: View}} props */
function NoOrders({ query: { view, ...filters } }) {
  if (Object.keys(filters).length) {
    return html`
      <${Empty} title="No orders match" hint="A search needs the whole id, reference or customer id.">
        <a href=${href("/orders", { view })}>Clear the filters</a>
      <//>`;
  }
  if (view) return html`<${Empty} title="No order needs attention" hint="Orders appear here when they are underpaid or a refund is due." />`;
  return html`
    <${Empty} title="No orders yet" hint="They appear here the moment they are created.">
      ${may("write") && html`<${ActionButton} kind="primary" act=${createSample}>Create a sample order<//>`}
    <//>`;
}

/**
 * What a search means: a filter by reference if an order has that reference, or else by customer; and the order of that number.
 * @param {string | undefined} text @param {Options} options
 * @returns {Promise<{filter?: Options["query"], numbered?: Order, alsoCustomer?: boolean}>}
 */
async function lookUp(text, options) {
  if (!text) return {};
  if (text.startsWith(CUSTOMER)) return { filter: { customer_id: text.slice(CUSTOMER.length) } };
  const id = /^#?([1-9]\d{0,14})$/.exec(text)?.[1];
  const [numbered, isReference, isCustomer] = await Promise.all([
    id && api.get(`/orders/${id}`, {}, options).catch((error) => {
      if (!(error instanceof Problem && error.status === 404)) throw error;
    }),
    anyOrder({ reference: text }, options),
    anyOrder({ customer_id: text }, options),
  ]);
  return { numbered, filter: isReference ? { reference: text } : { customer_id: text }, alsoCustomer: isReference && isCustomer };
}

/** @param {Options["query"]} filters @param {Options} [options] */
const anyOrder = async (filters, options) => (await api.get("/orders", { ...filters, limit: 1 }, options)).data.length > 0;

/** The start of a day in the user's own time zone. @param {string | undefined} day @param {number} daysLater */
function midnight(day, daysLater) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toJSON(); // null when there is no valid day
}

/** A plain link cannot carry the key, so the file is fetched and then saved. @param {Options["query"]} filters */
async function exportCSV(filters) {
  if (!(await anyOrder(filters))) throw new Error("The list has no orders, so there is nothing to export.");
  const response = await api.request("GET", "/orders", { query: { ...filters, format: "csv" } });
  const link = Object.assign(document.createElement("a"), { download: "orders.csv", href: URL.createObjectURL(await response.blob()) });
  link.click();
  URL.revokeObjectURL(link.href);
}
