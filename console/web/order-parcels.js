// An order's shipments, cancellations and returns.
/** @import { Order } from "./api" */
/** @import { Options } from "./orderd.js" */
/** @import { UnitRecord } from "./parcels" */
import { money } from "./format.js";
import { cancelUnits, correctTracking, shipParcel, takeReturn, undoRecord, whyParcelStays } from "./parcel-forms.js";
import { describeUnits, trackingOf } from "./parcel-words.js";
import { api, may } from "./session.js";
import { badge, Card, html, time } from "./ui.js";
import { isShipper, leaves, openUnits, toCancel, toReturn, toShip } from "./units.js";

const TITLES = { shipment: "Parcel", cancellation: "Cancellation", return: "Return" };

const KINDS = /** @type {const} */ (["shipment", "cancellation", "return"]);

/** Oldest first, with what was undone: the three kinds share one sequence of ids. @param {Order} order @param {Options} options @returns {Promise<UnitRecord[]>} */
export async function loadRecords(order, options) {
  const lists = await Promise.all(KINDS.map((kind) => {
    const query = kind === "cancellation" ? {} : { reversed: true };
    return Array.fromAsync(api.list(`/orders/${order.id}/${kind}s`, query, options), (record) => ({ ...record, kind }));
  }));
  return lists.flat().sort((a, b) => a.id - b.id);
}

/** @param {{order: Order, records: UnitRecord[]}} props */
export function Parcels({ order, records }) {
  const actions = [
    toShip(order).length > 0 && html`<button class="small primary" onClick=${() => shipParcel(order)}>Ship a parcel</button>`,
    toReturn(order).length > 0 && html`<button class="small" onClick=${() => takeReturn(order)}>Take a return</button>`,
    toCancel(order).length > 0 && html`<button class="small" onClick=${() => cancelUnits(order)}>Cancel units</button>`,
    may("seeAllOrders") && leaves("ship", order.status) && openUnits(order).length > 0 && html`
      <a class="button small" href="#/packing/${order.id}">Packing slip</a>`,
  ];
  if (records.length === 0 && !actions.some(Boolean)) return null;

  const none = order.fulfillment === "none" ? "Nothing has shipped yet." : "It was marked as shipped, with no parcel recorded.";
  return html`
    <${Card} title="Parcels and returns" action=${html`<div class="row">${actions}</div>`}>
      ${records.map((record) => html`<${RecordRow} key=${record.id} order=${order} record=${record} />`)}
      ${records.length === 0 && html`<p class="muted">${none}</p>`}
    <//>`;
}

/** @param {{order: Order, record: UnitRecord}} props */
function RecordRow({ order, record }) {
  const { kind, tracking_url, location, amount, reason, reversed_at, reversal_reason } = record;
  const mayCorrect = !reversed_at && kind === "shipment" && isShipper();
  const mayUndo = kind === "return" ? !reversed_at && may("takeReturns") : mayCorrect && !whyParcelStays(order, record);
  return html`
    <div class="unit-record ${reversed_at ? "undone" : ""}">
      <div>
        <p>
          <strong>${TITLES[kind]}</strong> ${amount !== undefined && money(amount, order.currency)}
          ${tracking_url ? html`<a href=${tracking_url} target="_blank" rel="noreferrer">${trackingOf(record) || "Track it"}</a>` : trackingOf(record)}
          ${" "}${reversed_at && badge("Undone")}
        </p>
        <p class="units">${describeUnits(record.lines, order)}</p>
        <small class="muted">${time(record.created_at)}${location && ` · from ${location}`}</small>
        ${reason && html`<p class="quote">${reason}</p>`}
        ${reversal_reason && html`<p class="quote">Undone: ${reversal_reason}</p>`}
      </div>
      <div class="row">
        ${mayCorrect && html`<button class="small" onClick=${() => correctTracking(order, record)}>Edit tracking</button>`}
        ${mayUndo && html`<button class="small" onClick=${() => undoRecord(order, record)}>Undo</button>`}
      </div>
    </div>`;
}
