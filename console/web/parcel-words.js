// How shipments, cancellations and returns read, on an order's page and in its history.
/** @import { Order } from "./api" */
/** @import { UnitRecord, Units } from "./parcels" */
import { money } from "./format.js";

/** Like "2 × Mug, 1 × Teapot". @param {Units[]} units @param {Order} order */
export function describeUnits(units, order) {
  const names = new Map(order.lines.map(({ id, name }) => [id, name]));
  return units.map(({ id, quantity, restock }) => `${quantity} × ${names.get(id) ?? `line ${id}`}${restock ? " (back in stock)" : ""}`).join(", ");
}

/** @param {UnitRecord} parcel */
export const trackingOf = ({ carrier, tracking }) => [carrier, tracking].filter(Boolean).join(" ");

/** @param {{lines: Units[]}} data */
function count({ lines }) {
  const units = lines.reduce((sum, { quantity }) => sum + quantity, 0);
  return units === 1 ? "1 unit" : `${units} units`;
}

/** @type {Record<string, (data: any) => string>} */
export const PARCEL_SENTENCES = {
  "order.shipment_created": (data) => `Shipped ${count(data)}${trackingOf(data) && `: ${trackingOf(data)}`}`,
  "order.shipment_updated": (data) => `Corrected a parcel’s tracking${trackingOf(data) && `: ${trackingOf(data)}`}`,
  "order.shipment_reversed": (data) => `Undid a parcel of ${count(data)}`,
  "order.lines_cancelled": (data) => `Cancelled ${count(data)}, for ${money(data.amount, data.currency)}`,
  "order.lines_returned": (data) => `Took back ${count(data)}, for ${money(data.amount, data.currency)}`,
  "order.return_reversed": (data) => `Undid a return of ${count(data)}, for ${money(data.amount, data.currency)}`,
};
