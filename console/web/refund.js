// Giving money back: the way it came, or as store credit.
/** @import { Order, Payment } from "./api" */
import { announce } from "./announce.js";
import { askAbout } from "./ask-about.js";
import { openDialog } from "./dialog.js";
import { isAlias } from "./erase.js";
import { money, parseMoney } from "./format.js";
import { Field } from "./forms.js";
import { useLive } from "./live.js";
import { AmountField } from "./money-fields.js";
import { sourceOf } from "./money-words.js";
import { api, may } from "./session.js";
import { StripeLink, stripeReports } from "./stripe.js";
import { Facts, html, Pending } from "./ui.js";

/** @param {Payment} payment */
export const leftOf = ({ amount, refunded, reversed_at }) => (reversed_at ? 0 : Math.max(0, amount - refunded));

/** During a dispute the bank may take the money back too. @param {Payment} payment */
const isRefundable = (payment) => leftOf(payment) > 0 && payment.dispute !== "open";

/** Nobody can reach the wallet of an erased customer. @param {Order} order */
const canSpendCredit = ({ customer_id }) => customer_id && !isAlias(customer_id);

/**
 * Offers to give back what an order owes, if it owes something and this user may. It never fails, so it can follow a write.
 * @param {number} orderId
 */
export async function offerRefund(orderId) {
  if (!may("giveMoney")) return;
  try {
    /** @type {Order} */
    const order = await api.get(`/orders/${orderId}`);
    if (order.refund_due > 0) choosePayment(order, await Array.fromAsync(api.list("/payments", { order_id: orderId })));
  } catch {
    announce(`Order #${orderId} could not be read. Look whether it owes the customer a refund.`);
  }
}

/** The ways to give back what an order owes. @param {{order: Order, payments: Payment[]}} props */
export function RefundOwed({ order, payments }) {
  const holding = holdingMoneyOf(order, payments);
  if (holding.length === 1) return html`<${RefundButtons} payment=${holding[0]} order=${order} />`;
  return may("giveMoney") && holding.some(isRefundable) && html`<button class="small" onClick=${() => choosePayment(order, payments)}>Refund</button>`;
}

/** @param {Order} order @param {Payment[]} payments */
const holdingMoneyOf = (order, payments) => payments.filter((payment) => payment.currency === order.currency && leftOf(payment) > 0);

/** @param {Order} order @param {Payment[]} payments */
function choosePayment(order, payments) {
  openDialog(`Order #${order.id} owes the customer ${money(order.refund_due, order.currency)}`, ({ close }) => html`
    <div class="stack">
      ${holdingMoneyOf(order, payments).map((payment) => html`
        <div class="payment">
          <div>
            <p><strong>${money(leftOf(payment), payment.currency)}</strong> is left of ${sourceOf(payment)}</p>
            ${payment.dispute === "open" && html`<small class="muted">It is disputed. Wait until the dispute is closed.</small>`}
          </div>
          <div class="row end"><${RefundButtons} payment=${payment} order=${order} before=${close} /></div>
        </div>`)}
      <small class="muted">Until it is given back, the order stays in Needs attention.</small>
      <div class="row end"><button onClick=${close}>Later</button></div>
    </div>`);
}

/** @param {{payment: Payment, order: Order, before?: () => void}} props `before` runs before a dialog opens */
export function RefundButtons({ payment, order, before }) {
  if (!may("giveMoney") || !isRefundable(payment)) return null;
  const opening = (/** @type {(payment: Payment, order: Order) => void} */ dialog) => () => {
    before?.();
    dialog(payment, order);
  };
  return html`
    <button class="small" onClick=${opening(stripeReports(payment) ? explainStripe : refund)}>Refund</button>
    ${canSpendCredit(order) && !payment.wallet_id && html`<button class="small" onClick=${opening(giveCredit)}>Give store credit</button>`}`;
}

/** @param {Payment} payment @param {Order} shown */
function refund(payment, shown) {
  const { id, currency, wallet_id, provider } = payment;
  askAbout("order", shown, {
    title: wallet_id ? `Refund order #${shown.id} to the wallet` : `Record a refund for order #${shown.id}`,
    confirm: wallet_id ? "Refund now" : "Record refund",
    body: (order) => html`
      ${!wallet_id && html`<p>This moves no money. Make the refund with ${provider} first, then record it here.</p>`}
      <${RefundFields} shown=${payment} order=${order} />
      ${!wallet_id && html`<label class="check"><input type="checkbox" name="kind" value="chargeback" />It was a chargeback: the customer’s bank took it back</label>`}`,
    submit: ({ amount, reason, kind }, write) =>
      write.post(`/payments/${id}/refunds`, { amount: parseMoney(amount, currency), reason: reason || null, kind }),
  });
}

/** @param {Payment} payment @param {Order} shown */
function giveCredit(payment, shown) {
  const { id, currency, provider } = payment;
  askAbout("order", shown, {
    title: `Give store credit for order #${shown.id}`,
    confirm: "Give credit now",
    body: (order) => html`
      <p>The money goes into the wallet of <strong>${order.customer_id}</strong> at once. Do not refund it with ${provider} as well.</p>
      <${RefundFields} shown=${payment} order=${order} />`,
    refusal: (order) => !canSpendCredit(order) && "The order has no customer now, so there is no wallet to credit.",
    submit: async ({ amount, reason }, write, { customer_id }) => {
      const credit = { kind: "store_credit", amount: parseMoney(amount, currency), reason: reason || null };
      // This finds the wallet if there is one, so it needs no idempotency key.
      const wallet = await api.post("/wallets", { customer_id, currency });
      await write.post(`/payments/${id}/refunds`, { ...credit, wallet_id: wallet.id });
    },
  });
}

/** What an order owes in a payment's currency. Money in another currency is owed back whole. @param {Payment} payment @param {Order} order */
const owedIn = (payment, order) => (payment.currency === order.currency ? order.refund_due : leftOf(payment));

/** Offers only what the shop owes, so that a hasty Enter gives nothing away. @param {{shown: Payment, order: Order}} props */
function RefundFields({ shown, order }) {
  const { data: payment = shown } = useLive((options) => api.get(`/payments/${shown.id}`, {}, options), [shown.id, order.version]);
  return html`
    <${Owed} payment=${payment} order=${order} />
    <${AmountField} currency=${payment.currency} amount=${Math.min(owedIn(payment, order), leftOf(payment)) || undefined} />
    <${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`;
}

/** @param {Payment} payment @param {Order} order */
function explainStripe(payment, order) {
  openDialog("Refund this payment at Stripe", ({ close }) => html`
    <div class="stack">
      <p>Open <strong>${payment.external_id}</strong> in Stripe’s dashboard and refund it there. Stripe then tells orderd, and the refund appears here.</p>
      <${OwedNow} paymentId=${payment.id} orderId=${order.id} />
      <div class="row end"><button onClick=${close}>Done</button><${StripeLink} payment=${payment} kind="primary" /></div>
    </div>`);
}

/** Nothing here can refuse a second refund at Stripe, so the amount follows the order. @param {{paymentId: number, orderId: number}} props */
function OwedNow({ paymentId, orderId }) {
  const { data, error } = useLive(
    (options) => Promise.all([api.get(`/payments/${paymentId}`, {}, options), api.get(`/orders/${orderId}`, {}, options)]),
    [paymentId],
    { subjects: new RegExp(`^order:${orderId}$`) },
  );
  return data ? html`<${Owed} payment=${data[0]} order=${data[1]} />` : html`<${Pending} error=${error} />`;
}

/** @param {{payment: Payment, order: Order}} props */
function Owed({ payment, order }) {
  const { currency } = payment;
  const owed = owedIn(payment, order);
  return html`<${Facts} facts=${{ "Owed to the customer": money(owed, currency), "Left of this payment": money(leftOf(payment), currency) }} />`;
}
