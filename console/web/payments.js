// An order's payments and refunds, and the payments that found no order.
/** @import { Order, Payment, Refund } from "./api" */
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { money, parseMoney } from "./format.js";
import { AmountField, ask, Field } from "./forms.js";
import { api, may } from "./session.js";
import { List } from "./table.js";
import { Card, Empty, html, time } from "./ui.js";

/** @typedef {Payment & {refunds: Refund[]}} PaymentWithRefunds */

/** @param {Order} order @param {Options} options @returns {Promise<PaymentWithRefunds[]>} */
export async function loadPayments(order, options) {
  const payments = await Array.fromAsync(api.list("/payments", { order_id: order.id }, options));
  return Promise.all(payments.map(async (payment) => ({
    ...payment,
    refunds: payment.refunded ? await Array.fromAsync(api.list(`/payments/${payment.id}/refunds`, {}, options)) : [],
  })));
}

/** @param {{order: Order, payments: PaymentWithRefunds[]}} props */
export function Payments({ order, payments }) {
  const record = may("write") && html`<button class="small" onClick=${() => recordPayment(order)}>Record a payment</button>`;
  return html`
    <${Card} title="Payments" action=${record}>
      ${payments.length === 0 && html`<p class="muted">No money has arrived for this order.</p>`}
      ${payments.map((payment) => html`
        <div class="payment" key=${payment.id}>
          <div>
            <p>${payment.wallet_id ? html`<a href="#/wallets/${payment.wallet_id}">Wallet #${payment.wallet_id}</a>` : payment.provider}</p>
            <small class="muted">${payment.external_id && `${payment.external_id} · `}${time(payment.created_at)}</small>
          </div>
          <div class="row end">${refundButton(payment, order)}<strong class="number">${money(payment.amount, payment.currency)}</strong></div>
          ${payment.refunds.map((refund) => html`
            <div class="refund">
              <p>Refund${refund.reason && `: ${refund.reason}`}</p>
              <small class="muted">${time(refund.created_at)}</small>
            </div>
            <span class="number">${money(-refund.amount, payment.currency)}</span>`)}
        </div>`)}
    <//>`;
}

export function UnmatchedPayments() {
  /** @type {Column<Payment>[]} */
  const columns = [
    ["Payment", (payment) => payment.external_id],
    ["Provider", (payment) => payment.provider],
    ["Received", (payment) => time(payment.created_at)],
    ["Amount", (payment) => money(payment.amount, payment.currency), "number"],
    ["Refunded", (payment) => money(payment.refunded, payment.currency), "number"],
    ["Actions", (payment) => may("write") && html`<button class="small" onClick=${() => attach(payment)}>Attach to an order</button>`, "actions"],
  ];
  return html`
    <h2 class="subheading">Unmatched payments</h2>
    <${List} path="/payments" query=${{ unmatched: true }} columns=${columns} watch=${{ subjects: /^(payment|order):/ }}
      empty=${html`<${Empty} title="Every payment has its order" hint="Money that arrives for an unknown order waits here." />`} />`;
}

/** @param {Payment} payment @param {Order} order */
function refundButton(payment, order) {
  const { id, currency, provider, wallet_id } = payment;
  const left = payment.amount - payment.refunded;
  const owed = currency === order.currency && order.refund_due ? Math.min(order.refund_due, left) : left;
  const refund = () => ask({
    title: wallet_id ? "Refund to the wallet" : "Record a refund",
    confirm: wallet_id ? "Refund now" : "Record refund",
    body: html`
      ${!wallet_id && html`<p>This moves no money. Make the refund with ${provider} first, then record it here.</p>`}
      <${AmountField} currency=${currency} amount=${owed} />
      <${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`,
    submit: ({ amount, reason }, options) =>
      api.post(`/payments/${id}/refunds`, { amount: parseMoney(amount, currency), reason: reason || null }, options),
  });
  return may("giveMoney") && left > 0 && html`<button class="small" onClick=${refund}>Refund</button>`;
}

/** @param {Order} order */
function recordPayment({ id, currency, amount_due }) {
  ask({
    title: "Record a payment",
    confirm: "Record payment",
    body: html`
      <div class="columns">
        <${Field} label="Provider" name="provider" placeholder="bank" required />
        <${Field} label="The provider’s id for it" name="external_id" required />
      </div>
      <${AmountField} currency=${currency} amount=${amount_due} />`,
    submit: ({ provider, external_id, amount }, options) =>
      api.post(`/orders/${id}/payments`, { provider, external_id, currency, amount: parseMoney(amount, currency) }, options),
  });
}

/** Recording the same payment again, on an order, is what attaches it. @param {Payment} payment */
function attach({ provider, external_id, amount, currency }) {
  ask({
    title: `Attach ${money(amount, currency)} to an order`,
    confirm: "Attach payment",
    body: html`<${Field} label="Order id" name="order" type="number" min="1" required hint="A payment cannot be moved afterwards." />`,
    submit: async ({ order }, options) => {
      await api.post(`/orders/${Number(order)}/payments`, { provider, external_id, amount, currency }, options);
      location.hash = `#/orders/${Number(order)}`;
    },
  });
}
