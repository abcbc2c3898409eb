// Whose an order is, and its reference, times and metadata.
/** @import { Order } from "./api" */
import { askAbout } from "./ask-about.js";
import { Field } from "./forms.js";
import { changedNames } from "./order-form.js";
import { may } from "./session.js";
import { Card, Facts, href, html, time } from "./ui.js";

/** @param {{order: Order}} props */
export function Details({ order }) {
  const facts = {
    Customer: order.customer_id && html`<a href=${href("/orders", { search: `customer:${order.customer_id}` })}>${order.customer_id}</a>`,
    Reference: order.reference,
    Created: time(order.created_at),
    "Times out": order.due_at && time(order.due_at),
  };
  const edit = may("editDetails") && html`<button class="small" onClick=${() => editDetails(order)}>Edit details</button>`;
  return html`
    <${Card} title="Details" action=${edit}>
      <${Facts} facts=${facts} />
      ${Object.keys(order.metadata ?? {}).length > 0 && html`<pre class="quote">${JSON.stringify(order.metadata, null, 2)}</pre>`}
    <//>`;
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

/** A time as a datetime-local field holds it: to the minute, in the user's time zone. @param {string} at */
function localTime(at) {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON().slice(0, 16);
}

export const AddNote = () => null;
