// A person's name, e-mail address, phone and addresses, as people read them.
/** @import { Address, Contact } from "./api" */
import { Facts, html } from "./ui.js";

// What each member is called, in the order of a form.
export const PERSON_LABELS = { name: "Name", email: "E-mail", phone: "Phone" };
export const ADDRESSES = { shipping_address: "Shipping address", billing_address: "Billing address" };
export const ADDRESS_LABELS = {
  name: "Name", company: "Company", line1: "Street", line2: "Second line", postal_code: "Postal code", city: "City",
  region: "Region", country: "Country", phone: "Phone",
};

const COUNTRIES = new Intl.DisplayNames(undefined, { type: "region" });

/** @param {Contact} contact */
export const nameIn = (contact) => contact.name ?? contact.shipping_address?.name ?? contact.billing_address?.name;

/** @param {Address} [address] */
export function addressText({ name, company, line1, line2, postal_code, city, region, country, phone } = {}) {
  const town = [postal_code, city].filter(Boolean).join(" ");
  return [name, company, line1, line2, town, region, country && COUNTRIES.of(country), phone].filter(Boolean).join("\n");
}

/** @param {{contact: Contact}} props */
export function ContactFacts({ contact }) {
  const [shipping, billing] = [addressText(contact.shipping_address), addressText(contact.billing_address)];
  const facts = {
    Name: contact.name,
    "E-mail": contact.email,
    Phone: contact.phone,
    "Ship to": shipping,
    "Bill to": billing && billing === shipping ? "The same address" : billing,
  };
  if (!Object.values(facts).some(Boolean)) return html`<p class="muted">No name or address is stored.</p>`;
  return html`<${Facts} kind="contact" facts=${facts} />`;
}
