// The search and the filters of the list of orders. They live in the address, so a view can be bookmarked and Back returns to it.
import { dayAfter, TIME_ZONE } from "./days.js";
import { words } from "./format.js";
import { Field } from "./forms.js";
import { FLAGS } from "./order-flags.js";
import { may, workflow } from "./session.js";
import { href, html } from "./ui.js";

/** @typedef {{search?: string, status?: string, fulfillment?: string, flag?: string, from?: string, to?: string}} View */

const FULFILLMENTS = [["none", "Nothing shipped"], ["partial", "Partly shipped"], ["complete", "All shipped"]];

const FLAG_CHOICES = [["true", "Any flag"], ["false", "No flag"], ...FLAGS.map((flag) => [flag, words(flag)])];

/** What to ask the server for. A person's period includes its last day. @param {View} view */
export function filtersOf({ search, status, fulfillment, flag, from, to }) {
  return { q: search?.trim(), status, fulfillment, attention: flag, from, until: to && dayAfter(to), time_zone: TIME_ZONE };
}

/** @param {Event & {currentTarget: HTMLFormElement}} event */
function apply(event) {
  event.preventDefault();
  const fields = new FormData(event.currentTarget);
  location.hash = href("/orders", { .../** @type {View} */ (Object.fromEntries(fields)), status: fields.getAll("status").join() });
}

/** @param {{view: View}} props */
export function Filters({ view }) {
  const ticked = view.status?.split(",").filter(Boolean) ?? [];
  // The address may name a status that the workflow has dropped, and no filter may be hidden.
  const statuses = new Set([...workflow.states.map(({ name }) => name), ...ticked]);
  const staff = may("seeAllOrders");
  return html`
    <form class="order-filters" role="search" onChange=${apply} onSubmit=${apply} onSearch=${apply}>
      ${staff && html`
        <${Field} label="Search" name="search" type="search" value=${view.search ?? ""}
          placeholder="Name, e-mail, phone, number, reference, postal code, tracking or payment" />`}
      <${Choice} label="Shipping" name="fulfillment" value=${view.fulfillment} choices=${FULFILLMENTS} />
      ${staff && html`<${Choice} label="Attention" name="flag" value=${view.flag} choices=${FLAG_CHOICES} />`}
      <${Field} label="From" name="from" type="date" max="9999-12-30" value=${view.from ?? ""} />
      <${Field} label="To" name="to" type="date" max="9999-12-30" value=${view.to ?? ""} />
      <div class="chips" role="group" aria-label="Status">
        ${[...statuses].map((name) => html`
          <label class="check"><input type="checkbox" name="status" value=${name} checked=${ticked.includes(name)} />${words(name)}</label>`)}
      </div>
      <button hidden>Search</button>
    </form>`;
}

/** @param {{label: string, name: string, value?: string, choices: string[][]}} props */
function Choice({ label, name, value = "", choices }) {
  return html`
    <${Field} label=${label}>
      <select name=${name} value=${value}>
        <option value="">All orders</option>
        ${choices.map(([choice, text]) => html`<option value=${choice}>${text}</option>`)}
      </select>
    <//>`;
}
