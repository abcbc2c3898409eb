// What is done in Stripe's dashboard, and not here.
/** @import { Payment } from "./api" */
import { me } from "./session.js";
import { html } from "./ui.js";

/** Whether Stripe itself tells orderd what becomes of this money. @param {{provider: string}} payment */
export const stripeReports = ({ provider }) => me.stripe_route && provider.trim().toLowerCase() === "stripe";

/** @param {{payment: Payment, kind?: string}} props */
export function StripeLink({ payment, kind = "small" }) {
  const address = `https://dashboard.stripe.com/payments/${encodeURIComponent(payment.external_id ?? "")}`;
  return html`<a class="button ${kind}" href=${address} target="_blank" rel="noreferrer">Open in Stripe</a>`;
}
