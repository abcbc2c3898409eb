// Erasing a customer, or the guest of one order.
/** @import { Order } from "./api" */
import { announce } from "./announce.js";
import { ask, Field } from "./forms.js";
import { href, html } from "./ui.js";

/** Typed, so that no slip of the hand erases anybody. */
const CONFIRMATION = "erase";

/** Whether this id is what an erasure left in place of a customer's. @param {string} id */
export const isAlias = (id) => /^erased:\d+$/.test(id);

/** @param {string} id */
export function eraseCustomer(id) {
  const scope = "This covers all their orders and wallets, and signs them out.";
  askToErase(`Erase the customer ${id}?`, scope, { customer_id: id }, (alias) => location.replace(href("/customer", { id: alias })));
}

/** @param {Order} order */
export function eraseGuest({ id }) {
  askToErase(`Erase the guest of order #${id}?`, "This covers only this order. Search for the person’s other orders first.", { order_id: id });
}

/** @param {string} title @param {string} scope @param {object} whom @param {(alias: string) => void} [then] */
function askToErase(title, scope, whom, then) {
  ask({
    title,
    confirm: "Erase for good",
    kind: "primary bad",
    body: html`
      <p>${scope} <strong>It cannot be undone.</strong></p>
      <div class="columns erasure">
        <div>
          <h3>What goes</h3>
          <ul>
            <li>Names, e-mail addresses, phone numbers and addresses</li>
            <li>Notes, reasons, memos and metadata</li>
            <li>Tracking numbers</li>
            <li>The customer’s id</li>
          </ul>
        </div>
        <div>
          <h3>What stays</h3>
          <ul>
            <li>Amounts, statuses, dates and countries</li>
            <li>Items, references and the ids of payments</li>
            <li>Older backups and exports, and what webhooks have sent</li>
          </ul>
        </div>
      </div>
      <${Field} label="Type “${CONFIRMATION}” to confirm" name="confirmation" autocapitalize="none" required />`,
    submit: async ({ confirmation }, write) => {
      if (confirmation.trim().toLowerCase() !== CONFIRMATION) throw new Error(`Nothing was erased. Type “${CONFIRMATION}” to confirm.`);
      const { alias } = await write.post("/erasures", whom);
      then?.(alias);
      announce("The person has been erased. The amounts stay in the books.");
    },
  });
}
