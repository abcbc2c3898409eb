// Which units of an order can ship, be cancelled or come back. The server enforces these rules. They are here so that
// nobody is offered a unit that can only be refused.
/** @import { Line, Order } from "./api" */
import { may, me, workflow } from "./session.js";
import { effectOf, isEditable } from "./status.js";

/** @param {string} effect */
const transitionsWith = (effect) => workflow.transitions.filter((transition) => transition.effect === effect);

/** @param {string} effect @param {string} status */
export const leaves = (effect, status) => transitionsWith(effect).some(({ from }) => from.includes(status));

export const statusesToPack = () => [...new Set(transitionsWith("ship").flatMap(({ from }) => from))];

/** Whether this role ships in any status, and so may correct a parcel. */
export const isShipper = () => me.role === "admin" || transitionsWith("ship").some(({ roles }) => roles?.includes(me.role));

/** @param {Order} order */
const isVoided = ({ status }) => transitionsWith("void").some(({ to }) => to === status);

/** Whether a ship transition can still be reached. @param {Order} order */
function isOnItsWay(order) {
  const reached = new Set([order.status]);
  for (const status of reached) {
    for (const { from, to } of workflow.transitions) if (from.includes(status)) reached.add(to);
  }
  return !isVoided(order) && statusesToPack().some((status) => reached.has(status));
}

/** A line, and how many of its units can be picked. @typedef {{line: Line, left: number}} Choice */

/** @param {Order} order @param {(item: Line) => number} ofItem @param {boolean} withCharges shipping and fee lines too @returns {Choice[]} */
function choices(order, ofItem, withCharges) {
  const leftOf = (/** @type {Line} */ line) => {
    if (line.kind === "item") return ofItem(line);
    return withCharges && ["shipping", "fee"].includes(line.kind) ? line.quantity - line.cancelled - line.returned : 0;
  };
  return order.lines.map((line) => ({ line, left: leftOf(line) })).filter(({ left }) => left > 0);
}

/** @param {Order} order @param {boolean} [withCharges] */
export function openUnits(order, withCharges = false) {
  const open = isOnItsWay(order);
  return choices(order, (item) => (open ? item.quantity - item.shipped - item.cancelled : 0), withCharges);
}

/** The ship transitions that this user has from the order's status, blocked or not. @param {Order} order */
export const waysToShip = (order) => order.transitions.filter(({ name }) => effectOf(name) === "ship");

/** @param {Order} order */
export const toShip = (order) => (waysToShip(order).some(({ blockers }) => blockers.length === 0) ? openUnits(order) : []);

/** @param {Order} order */
export function toCancel(order) {
  const allowed = may("cancelLines") && !isEditable(order.status) && !isVoided(order) && leaves("void", order.status);
  return allowed ? openUnits(order, true) : [];
}

/** @param {Order} order */
export function toReturn(order) {
  const allowed = may("takeReturns") && order.fulfillment !== "none";
  return allowed ? choices(order, (item) => item.shipped - item.returned, true) : [];
}
