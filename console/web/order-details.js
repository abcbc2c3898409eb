// Whose an order is, how to reach them, and its reference, times, metadata and notes.
/** @import { Order } from "./api" */
import { askAbout } from "./ask-about.js";
import { editContact } from "./contact-form.js";
import { ContactFacts } from "./contact.js";
import { localTime } from "./days.js";
import { eraseGuest } from "./erase.js";
import { Field } from "./forms.js";
import { changedNames } from "./order-form.js";
import { may } from "./session.js";
import { Card, Facts, href, html, time } from "./ui.js";

/** @param {{order: Order}} props */
export function Details({ order }) {
  const facts = {
    Customer: customerOf(order),
    Reference: order.reference,
    Created: time(order.created_at),
    "Times out": order.due_at && time(order.due_at),
  };
  const editable = may("editDetails");
  return html`
    <${Card} title="Contact" action=${editable && html`<button class="small" onClick=${() => editContact(order)}>Edit contact</button>`}>
      <${ContactFacts} contact=${order.contact} />
    <//>
    <${Card} title="Details" action=${editable && html`<button class="small" onClick=${() => editDetails(order)}>Edit details</button>`}>
      <${Facts} facts=${facts} />
      ${Object.keys(order.metadata ?? {}).length > 0 && html`<pre class="quote">${JSON.stringify(order.metadata, null, 2)}</pre>`}
    <//>`;
}

/** A guest has no page, and so is erased from here. @param {Order} order */
function customerOf(order) {
  const id = order.customer_id;
  if (id) return may("seeAllOrders") ? html`<a href=${href("/customer", { id })}>${id}</a>` : id;
  return html`
    <div class="row spread">Guest ${may("administer") && html`<button class="small bad" onClick=${() => eraseGuest(order)}>Erase</button>`}</div>`;
}

/** What may change in any status. @param {Order} shown */
function editDetails(shown) {
  askAbout("order", shown, {
    title: `Edit the details of order #${shown.id}`,
    confirm: "Save details",
    body: (order) => html`
      <${Field} label="Reference" name="reference" defaultValue=${order.reference ?? ""} />
      ${order.due_at && html`<${Field} label="Times out" name="due_at" type="datetime-local" required defaultValue=${localTime(order.due_at)} />`}`,
    submit: async (fields, write, order) => {
      const moved = order.due_at && fields.due_at !== localTime(order.due_at);
      const changes = { ...changedNames(fields, order), ...(moved && { due_at: new Date(fields.due_at).toJSON() }) };
      if (Object.keys(changes).length) await write.patch(`/orders/${order.id}`, changes);
    },
  });
}

/** @param {{order: Order}} props */
export function AddNote({ order }) {
  return may("writeNotes") && html`<button class="small" onClick=${() => addNote(order)}>Add a note</button>`;
}

/** @param {Order} shown */
function addNote(shown) {
  askAbout("order", shown, {
    title: `Add a note to order #${shown.id}`,
    confirm: "Save note",
    body: () => html`
      <${Field} label="Note" hint="The customer does not see its text. It cannot be changed later."><textarea name="text" rows="4" required /><//>`,
    submit: ({ text }, write) => write.post(`/orders/${shown.id}/notes`, { text: text.trim() }),
  });
}
