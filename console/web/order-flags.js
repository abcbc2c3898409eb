// What an order needs a person's attention for.
/** @import { Order } from "./api" */
import { words } from "./format.js";
import { html } from "./ui.js";

/** What each attention flag means, and what to do. @type {Record<string, string>} */
const ATTENTION = {
  refund_due: "The shop holds money that belongs to the customer. Refund it.",
  underpaid: "Only part of the total has arrived. Collect the rest, or cancel the order.",
  paid_early: "Money arrived while the order could still be changed. Check the lines before it goes on.",
  wrong_currency: "A payment came in another currency and does not count towards the total. Refund it.",
};

/** @param {{order: Order}} props */
export function Flags({ order }) {
  return order.attention?.map((flag) => html`<p class="notice warn"><strong>${words(flag)}.</strong> ${ATTENTION[flag]}</p>`);
}
