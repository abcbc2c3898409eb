// Giving back part of a payment.
/** @import { Order, Payment } from "./api" */
import { askAbout } from "./ask-about.js";
import { openDialog } from "./dialog.js";
import { money, parseMoney } from "./format.js";
import { Field } from "./forms.js";
import { useLive } from "./live.js";
import { AmountField } from "./money-fields.js";
import { api, may, me } from "./session.js";
import { Facts, html } from "./ui.js";

/** @param {{payment: Payment, order: Order}} props */
export function RefundButton({ payment, order }) {
  if (!may("giveMoney") || payment.refunded >= payment.amount) return null;
  const atStripe = payment.provider === "stripe" && me.stripe_route;
  return html`<button class="small" onClick=${() => (atStripe ? explainStripe(payment) : refund(payment, order))}>Refund</button>`;
}

/** @param {Payment} payment @param {Order} shown */
function refund(payment, shown) {
  const { id, currency, wallet_id } = payment;
  askAbout("order", shown, {
    title: wallet_id ? `Refund order #${shown.id} to the wallet` : `Record a refund for order #${shown.id}`,
    confirm: wallet_id ? "Refund now" : "Record refund",
    body: (order) => html`<${RefundFields} shown=${payment} order=${order} />`,
    submit: ({ amount, reason }, write) => write.post(`/payments/${id}/refunds`, { amount: parseMoney(amount, currency), reason: reason || null }),
  });
}

/** Offers only what the shop owes, so that a hasty Enter gives nothing away. @param {{shown: Payment, order: Order}} props */
function RefundFields({ shown, order }) {
  const { data: payment = shown } = useLive((options) => api.get(`/payments/${shown.id}`, {}, options), [shown.id, order.version]);
  const { currency } = payment;
  const left = payment.amount - payment.refunded;
  const owed = currency === order.currency ? Math.min(order.refund_due, left) : left;
  return html`
    ${!payment.wallet_id && html`<p>This moves no money. Make the refund with ${payment.provider} first, then record it here.</p>`}
    <${Facts} facts=${{ "Owed to the customer": money(owed, currency), "Left of this payment": money(left, currency) }} />
    <${AmountField} currency=${currency} amount=${owed || undefined} />
    <${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`;
}

/** @param {Payment} payment */
function explainStripe({ external_id }) {
  openDialog("Refund this payment at Stripe", ({ close }) => html`
    <div class="stack">
      <p>Find <strong>${external_id}</strong> in Stripe’s dashboard and refund it there. Stripe then tells orderd, and the refund appears here.</p>
      <div class="row end"><button class="primary" onClick=${close}>Done</button></div>
    </div>`);
}
