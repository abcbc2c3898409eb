// The list of wallets.
/** @import { Wallet } from "./api" */
/** @import { Column } from "./table.js" */
import { money } from "./format.js";
import { ask, Field } from "./forms.js";
import { CurrencyField } from "./money-fields.js";
import { may } from "./session.js";
import { List } from "./table.js";
import { Empty, Heading, href, html } from "./ui.js";

/** @type {Column<Wallet>[]} */
const COLUMNS = [
  ["Wallet", (wallet) => html`<a class="row-link" href="#/wallets/${wallet.id}">#${wallet.id}</a>`, "whole"],
  ["Customer", (wallet) => wallet.customer_id],
  ["Currency", (wallet) => wallet.currency, "whole"],
  ["Balance", (wallet) => money(wallet.balance, wallet.currency), "number"],
];

/** @param {{query: {customer?: string}}} props */
export function WalletsPage({ query: { customer = "" } }) {
  const search = (/** @type {{target: HTMLInputElement}} */ { target }) => (location.hash = href("/wallets", { customer: target.value.trim() }));
  const empty = customer
    ? html`<${Empty} title="This customer has no wallet" hint="A search needs the whole customer id." />`
    : html`<${Empty} title="No wallets yet" hint="A wallet holds a customer’s store credit in one currency." />`;
  return html`
    <${Heading} title="Wallets">${may("giveMoney") && html`<button class="primary" onClick=${() => createWallet(customer)}>New wallet</button>`}<//>
    ${may("read") && html`
      <div class="filters" role="search"><${Field} label="Search" type="search" placeholder="Customer" value=${customer} onChange=${search} /></div>`}
    <${List} path="/wallets" query=${{ customer_id: customer }} columns=${COLUMNS} watch=${{ subjects: /^transfer:/ }} empty=${empty} />`;
}

/** @param {string} customer */
function createWallet(customer) {
  ask({
    title: "New wallet",
    confirm: "Create wallet",
    body: html`<div class="columns"><${Field} label="Customer" name="customer_id" required defaultValue=${customer} /><${CurrencyField} /></div>`,
    submit: async ({ customer_id, currency }, write) => {
      const wallet = await write.post("/wallets", { customer_id: customer_id.trim(), currency });
      location.hash = `#/wallets/${wallet.id}`;
    },
  });
}
