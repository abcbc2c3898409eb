// An order's money: what has arrived and gone back, what is on its way or only said to be paid, and who said so.
/** @import { Order, Payment, PendingPayment, Refund } from "./api" */
/** @import { Options, OrderdEvent } from "./orderd.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { ReversePayment, ReverseRefund } from "./corrections.js";
import { money, words } from "./format.js";
import { mismatchWords, REFUND_KINDS } from "./money-words.js";
import { NotePending, PendingButtons, RecordPayment } from "./record-payment.js";
import { RefundButtons } from "./refund.js";
import { api } from "./session.js";
import { effectOf } from "./status.js";
import { StripeLink, stripeReports } from "./stripe.js";
import { badge, Card, html, time } from "./ui.js";

/** @typedef {Payment & {refunds: Refund[]}} PaymentWithRefunds */

const DISPUTES = { open: badge("Disputed", "bad"), won: badge("Dispute won", "good"), lost: badge("Dispute lost", "bad") };

/** Oldest first, with what was reversed. @param {Order} order @param {Options} options @returns {Promise<PaymentWithRefunds[]>} */
export async function loadPayments(order, options) {
  const all = async (/** @type {string} */ path) => (await Array.fromAsync(api.list(path, { order_id: order.id, reversed: true }, options))).reverse();
  const [payments, refunds] = await Promise.all([all("/payments"), all("/refunds")]);
  return payments.map((payment) => ({ ...payment, refunds: refunds.filter(({ payment_id }) => payment_id === payment.id) }));
}

/** @param {Order} order @param {Options} options @returns {Promise<PendingPayment[]>} */
export const loadPending = (order, options) => Array.fromAsync(api.list(`/orders/${order.id}/pending-payments`, {}, options));

/** @param {{order: Order, payments: PaymentWithRefunds[], pending: PendingPayment[], history: OrderdEvent[]}} props */
export function Payments({ order, payments, pending, history }) {
  const nothing = payments.length + pending.length === 0 && !order.amount_unrecorded;
  return html`
    <${Card} title="Payments" action=${html`<div class="row"><${NotePending} order=${order} /><${RecordPayment} order=${order} /></div>`}>
      ${nothing && html`<p class="muted">No money has arrived for this order.</p>`}
      ${payments.map((payment) => html`<${Received} key=${payment.id} ...${{ payment, order, history }} />`)}
      ${pending.map((awaited) => html`<${Awaited} key="pending ${awaited.id}" pending=${awaited} order=${order} history=${history} />`)}
      <${Unrecorded} order=${order} history=${history} />
      <p class="payment-key muted"><small>Payment key, for Stripe’s metadata: <code>${order.payment_key}</code></small></p>
    <//>`;
}

/** @param {OrderdEvent[]} history @param {string} type @param {string} field @param {number} id */
const eventOf = (history, type, field, id) => history.find((event) => event.type === type && event.data?.[field] === id);

/** Who said so, and when. @param {OrderdEvent | undefined} event @param {string} at */
const byline = (event, at) => html`${event?.actor && `${event.actor} · `}${time(at)}`;

/** @param {string | null} at @param {OrderdEvent} [event] */
const reversalNote = (at, event) => at && html`<small class="muted">Reversed${event?.data.reason && `: ${event.data.reason}`} · ${byline(event, at)}</small>`;

/**
 * @param {{name: ComponentChildren, amount: string, counts: boolean, struck?: boolean, actions?: ComponentChildren, children: ComponentChildren}} props
 * An amount that `counts` is part of what the order has paid or refunded.
 */
function Entry({ name, amount, counts, struck, actions, children }) {
  return html`
    <div class="money-entry">
      <p>${name}</p>
      <span class="number ${counts ? "counts" : "muted"}">${struck ? html`<s>${amount}</s>` : amount}</span>
      ${children}
      <div class="row">${actions}</div>
    </div>`;
}

/** @param {{payment: PaymentWithRefunds, order: Order, history: OrderdEvent[]}} props */
function Received({ payment, order, history }) {
  const { id, wallet_id, external_id, currency, dispute, mismatch, reversed_at } = payment;
  const name = html`
    ${wallet_id ? html`<a href="#/wallets/${wallet_id}">Wallet #${wallet_id}</a>` : payment.provider}
    ${" "}${reversed_at ? badge("Reversed") : dispute && DISPUTES[dispute]}`;
  const actions = html`
    <${RefundButtons} payment=${payment} order=${order} />
    <${ReversePayment} payment=${payment} order=${order} />
    ${stripeReports(payment) && html`<${StripeLink} payment=${payment} />`}`;
  return html`
    <div class="money">
      <${Entry} name=${name} amount=${money(payment.amount, currency)} counts=${!reversed_at} struck=${reversed_at} actions=${actions}>
        <small class="muted">${external_id && `${external_id} · `}${byline(eventOf(history, "payment.recorded", "payment_id", id), payment.occurred_at)}</small>
        ${mismatch && html`<small>${mismatchWords(mismatch)}</small>`}
        ${reversalNote(reversed_at, eventOf(history, "payment.reversed", "payment_id", id))}
      <//>
      ${payment.refunds.map((refund) => html`<${GivenBack} key=${refund.id} ...${{ refund, payment, order, history }} />`)}
    </div>`;
}

/** @param {{refund: Refund, payment: Payment, order: Order, history: OrderdEvent[]}} props */
function GivenBack({ refund, payment, order, history }) {
  const { id, kind, wallet_id, reason, reversed_at } = refund;
  const what = words(REFUND_KINDS[kind]);
  const name = html`${kind === "store_credit" ? html`<a href="#/wallets/${wallet_id}">${what}</a>` : what}${reason && `: ${reason}`}`;
  // A refund that went with its payment has no reversal event of its own.
  const reversal = eventOf(history, "payment.refund_reversed", "refund_id", id);
  return html`
    <div class="refund">
      <${Entry} name=${name} amount=${money(-refund.amount, refund.currency)} counts=${!reversed_at} struck=${reversed_at}
        actions=${html`<${ReverseRefund} ...${{ refund, payment, order }} />`}>
        <small class="muted">${byline(eventOf(history, "payment.refunded", "refund_id", id), refund.occurred_at)}</small>
        ${reversalNote(reversed_at, reversal)}
      <//>
    </div>`;
}

/** @param {{pending: PendingPayment, order: Order, history: OrderdEvent[]}} props */
function Awaited({ pending, order, history }) {
  return html`
    <div class="money">
      <${Entry} name=${html`${pending.provider} ${badge("Pending", "info")}`} amount=${money(pending.amount, pending.currency)}
        actions=${html`<${PendingButtons} pending=${pending} order=${order} />`}>
        <small class="muted">${pending.external_id} · ${byline(eventOf(history, "payment.pending", "pending_id", pending.id), pending.created_at)}</small>
        <small class="muted">It pays nothing yet. The order waits for it until ${time(pending.expires_at)}.</small>
      <//>
    </div>`;
}

/** @param {{order: Order, history: OrderdEvent[]}} props */
function Unrecorded({ order, history }) {
  if (!order.amount_unrecorded) return null;
  const claim = history.findLast(({ type, data }) => type === "order.transitioned" && effectOf(data.transition) === "settle");
  return html`
    <div class="money">
      <${Entry} name=${html`Paid outside orderd ${badge("Unrecorded", "warn")}`} amount=${money(order.amount_unrecorded, order.currency)}>
        ${claim && html`<small class="muted">Marked as paid by ${byline(claim, claim.at)}</small>`}
        <small class="muted">No payment shows this money, so it cannot be refunded here until it is recorded.</small>
      <//>
    </div>`;
}
