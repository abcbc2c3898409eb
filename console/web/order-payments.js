// An order's payments and their refunds.
/** @import { Order, Payment, Refund } from "./api" */
/** @import { Options } from "./orderd.js" */
import { askAbout } from "./ask-about.js";
import { money, parseMoney } from "./format.js";
import { Field } from "./forms.js";
import { AmountField } from "./money-fields.js";
import { RefundButtons } from "./refund.js";
import { api, may } from "./session.js";
import { Card, html, time } from "./ui.js";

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
          <div class="row end"><${RefundButtons} payment=${payment} order=${order} /><strong class="number">${money(payment.amount, payment.currency)}</strong></div>
          ${payment.refunds.map((refund) => html`
            <div class="refund">
              <p>Refund${refund.reason && `: ${refund.reason}`}</p>
              <small class="muted">${time(refund.occurred_at)}</small>
            </div>
            <span class="number">${money(-refund.amount, payment.currency)}</span>`)}
        </div>`)}
    <//>`;
}

/** @param {Order} shown */
function recordPayment(shown) {
  const { id, currency } = shown;
  askAbout("order", shown, {
    title: `Record a payment for order #${id}`,
    confirm: "Record payment",
    body: (order) => html`
      <div class="columns">
        <${Field} label="Provider" name="provider" placeholder="bank" required />
        <${Field} label="The provider’s id for it" name="external_id" required />
      </div>
      <${AmountField} currency=${currency} amount=${order.amount_due || undefined} />`,
    submit: ({ provider, external_id, amount }, write) => write.create(
      `/orders/${id}/payments`,
      { provider, external_id, currency, amount: parseMoney(amount, currency) },
      `This order already has the payment ${external_id}, so nothing was added. A second payment needs its own id.`,
    ),
  });
}
