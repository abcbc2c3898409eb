// How money and its events read.
import { money, words } from "./format.js";

export const REFUND_KINDS = { refund: "refund", store_credit: "store credit", chargeback: "chargeback" };

/** Names a payment. @param {{provider: string, external_id: string | null, wallet_id?: number | null}} payment */
export const sourceOf = ({ wallet_id, provider, external_id }) => (wallet_id ? `wallet #${wallet_id}` : `${provider} (${external_id})`);

/** What Stripe said against a payment. The server gives its amounts in minor units. @param {string} mismatch */
export const mismatchWords = (mismatch) =>
  mismatch.replace(/an amount of (\d+) in ([A-Z]{3})/g, (_, amount, currency) => money(Number(amount), currency));

/** @param {{amount: number, currency: string}} data */
const sum = ({ amount, currency }) => money(amount, currency);

/** @type {Record<string, string>} */
const PENDING_OUTCOMES = {
  paid: "has arrived",
  failed: "failed or was called off",
  expired: "did not come in time",
  removed: "is no longer expected",
  replaced: "was replaced by another amount",
};

/** @param {{kind?: string, amount: number, currency: string}} data the events that 0.1 stored have no kind */
function refunded(data) {
  if (data.kind === "store_credit") return `Gave ${sum(data)} as store credit`;
  if (data.kind === "chargeback") return `The customer’s bank took back ${sum(data)}`;
  return `Refunded ${sum(data)}`;
}

/** @type {Record<string, (data: any) => string>} */
export const MONEY_SENTENCES = {
  "payment.recorded": (data) => `Received ${sum(data)} by ${data.provider}`,
  "payment.refunded": refunded,
  "payment.pending": (data) => `${sum(data)} is on its way by ${data.provider}`,
  "payment.pending_ended": (data) => `The pending ${sum(data)} by ${data.provider} ${PENDING_OUTCOMES[data.outcome]}`,
  "payment.reversed": (data) =>
    `Reversed the payment of ${sum(data)} by ${data.provider}${data.refunded ? `, and its refunds of ${money(data.refunded, data.currency)}` : ""}`,
  "payment.refund_reversed": (/** @type {import("./api").Refund} */ data) => `Reversed the ${REFUND_KINDS[data.kind]} of ${sum(data)}`,
  "payment.disputed": (data) => `The customer disputed ${sum(data)}`,
  "payment.dispute_closed": (data) => `The shop ${data.status} the dispute over ${sum(data)}`,
  "order.flag_dismissed": (data) => `Dismissed “${words(data.flag)}”`,
};
