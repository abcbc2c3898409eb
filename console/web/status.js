// How an order's status and its attention flags read.
import { words } from "./format.js";
import { workflow } from "./session.js";
import { badge } from "./ui.js";

/** What each attention flag means, and what to do. @type {Record<string, string>} */
export const ATTENTION = {
  refund_due: "The shop holds money that belongs to the customer. Refund it.",
  underpaid: "Only part of the total has arrived. Collect the rest, or cancel the order.",
  paid_early: "Money arrived while the order could still be changed. Check the lines before it goes on.",
  wrong_currency: "A payment came in another currency and does not count towards the total. Refund it.",
};

/** Coloured by the status's place in the workflow, since every shop names its own. @param {string} status */
export function statusBadge(status) {
  const leaving = workflow.transitions.filter((transition) => transition.from.includes(status));
  const voided = workflow.transitions.some((transition) => transition.to === status && transition.effect === "void");
  let tone = leaving.length ? "info" : "good";
  if (leaving.some((transition) => transition.effect === "settle")) tone = "warn";
  if (isEditable(status)) tone = "";
  if (voided) tone = "bad";
  return badge(words(status), tone);
}

/** @param {string} status */
export const isEditable = (status) => workflow.states.some((state) => state.name === status && state.editable);
