// How each type of event reads in a history.
/** @import { OrderdEvent } from "./orderd.js" */
import { money, words } from "./format.js";
import { MONEY_SENTENCES } from "./money-words.js";
import { PARCEL_SENTENCES } from "./parcel-words.js";

/** Members whose names are not what the console calls them. @type {Record<string, string>} */
const MEMBERS = { customer_id: "customer", due_at: "time limit" };

/** Members that follow from the others, and that nobody typed. */
const DERIVED = /^(total|amount_\w+|refund_due|attention|fulfillment)$/;

/** @param {{changed_fields: string[]}} data */
function changedMembers({ changed_fields }) {
  const names = changed_fields.filter((name) => !DERIVED.test(name)).map((name) => MEMBERS[name] ?? name.replaceAll("_", " "));
  return names.length ? `Changed ${new Intl.ListFormat("en-GB").format(names)}` : "Saved with no change";
}

/** A sentence for each type, from the event's data. @type {Record<string, (data: any) => string>} */
const SENTENCES = {
  "order.created": () => "Created",
  "order.updated": changedMembers,
  "order.transitioned": (data) => `${words(data.transition)}: ${words(data.from)} → ${words(data.to)}`,
  "order.noted": (data) => (data.text === null ? "Left a note, which was erased" : "Left a note"),
  "order.imported": (data) => `Imported as ${words(data.status).toLowerCase()}, with ${money(data.amount_paid, data.currency)} of ${money(data.total, data.currency)} paid`,
  "order.erased": () => "Erased the person’s details",

  ...MONEY_SENTENCES,
  ...PARCEL_SENTENCES,

  "article.created": () => "Created",
  "article.updated": changedMembers,
};

/** A customer's events have no data, and read as their type. @param {OrderdEvent} event */
export const sentence = ({ type, data }) => (data && SENTENCES[type]?.(data)) ?? words(type.replace(".", " "));
