// The values that a change of an order replaced, each beside its new one.
/** @import { Line } from "./api" */
import { ADDRESS_LABELS, ADDRESSES, PERSON_LABELS } from "./contact.js";
import { dateTime, money } from "./format.js";
import { html } from "./ui.js";

/** @param {Line} line @param {string} currency */
function lineText({ quantity, name, sku, unit_price, discount, tax, tax_rate }, currency) {
  return [
    `${quantity} × ${name}${sku ? ` (${sku})` : ""} at ${money(unit_price, currency)}`,
    discount && `${money(discount, currency)} off`,
    tax && `${money(tax, currency)} tax`,
    tax_rate && `rate ${tax_rate}%`,
  ].filter(Boolean).join(", ");
}

/** Some members of an order as texts, by their labels. @param {Record<string, any>} members @param {string} currency */
function labelled({ customer_id, reference, due_at, total, contact, metadata, lines }, currency) {
  /** @type {Record<string, string | null | undefined>} */
  const texts = { Customer: customer_id, Reference: reference, "Time limit": due_at && dateTime(due_at) };
  for (const [member, label] of Object.entries(PERSON_LABELS)) texts[label] = contact?.[member];
  for (const [address, title] of Object.entries(ADDRESSES)) {
    for (const [member, label] of Object.entries(ADDRESS_LABELS)) texts[`${title}, ${label.toLowerCase()}`] = contact?.[address]?.[member];
  }
  for (const line of lines ?? []) texts[`Line ${line.id}`] = lineText(line, currency);
  for (const [key, value] of Object.entries(metadata ?? {})) texts[`Metadata, ${key}`] = JSON.stringify(value);
  if (total !== undefined) texts.Total = money(total, currency);
  return texts;
}

/** @param {{before: object, after: object, currency: string}} props */
export function OldAndNew({ before, after, currency }) {
  const [old, now] = [labelled(before, currency), labelled(after, currency)];
  const changed = Object.keys({ ...old, ...now }).filter((label) => (old[label] ?? "") !== (now[label] ?? ""));
  return changed.length > 0 && html`
    <dl class="quote old-and-new">
      ${changed.map((label) => html`
        <dt class="muted">${label}</dt>
        <dd>${old[label] ? html`<del>${old[label]}</del>` : html`<i>none</i>`} → ${now[label] ? html`<ins>${now[label]}</ins>` : html`<i>none</i>`}</dd>`)}
    </dl>`;
}
