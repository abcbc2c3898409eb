// What an order needs a person's attention for, in the same words on its page and in the inbox.
/** @import { Order } from "./api" */
/** @import { PaymentWithRefunds } from "./order-payments.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { Dismiss, ReversePayment, ReverseRefund } from "./corrections.js";
import { dateTime, money, words } from "./format.js";
import { mismatchWords, REFUND_KINDS, sourceOf } from "./money-words.js";
import { heldOf, netOf, RecordPayment } from "./record-payment.js";
import { leftOf, RefundButtons, RefundOwed } from "./refund.js";
import { StripeLink } from "./stripe.js";
import { html } from "./ui.js";

/**
 * @typedef {(string | false | null | undefined)[]} Text sentences; those that do not apply are left out
 * @typedef {{order: Order, payments: PaymentWithRefunds[], sum: (amount: number) => string}} Case
 * @typedef {{text: Text, actions?: ComponentChildren}} Advice
 */

/** What happened, and what clears the flag. A role that may not read payments has none here. @type {Record<string, (about: Case) => Advice>} */
const ADVICE = {
  refund_due({ order, payments, sum }) {
    const kept = heldOf(order) - order.refund_due;
    return {
      text: [
        `The shop holds ${sum(heldOf(order))} for an order that ${kept ? `costs ${sum(kept)}` : "no longer costs anything"}.`,
        `Give ${sum(order.refund_due)} back to the customer.`,
        payments.some(({ dispute }) => dispute === "open") && "A disputed payment must wait until its dispute is closed.",
      ],
      actions: html`<${RefundOwed} order=${order} payments=${payments} />`,
    };
  },

  underpaid({ order, sum }) {
    const [held, net] = [sum(Math.max(0, heldOf(order))), sum(netOf(order))];
    return {
      text: [
        order.amount_due > 0
          ? `${held} of ${net} has arrived, so ${sum(order.amount_due)} is still to pay.`
          : `The order counts as paid, but only ${held} of ${net} is on record.`,
        order.amount_pending > 0 && `${sum(order.amount_pending)} is on its way.`,
        order.amount_due > 0 ? "Record the rest when it comes, or cancel the order." : "Record the rest, or dismiss this if the shop does without it.",
      ],
      actions: html`<${RecordPayment} order=${order} />`,
    };
  },

  paid_early: ({ order, sum }) => ({
    text: [`${sum(heldOf(order))} arrived while the order could still be changed. It costs ${sum(netOf(order))} now. Check the lines before it goes on.`],
  }),

  wrong_currency({ order, payments }) {
    const foreign = payments.filter((payment) => payment.currency !== order.currency && leftOf(payment) > 0);
    return {
      text: [
        ...foreign.map((payment) => `${money(leftOf(payment), payment.currency)} came by ${sourceOf(payment)}.`),
        `The order is in ${order.currency}, so money in another currency pays nothing. Give it back.`,
      ],
      actions: foreign.slice(0, 1).map((payment) => html`<${RefundButtons} payment=${payment} order=${order} />`),
    };
  },

  disputed({ payments }) {
    const disputed = payments.filter(({ dispute }) => dispute === "open" || dispute === "lost");
    const told = disputed.map((payment) => (payment.dispute === "open"
      ? `The customer disputes the payment of ${money(payment.amount, payment.currency)} with their bank. Answer at Stripe, and do not refund it meanwhile.`
      : `The shop lost the dispute over the payment of ${money(payment.amount, payment.currency)}, and the bank took money back. Cancel the order, or dismiss this.`));
    return {
      text: told.length ? told : ["The customer has disputed a payment with their bank."],
      actions: disputed.map((payment) => html`<${StripeLink} payment=${payment} />`),
    };
  },

  over_refunded: ({ order, payments, sum }) => ({
    text: [
      `${sum(order.amount_paid)} came in and ${sum(order.amount_refunded)} went back, which is ${sum(-heldOf(order))} too much.`,
      "Reverse what was given twice, or record the money when the customer returns it.",
    ],
    actions: html`
      ${payments.filter(({ amount, refunded }) => refunded > amount).flatMap((payment) => payment.refunds.map((refund) => html`
        <${ReverseRefund} ...${{ refund, payment, order }} label="Reverse ${money(refund.amount, refund.currency)} of ${REFUND_KINDS[refund.kind]}" />`))}
      <${RecordPayment} order=${order} />`,
  }),

  check_refund: ({ order, sum }) => ({
    text: [
      `${sum(order.amount_unrecorded ?? 0)} was marked as paid outside orderd, and no payment shows it. If it did arrive, the shop now holds more than it may keep.`,
      "Record the payment, and then refund what is due. Dismiss this if the money never came, or has gone back already.",
    ],
    actions: html`<${RecordPayment} order=${order} />`,
  }),

  payment_mismatch({ order, payments, sum }) {
    const doubted = payments.filter(({ mismatch }) => mismatch);
    if (doubted.length === 0) {
      return {
        text: [order.amount_due > 0
          ? `What Stripe reported does not pay this order: ${sum(order.amount_due)} is still to pay. A discount code on Stripe’s page can cause this.`
          : "What Stripe reported differs from what is recorded here."],
        actions: html`<${RecordPayment} order=${order} />`,
      };
    }
    return {
      text: [
        ...doubted.map((payment) =>
          `The payment ${payment.external_id} is recorded here as ${money(payment.amount, payment.currency)}. ${mismatchWords(payment.mismatch ?? "")}`),
        "If the record is wrong, reverse it and record it again.",
      ],
      actions: html`<${StripeLink} payment=${doubted[0]} /><${ReversePayment} payment=${doubted[0]} order=${order} />`,
    };
  },

  overdue: ({ order, sum }) => ({
    text: [
      `The order’s time limit passed${order.due_at ? ` on ${dateTime(order.due_at)}` : ""}, but it could not move on by itself.`,
      heldOf(order) > 0 && `The shop holds ${sum(heldOf(order))} for it.`,
      "Move it on by hand, or dismiss this.",
    ],
  }),
};

export const FLAGS = Object.keys(ADVICE);

/** @param {{order: Order, payments?: PaymentWithRefunds[]}} props */
export function Flags({ order, payments = [] }) {
  /** @type {Case} */
  const about = { order, payments: payments.filter(({ reversed_at }) => !reversed_at), sum: (amount) => money(amount, order.currency) };
  return order.attention?.map((flag) => {
    const { text, actions } = ADVICE[flag](about);
    return html`<${FlagNotice} key=${flag} title=${words(flag)} text=${text}>${actions}<${Dismiss} flag=${flag} order=${order} /><//>`;
  });
}

/** @param {{title: string, text: Text, children: ComponentChildren}} props */
export function FlagNotice({ title, text, children }) {
  return html`
    <div class="notice warn flag-notice">
      <p><strong>${title}.</strong> ${text.filter(Boolean).join(" ")}</p>
      <div class="row">${children}</div>
    </div>`;
}
