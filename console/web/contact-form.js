// Changing an order's contact.
/** @import { Order } from "./api" */
import { askAbout } from "./ask-about.js";
import { ADDRESS_LABELS, ADDRESSES, PERSON_LABELS } from "./contact.js";
import { Field } from "./forms.js";
import { html } from "./ui.js";

/** @typedef {Record<string, any>} Members a contact, or one of its addresses */

/** @param {Order} shown */
export function editContact(shown) {
  askAbout("order", shown, {
    title: `Edit the contact of order #${shown.id}`,
    confirm: "Save contact",
    body: (order) => html`<${ContactFields} contact=${order.contact} shipped=${order.fulfillment !== "none"} />`,
    submit: async (fields, write, order) => {
      const contact = changedContact(fields, order.contact);
      if (Object.keys(contact).length) await write.patch(`/orders/${order.id}`, { contact });
    },
  });
}

/** @param {{contact: Members, shipped: boolean}} props */
function ContactFields({ contact, shipped }) {
  return html`
    ${shipped && html`<p class="notice warn">A parcel has left already. A new address does not redirect it.</p>`}
    <div class="columns">${fieldsOf("contact", PERSON_LABELS, contact)}</div>
    ${Object.entries(ADDRESSES).map(([member, title], n) => html`
      <details class="address-form" open=${n === 0}>
        <summary>${title}</summary>
        <fieldset aria-label=${title}>${fieldsOf(`contact/${member}`, ADDRESS_LABELS, contact[member])}</fieldset>
      </details>`)}`;
}

/** @param {string} path @param {Record<string, string>} labels @param {Members} [stored] */
function fieldsOf(path, labels, stored) {
  return Object.entries(labels).map(([member, label]) => html`
    <${Field} label=${label} name="${path}/${member}" defaultValue=${stored?.[member] ?? ""} hint=${member === "country" && "Two letters, such as DE or GB"} />`);
}

/** Only what was typed over. The server keeps the rest. @param {Record<string, string>} fields @param {Members} stored */
function changedContact(fields, stored) {
  const changed = (/** @type {string} */ path, /** @type {object} */ labels, /** @type {Members | undefined} */ old) => Object.fromEntries(
    Object.keys(labels)
      .filter((member) => fields[`${path}/${member}`].trim() !== (old?.[member] ?? "").trim())
      .map((member) => [member, fields[`${path}/${member}`].trim() || null]));

  /** @type {Members} */
  const contact = changed("contact", PERSON_LABELS, stored);
  for (const member of Object.keys(ADDRESSES)) {
    const address = changed(`contact/${member}`, ADDRESS_LABELS, stored[member]);
    if (Object.keys(address).length) contact[member] = address;
  }
  return contact;
}
