// Entering money by hand: what has arrived, and what is on its way.
/** @import { Order, PendingPayment } from "./api" */
import { askAbout } from "./ask-about.js";
import { money, parseMoney } from "./format.js";
import { Field } from "./forms.js";
import { AmountField } from "./money-fields.js";
import { sourceOf } from "./money-words.js";
import { may } from "./session.js";
import { stripeReports } from "./stripe.js";
import { html } from "./ui.js";

/** What the shop has of an order's money. @param {Order} order */
export const heldOf = (order) => order.amount_paid - order.amount_refunded;

/** What an order costs, less what was cancelled or returned. @param {Order} order */
export const netOf = (order) => order.total - order.amount_cancelled - order.amount_returned;

/** The money that an order still lacks a record of. @param {Order} order */
function missingOf(order) {
  const short = order.attention?.includes("underpaid") ? netOf(order) - heldOf(order) : 0;
  return order.amount_due || order.amount_unrecorded || Math.max(0, short);
}

/** @param {{order: Order}} props */
export function RecordPayment({ order }) {
  return may("write") && html`<button class="small" onClick=${() => recordPayment(order)}>Record a payment</button>`;
}

/** @param {{order: Order}} props */
export function NotePending({ order }) {
  return may("write") && order.amount_due > 0 && html`<button class="small" onClick=${() => notePending(order)}>Note a pending payment</button>`;
}

/** @param {{pending: PendingPayment, order: Order}} props */
export function PendingButtons({ pending, order }) {
  return may("write") && html`
    ${!stripeReports(pending) && html`<button class="small" onClick=${() => recordPayment(order, pending)}>It has arrived</button>`}
    <button class="small" onClick=${() => endPending(pending, order)}>It will not come</button>`;
}

/** @param {{pending?: PendingPayment}} props the provider and id of a pending payment are fixed, because they are what ends it */
function SourceFields({ pending }) {
  const fixed = Boolean(pending);
  return html`
    <div class="columns">
      <${Field} label="Provider" name="provider" placeholder="bank" required defaultValue=${pending?.provider} readonly=${fixed} />
      <${Field} label="The provider’s id for it" name="external_id" required defaultValue=${pending?.external_id} readonly=${fixed} />
    </div>`;
}

/** @param {Order} shown @param {PendingPayment} [pending] */
function recordPayment(shown, pending) {
  const { currency } = pending ?? shown;
  askAbout("order", shown, {
    title: `Record a payment for order #${shown.id}`,
    confirm: "Record payment",
    body: (order) => html`
      <${SourceFields} pending=${pending} />
      <${AmountField} currency=${currency} amount=${pending?.amount ?? (missingOf(order) || undefined)} />`,
    submit: ({ provider, external_id, amount }, write) => write.create(
      `/orders/${shown.id}/payments`,
      { provider, external_id, currency, amount: parseMoney(amount, currency) },
      `This order already has the payment ${external_id}, so nothing was added. A second payment needs its own id.`,
    ),
  });
}

/** @param {Order} shown */
function notePending(shown) {
  const { id, currency } = shown;
  askAbout("order", shown, {
    title: `Note a pending payment for order #${id}`,
    confirm: "Note payment",
    body: (order) => html`
      <p>This is money that is authorised or on its way. It pays nothing yet, but the order does not expire while it waits.</p>
      <${SourceFields} />
      <div class="columns">
        <${AmountField} currency=${currency} amount=${Math.max(0, order.amount_due - order.amount_pending) || undefined} />
        <${Field} label="Wait until" name="expires_at" type="date" max="9999-12-30" hint="Optional. Without a day, it waits for 21 days." />
      </div>`,
    submit: ({ provider, external_id, amount, expires_at }, write) => write.create(
      `/orders/${id}/pending-payments`,
      { provider, external_id, currency, amount: parseMoney(amount, currency), expires_at: expires_at ? new Date(`${expires_at}T23:59`) : undefined },
      `This order already knows of the payment ${external_id}, so nothing was added.`,
    ),
  });
}

/** @param {PendingPayment} pending @param {Order} order */
function endPending(pending, order) {
  askAbout("order", order, {
    title: `Stop waiting for ${money(pending.amount, pending.currency)}`,
    confirm: "Stop waiting",
    body: () => html`
      <p>The order stops waiting for <strong>${sourceOf(pending)}</strong>. If its time limit has passed, it may expire at once.</p>
      <p>Nothing is cancelled with ${pending.provider}. If the money comes after all, it can still be recorded.</p>`,
    submit: (_, write) => write.delete(`/orders/${order.id}/pending-payments/${pending.id}`),
  });
}
