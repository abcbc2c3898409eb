// How the events of money read in a history.
import { money } from "./format.js";

/** @type {Record<string, (data: any) => string>} */
export const MONEY_SENTENCES = {
  "payment.recorded": (data) => `Received ${money(data.amount, data.currency)} by ${data.provider}`,
  "payment.refunded": (data) => `Refunded ${money(data.amount, data.currency)}`,
};
