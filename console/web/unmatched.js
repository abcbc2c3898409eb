// The payments that found no order, and attaching one.
/** @import { Order, Payment } from "./api" */
/** @import { Column } from "./table.js" */
import { askAbout } from "./ask-about.js";
import { money } from "./format.js";
import { ask, Field } from "./forms.js";
import { Problem } from "./orderd.js";
import { api, may } from "./session.js";
import { statusBadge } from "./status.js";
import { List } from "./table.js";
import { Empty, Facts, html, time } from "./ui.js";

export function UnmatchedPayments() {
  /** @type {Column<Payment>[]} */
  const columns = [
    ["Payment", (payment) => payment.external_id],
    ["Provider", (payment) => payment.provider, "whole"],
    ["Received", (payment) => time(payment.created_at)],
    ["Amount", (payment) => money(payment.amount, payment.currency), "number"],
    ["Refunded", (payment) => money(payment.refunded, payment.currency), "number"],
    ["Actions", (payment) => may("write") && html`<button class="small" onClick=${() => chooseOrder(payment)}>Attach to an order</button>`, "actions"],
  ];
  return html`
    <h2 class="subheading">Unmatched payments</h2>
    <${List} path="/payments" query=${{ unmatched: true }} columns=${columns} watch=${{ subjects: /^(payment|order):/ }}
      empty=${html`<${Empty} title="Every payment has its order" hint="Money that arrives for an unknown order waits here." />`} />`;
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
function attach({ provider, external_id, amount, currency }, shown) {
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
      <p>A payment cannot be moved afterwards.</p>`,
    submit: async (_, write) => {
      await write.post(`/orders/${shown.id}/payments`, { provider, external_id, amount, currency });
      location.hash = `#/orders/${shown.id}`;
    },
  });
}
