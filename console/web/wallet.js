// One wallet and its ledger.
/** @import { Transfer, Wallet } from "./api" */
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { money, parseMoney } from "./format.js";
import { ask, Field } from "./forms.js";
import { useLive } from "./live.js";
import { AmountField } from "./money-fields.js";
import { api, may } from "./session.js";
import { List } from "./table.js";
import { badge, Empty, Failure, Heading, href, html, Pending, time } from "./ui.js";
import { useRef } from "./vendor-hooks.js";

/** @typedef {{id: number, transfer_id: number, amount: number, balance_after: number, created_at: string, transfer?: Transfer}} Entry */

const BACK = ["Wallets", "#/wallets"];
const WATCH = { subjects: /^transfer:/ };

/** @param {{id: string}} props */
export function WalletPage({ id }) {
  /** @type {{data?: Wallet, error?: Error}} */
  const { data: wallet, error } = useLive((options) => api.get(`/wallets/${id}`, {}, options), [id], WATCH);
  // A transfer never changes, so each is fetched once for as long as its entry is on screen.
  const shown = useRef(/** @type {Entry[]} */ ([]));
  const reversed = useRef(/** @type {Set<number | null | undefined>} */ (new Set())).current;
  if (!wallet) return html`<${Heading} title="Wallet #${id}" back=${BACK} /><${Pending} error=${error} />`;

  const withTransfers = async (/** @type {Entry[]} */ entries, /** @type {boolean} */ _, /** @type {Options} */ options) => {
    shown.current = await Promise.all(entries.map(async (entry) =>
      shown.current.find((known) => known.id === entry.id) ?? { ...entry, transfer: await api.get(`/transfers/${entry.transfer_id}`, {}, options) }));
    for (const { transfer } of shown.current) reversed.add(transfer?.reversal_of);
    return shown.current;
  };

  // A reversal is newer than what it reverses, so it has been on screen first.
  const reversal = (/** @type {Entry} */ entry) => (reversed.has(entry.transfer_id)
    ? badge("Reversed")
    : mayReverse(entry) && html`<button class="small" onClick=${() => reverse(entry, wallet)}>Reverse</button>`);

  /** @type {Column<Entry>[]} */
  const columns = [
    ["Entry", (entry) => html`${describe(entry)} ${entry.transfer?.memo && html`<small class="muted">${entry.transfer.memo}</small>`} ${reversal(entry)}`],
    ["When", (entry) => time(entry.created_at)],
    ["Amount", ({ amount }) => html`<span class=${amount > 0 ? "gain" : ""}>${amount > 0 && "+"}${money(amount, wallet.currency)}</span>`, "number"],
    ["Balance", (entry) => money(entry.balance_after, wallet.currency), "number"],
  ];
  const customer = may("seeAllOrders") ? html`<a href=${href("/customer", { id: wallet.customer_id })}>${wallet.customer_id}</a>` : wallet.customer_id;
  return html`
    <${Heading} title="Wallet #${id}" back=${BACK} about=${customer}>
      ${may("write") && html`<button onClick=${() => move(wallet, "Debit")}>Debit</button>`}
      ${may("giveMoney") && html`<button class="primary" onClick=${() => move(wallet, "Credit")}>Credit</button>`}
    <//>
    <${Failure} error=${error} />
    <div class="card"><p class="muted">Balance</p><p class="figure">${money(wallet.balance, wallet.currency)}</p></div>
    <${List} path="/wallets/${id}/entries" columns=${columns} watch=${WATCH} expand=${may("read") ? withTransfers : undefined}
      empty=${html`<${Empty} title="The ledger is empty" hint="Every movement of this wallet’s money is listed here, for good." />`} />`;
}

/** @param {Entry} entry */
function describe({ amount, transfer }) {
  const incoming = amount > 0;
  const other = incoming ? transfer?.source : transfer?.destination;
  if (transfer?.order_id) return html`${incoming ? "Refund for" : "Payment for"} <a href="#/orders/${transfer.order_id}">order #${transfer.order_id}</a>`;
  if (transfer?.reversal_of) return incoming ? "Reversal of a debit" : "Reversal of a credit";
  if (other) return html`${incoming ? "From" : "To"} <a href="#/wallets/${other}">wallet #${other}</a>`;
  return incoming ? "Credit" : "Debit";
}

/** An order's money is corrected on the order. Support may take back only a credit. @param {Entry} entry */
function mayReverse({ transfer }) {
  if (!transfer || transfer.order_id || transfer.reversal_of) return false;
  return may(transfer.source ? "write" : "giveMoney");
}

/** @param {Entry} entry @param {Wallet} wallet */
function reverse({ transfer_id, amount, created_at }, wallet) {
  const way = amount > 0 ? "credit" : "debit";
  const sum = money(Math.abs(amount), wallet.currency);
  ask({
    title: `Reverse the ${way} of ${sum}`,
    confirm: `Reverse ${way}`,
    kind: "primary bad",
    body: html`
      <p>The ${sum} of ${time(created_at)} goes back to where it came from. Both entries stay in the ledger.</p>
      <${Balance} wallet=${wallet} />
      <${Field} label="Memo" name="memo" hint="Optional. It goes into the ledger." />`,
    submit: ({ memo }, write) => write.create(`/transfers/${transfer_id}/reversal`, { memo: memo || null }, "It has been reversed already."),
  });
}

/** The balance as it is now, for a dialog that stays open while money moves. @param {{wallet: Wallet}} props */
export function Balance({ wallet }) {
  const { data = wallet } = useLive((options) => api.get(`/wallets/${wallet.id}`, {}, options), [wallet.id], WATCH);
  return html`<p>The wallet holds <strong>${money(data.balance, data.currency)}</strong>.</p>`;
}

/** @param {Wallet} wallet @param {"Credit" | "Debit"} way */
function move(wallet, way) {
  const { id, currency, customer_id } = wallet;
  ask({
    title: `${way} the wallet of ${customer_id}`,
    confirm: `${way} wallet`,
    body: html`
      <${Balance} wallet=${wallet} />
      <${AmountField} currency=${currency} />
      <${Field} label="Memo" name="memo" hint="Optional. It goes into the ledger." />`,
    submit: ({ amount, memo }, write) =>
      write.post(`/wallets/${id}/${way.toLowerCase()}s`, { amount: parseMoney(amount, currency), memo: memo || null }),
  });
}
