// One customer: how to reach them, their wallets and their orders.
/** @import { Order, Wallet } from "./api" */
import { ContactFacts, nameIn } from "./contact.js";
import { eraseCustomer, isAlias } from "./erase.js";
import { money } from "./format.js";
import { useLive } from "./live.js";
import { ORDER_COLUMNS, WATCH_ORDERS } from "./orders.js";
import { api, may } from "./session.js";
import { SheetButton } from "./spreadsheet.js";
import { List } from "./table.js";
import { Card, Empty, Failure, Heading, html, Pending } from "./ui.js";

const BACK = ["Orders", "#/orders"];

/** How many of the newest orders are searched for a contact: a cart often has none yet. */
const RECENT = 10;

/** @param {{query: {id?: string}}} props */
export function CustomerPage({ query: { id } }) {
  // An empty filter would list everybody's orders.
  if (!id?.trim()) return html`<${Heading} title="Customer" back=${BACK} /><${Empty} title="No customer is chosen" hint="Open a customer from one of their orders." />`;
  return html`<${Customer} id=${id} />`;
}

/** @param {{id: string}} props */
function Customer({ id }) {
  const theirs = { customer_id: id };
  const { data, error } = useLive(async (options) => {
    /** @type {[{data: Order[]}, {data: Wallet[]} | null]} */
    const [orders, wallets] = await Promise.all([
      api.get("/orders", { ...theirs, limit: RECENT }, options),
      may("readWallets") ? api.get("/wallets", theirs, options) : null,
    ]);
    return { orders: orders.data, wallets: wallets?.data };
  }, [id], { subjects: /^(order|transfer):/ });
  if (!data) return html`<${Heading} title=${id} back=${BACK} /><${Pending} error=${error} />`;

  const { orders, wallets } = data;
  const source = orders.find(({ contact }) => Object.keys(contact).length > 0);
  const name = source && nameIn(source.contact);
  return html`
    <${Heading} title=${name ?? id} about=${name ? `Customer ${id}` : "Customer"} back=${BACK}>
      ${orders.length > 0 && html`<${SheetButton} path="/orders" query=${theirs} name="orders">Export spreadsheet<//>`}
      ${may("administer") && !isAlias(id) && html`<button class="bad" onClick=${() => eraseCustomer(id)}>Erase</button>`}
    <//>
    <${Failure} error=${error} />
    ${isAlias(id) && html`<p class="notice">This customer was erased. Their orders and wallets stay in the books, without the person.</p>`}
    <div class="columns">
      <${Card} title="Contact" action=${source && html`<small class="muted">From order #${source.id}</small>`}>
        <${ContactFacts} contact=${source?.contact ?? {}} />
      <//>
      ${wallets && html`<${Wallets} wallets=${wallets} />`}
    </div>
    <h2 class="subheading">Orders</h2>
    <${List} path="/orders" query=${theirs} columns=${ORDER_COLUMNS.filter(([heading]) => heading !== "Customer")} watch=${WATCH_ORDERS}
      empty=${html`<${Empty} title="This customer has no orders" />`} />`;
}

/** @param {{wallets: Wallet[]}} props */
function Wallets({ wallets }) {
  return html`
    <${Card} title="Wallets">
      ${wallets.length === 0 && html`<p class="muted">This customer has no wallet.</p>`}
      ${wallets.map(({ id, balance, currency }) => html`
        <p class="row spread"><a href="#/wallets/${id}">Wallet #${id}</a><strong class="number">${money(balance, currency)}</strong></p>`)}
    <//>`;
}
