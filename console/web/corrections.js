// Putting the books right: reversing what was recorded in error, and dismissing a flag. Each needs a reason.
/** @import { Order, Payment, Refund } from "./api" */
/** @import { Question } from "./forms.js" */
import { askAbout } from "./ask-about.js";
import { money, words } from "./format.js";
import { ask, Field } from "./forms.js";
import { REFUND_KINDS, sourceOf } from "./money-words.js";
import { may } from "./session.js";
import { stripeReports } from "./stripe.js";
import { html } from "./ui.js";

/** @typedef {Payment & {refunds?: Refund[]}} Reversible */

const REASON = html`<${Field} label="Reason" name="reason" required pattern=".*\\S.*" hint="It goes into the history." />`;

/** @param {{payment: Reversible, order?: Order}} props an unmatched payment has no order */
export function ReversePayment({ payment, order }) {
  if (!may("giveMoney") || payment.wallet_id || payment.reversed_at) return null;
  // Store credit has moved money, so it is reversed first, by itself.
  if (payment.refunds?.some((refund) => refund.wallet_id && !refund.reversed_at)) return null;
  return html`<button class="small" onClick=${() => reversePayment(payment, order)}>Reverse</button>`;
}

/** @param {Payment} payment @param {Order} [order] */
function reversePayment(payment, order) {
  /** @type {Question} */
  const question = {
    title: `Reverse the payment of ${money(payment.amount, payment.currency)}`,
    confirm: "Reverse payment",
    kind: "primary bad",
    body: html`
      <p>Do this if <strong>${sourceOf(payment)}</strong> was recorded in error: it never arrived, has the wrong amount, or is for another order.</p>
      <p>No money moves. The payment and its refunds stop counting, and it can be recorded again.${order && " The order keeps its status."}</p>
      ${REASON}`,
    submit: ({ reason }, write) => write.post(`/payments/${payment.id}/reversal`, { reason }),
  };
  if (order) askAbout("order", order, { ...question, body: () => question.body });
  else ask(question);
}

/** @param {{refund: Refund, payment: Payment, order: Order, label?: string}} props */
export function ReverseRefund({ refund, payment, order, label = `Reverse ${REFUND_KINDS[refund.kind]}` }) {
  if (!may("giveMoney") || refund.reversed_at || (stripeReports(payment) && refund.kind !== "store_credit")) return null;
  return html`<button class="small" onClick=${() => reverseRefund(refund, order)}>${label}</button>`;
}

/** @param {Refund} refund @param {Order} order */
function reverseRefund({ id, payment_id, kind, wallet_id, amount, currency }, order) {
  askAbout("order", order, {
    title: `Reverse the ${REFUND_KINDS[kind]} of ${money(amount, currency)}`,
    confirm: `Reverse ${REFUND_KINDS[kind]}`,
    kind: "primary bad",
    body: () => html`
      <p>Do this if it failed or was entered in error. The order then counts this money as the shop’s again.</p>
      <p>${wallet_id ? html`<strong>${money(amount, currency)}</strong> is taken out of the customer’s wallet at once.` : "No money moves."}</p>
      ${REASON}`,
    submit: ({ reason }, write) => write.post(`/payments/${payment_id}/refunds/${id}/reversal`, { reason }),
  });
}

/** @param {{flag: string, order: Order}} props */
export function Dismiss({ flag, order }) {
  if (!may("giveMoney") || flag === "refund_due") return null;
  return html`<button class="small" onClick=${() => dismiss(flag, order)}>Dismiss</button>`;
}

/** @param {string} flag @param {Order} shown */
function dismiss(flag, shown) {
  askAbout("order", shown, {
    title: `Dismiss “${words(flag)}” on order #${shown.id}`,
    confirm: "Dismiss flag",
    body: () => html`
      <p>No amount changes. The flag stays off until it has a new cause, and no longer keeps the order from being shipped.</p>
      ${REASON}`,
    refusal: (order) => !order.attention?.includes(flag) && "The order no longer has this flag.",
    submit: ({ reason }, write) => write.post(`/orders/${shown.id}/dismissals`, { flag, reason }),
  });
}
