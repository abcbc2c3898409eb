// The payments that found no order, and attaching one.
/** @import { Order, Payment } from "./api" */
/** @import { Column } from "./table.js" */
import { askAbout } from "./ask-about.js";
import { ReversePayment } from "./corrections.js";
import { money } from "./format.js";
import { ask, Field } from "./forms.js";
import { sourceOf } from "./money-words.js";
import { FlagNotice } from "./order-flags.js";
import { Problem } from "./orderd.js";
import { api, may } from "./session.js";
import { statusBadge } from "./status.js";
import { StripeLink } from "./stripe.js";
import { List } from "./table.js";
import { Facts, html, time } from "./ui.js";

/** @type {Column<Payment>[]} */
const COLUMNS = [
  ["Payment", (payment) => html`<strong>${money(payment.amount, payment.currency)}</strong><small class="muted">${time(payment.occurred_at)}</small>`],
  ["What happened", (payment) => html`<${Unmatched} payment=${payment} />`],
];

/** Shows nothing while every payment has its order. */
export function UnmatchedPayments() {
  return html`<${List} path="/payments" query=${{ unmatched: true }} columns=${COLUMNS} watch=${{ subjects: /^(payment|order):/ }} empty=${null} />`;
}

/** @param {{payment: Payment}} props */
function Unmatched({ payment }) {
  const { claimed_order, refunded, currency, dispute } = payment;
  const text = [
    `${money(payment.amount, currency)} came by ${sourceOf(payment)}, and belongs to no order.`,
    claimed_order && `It named the order “${claimed_order}”, which is no order’s payment key.`,
    refunded > 0 && `${money(refunded, currency)} of it has gone back.`,
    dispute === "open" && "The customer disputes it.",
    "Attach it to its order, or refund it at Stripe.",
  ];
  return html`
    <${FlagNotice} title="Unmatched payment" text=${text}>
      ${may("write") && html`<button class="small" onClick=${() => chooseOrder(payment)}>Attach to an order</button>`}
      <${StripeLink} payment=${payment} />
      <${ReversePayment} payment=${payment} />
    <//>`;
}

/** @param {Payment} payment */
function chooseOrder(payment) {
  ask({
    title: `Attach ${money(payment.amount, payment.currency)} to an order`,
    confirm: "Show the order",
    body: html`<${Field} label="Order number" name="number" inputmode="numeric" pattern="\\s*#?\\d+\\s*" required hint="You see the order before anything is attached." />`,
    submit: async ({ number }) => {
      const id = number.replace(/\D/g, "");
      const order = await api.get(`/orders/${id}`).catch((error) => {
        throw error instanceof Problem && error.status === 404 ? new Error(`There is no order #${id}.`) : error;
      });
      attach(payment, order);
    },
  });
}

/** Recording the same payment again, on an order, is what attaches it. @param {Payment} payment @param {Order} shown */
function attach({ id, provider, external_id, amount, currency }, shown) {
  askAbout("order", shown, {
    title: `Attach ${money(amount, currency)} to order #${shown.id}?`,
    confirm: "Attach payment",
    body: (order) => html`
      <${Facts} facts=${{
        Status: statusBadge(order.status),
        Customer: order.customer_id,
        Reference: order.reference,
        Created: time(order.created_at),
        Total: money(order.total, order.currency),
        "Still to pay": money(order.amount_due, order.currency),
      }} />
      ${(currency !== order.currency || amount !== order.amount_due) && html`<p class="notice warn">The payment is not what this order still has to pay.</p>`}
      <p>If it pays the order in full, the order counts as paid at once.</p>`,
    submit: async (_, write) => {
      // A reversed payment would be recorded as a new one, and its reversal does not change this order's version.
      if ((await api.get(`/payments/${id}`)).reversed_at) throw new Error("Somebody has reversed this payment, so it was not attached.");
      await write.post(`/orders/${shown.id}/payments`, { provider, external_id, amount, currency });
      location.hash = `#/orders/${shown.id}`;
    },
  });
}
