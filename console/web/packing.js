// What the warehouse has to pack, and the slip that goes into a parcel.
/** @import { Order } from "./api" */
/** @import { Column } from "./table.js" */
/** @import { Choice } from "./units.js" */
import { addressText } from "./contact.js";
import { useLive } from "./live.js";
import { shipParcel } from "./parcel-forms.js";
import { api } from "./session.js";
import { statusBadge } from "./status.js";
import { List, Table } from "./table.js";
import { badge, Empty, Facts, Failure, Heading, html, Pending, time } from "./ui.js";
import { leaves, openUnits, statusesToPack, toShip, waysToShip } from "./units.js";

const BACK = ["To pack", "#/packing"];

/** Enough to tell a small parcel from a large one. The slip has them all. */
const ITEMS_SHOWN = 4;

/** @type {Column<Order>[]} */
const COLUMNS = [
  ["Order", (order) => html`<a class="row-link" href="#/packing/${order.id}">#${order.id}</a>`, "whole"],
  ["Items", (order) => html`<${Items} order=${order} />`],
  ["For", (order) => order.contact.shipping_address?.name ?? order.contact.name ?? order.customer_id],
  ["Ordered", (order) => time(order.created_at)],
  ["Ship", (order) => toShip(order).length > 0 && html`<button class="small" onClick=${() => shipParcel(order)}>Ship</button>`, "actions"],
];

export function PackingPage() {
  const status = statusesToPack().join(",");
  const empty = html`<${Empty} title="Nothing to pack" hint=${status ? "An order appears here as soon as it can ship." : "The workflow has no transition with effect: ship."} />`;
  return html`
    <${Heading} title="To pack" about="Orders that are ready to ship, newest first. Open one for its packing slip." />
    ${status ? html`<${List} path="/orders" query=${{ status }} columns=${COLUMNS} watch=${{ subjects: /^order:/ }} empty=${empty} />` : empty}`;
}

/** Why an order that waits here must not leave, or "" if it may. @param {Order} order */
function whyHeld(order) {
  const ways = waysToShip(order);
  return ways.every(({ blockers }) => blockers.length > 0) ? (ways[0]?.blockers[0].message ?? "") : "";
}

/** @param {{order: Order}} props */
function Items({ order }) {
  const open = openUnits(order);
  return html`
    ${open.slice(0, ITEMS_SHOWN).map(({ line, left }) => html`<p><strong>${left} ×</strong> ${line.name} <small class="muted">${line.sku}</small></p>`)}
    ${open.length > ITEMS_SHOWN && html`<p class="muted">and ${open.length - ITEMS_SHOWN} more</p>`}
    ${order.fulfillment === "partial" && badge("Partly shipped", "info")}
    ${whyHeld(order) && html`<p>${badge("On hold", "bad")} <small>${whyHeld(order)}</small></p>`}`;
}

/** @type {Column<Choice & {id?: number}>[]} */
const SLIP_COLUMNS = [
  ["Item", ({ line }) => line.name],
  ["SKU", ({ line }) => line.sku],
  ["Shipped earlier", ({ line }) => line.shipped || null, "number"],
  ["To pack", ({ left }) => html`<strong class="tick">${left}</strong>`, "number"],
];

/** It has no prices, since a parcel may be a gift. @param {{id: string}} props */
export function PackingSlipPage({ id }) {
  const { data, error } = useLive((options) => api.get(`/orders/${id}`, {}, options), [id], { subjects: new RegExp(`^order:${id}$`) });
  if (!data) return html`<${Heading} title="Packing slip #${id}" back=${BACK} /><${Pending} error=${error} />`;
  /** @type {Order} */
  const order = data;
  const rows = leaves("ship", order.status) ? openUnits(order) : [];
  const { name, phone, shipping_address } = order.contact;
  const facts = { Order: `#${order.id}`, Reference: order.reference, Ordered: time(order.created_at) };
  return html`
    <${Heading} title="Packing slip #${id}" back=${BACK} badge=${statusBadge(order.status)}>
      <a class="button" href="#/orders/${id}">Open the order</a>
      ${rows.length > 0 && html`<button onClick=${() => print()}>Print</button>`}
      ${toShip(order).length > 0 && html`<button class="primary" onClick=${() => shipParcel(order)}>Ship a parcel</button>`}
    <//>
    <${Failure} error=${error} />
    ${rows.length === 0 ? html`<${Empty} title="Nothing to pack" hint="No unit of this order is ready to ship." />` : html`
      <section class="card stack slip">
        ${whyHeld(order) && html`<p class="notice bad"><strong>Do not ship.</strong> ${whyHeld(order)}</p>`}
        <div class="slip-head">
          <div><h2>Ship to</h2><address>${addressText({ name, phone, ...shipping_address }) || "The order has no address."}</address></div>
          <div><h2>Packing slip</h2><${Facts} facts=${facts} /></div>
        </div>
        <${Table} columns=${SLIP_COLUMNS} rows=${rows} />
      </section>`}`;
}
