// One order: where it is in the workflow, what can happen next, its money and its history.
/** @import { Line, OpenTransition, Order, Wallet } from "./api" */
/** @import { Column } from "./table.js" */
import { Diagram } from "./diagram.js";
import { money, words } from "./format.js";
import { ask, Field } from "./forms.js";
import { useLive } from "./live.js";
import { editOrder } from "./order-form.js";
import { loadPayments, Payments } from "./payments.js";
import { api, may, me, workflow } from "./session.js";
import { ATTENTION, isEditable, statusBadge } from "./status.js";
import { Table } from "./table.js";
import { loadHistory, Timeline } from "./timeline.js";
import { Card, Failure, Heading, href, html, Pending, time } from "./ui.js";

/** @param {{id: string}} props */
export function OrderPage({ id }) {
  const { data, error } = useLive(async (options) => {
    /** @type {Order} */
    const order = await api.get(`/orders/${id}`, {}, options);
    const [history, payments, wallets] = await Promise.all([
      loadHistory(`/orders/${id}`, options),
      may("read") ? loadPayments(order, options) : null,
      may("payFromWallet") && order.customer_id && order.amount_due ? api.get("/wallets", { customer_id: order.customer_id }, options) : null,
    ]);
    return { order, history, payments, wallet: wallets?.data.find((/** @type {Wallet} */ wallet) => wallet.currency === order.currency) };
  }, [id], { subjects: new RegExp(`^order:${id}$`) });

  if (!data) return html`<${Heading} title="Order #${id}" back=${["Orders", "#/orders"]} /><${Pending} error=${error} />`;
  const { order, history, payments, wallet } = data;
  // A wallet is what lifts `payment_due`.
  const transitions = order.transitions.map((open) => ({ ...open, blockers: open.blockers.filter(({ code }) => !(code === "payment_due" && wallet)) }));
  return html`
    <${Heading} title="Order #${id}" back=${["Orders", "#/orders"]} badge=${statusBadge(order.status)}>
      ${transitions.map((transition) => html`<${TransitionButton} key=${transition.name} ...${{ order, transition, wallet }} />`)}
    <//>
    <${Failure} error=${error} />
    ${order.attention?.map((flag) => html`<p class="notice warn"><strong>${words(flag)}.</strong> ${ATTENTION[flag]}</p>`)}
    ${transitions.map(({ name, blockers }) => blockers.length > 0 && html`
      <p class="notice" id="blockers-${name}"><strong>${words(name)} is blocked.</strong> ${blockers.map(({ message }) => message).join(" ")}</p>`)}
    <${Diagram} status=${order.status} history=${history} />
    <div class="split">
      <div class="stack">
        <${Lines} order=${order} />
        ${payments && html`<${Payments} order=${order} payments=${payments} />`}
      </div>
      <div class="stack">
        <${Details} order=${order} />
        <${Timeline} history=${history} />
      </div>
    </div>`;
}

/** @param {{order: Order, transition: OpenTransition, wallet?: Wallet}} props */
function TransitionButton({ order, transition: { name, to, blockers }, wallet }) {
  const effect = workflow.transitions.find((transition) => transition.name === name)?.effect;
  const due = effect === "settle" && order.amount_due > 0;
  const blocked = blockers.length > 0;

  const confirm = () => ask({
    title: `${words(name)} order #${order.id}`,
    confirm: `${words(name)} order`,
    kind: effect === "void" ? "primary bad" : "primary",
    body: html`
      <p>
        The order moves from ${statusBadge(order.status)} to ${statusBadge(to)}
        ${effect === "void" && html`<br />Whatever was paid from a wallet goes back to it at once.`}
      </p>
      ${due && html`
        <${Field} label="Take ${money(order.amount_due, order.currency)} from">
          <select name="wallet_id">
            ${wallet && html`<option value=${wallet.id}>The customer’s wallet (${money(wallet.balance, wallet.currency)})</option>`}
            ${me.role !== "customer" && html`<option value="">Nowhere: it was paid outside orderd</option>`}
          </select>
        <//>`}
      <${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`,
    // The version is the one on screen when the dialog opened: if the order has changed since, the user should look again.
    submit: ({ reason, wallet_id }, options) => api.post(
      `/orders/${order.id}/apply/${encodeURIComponent(name)}`,
      { version: order.version, reason: reason || undefined, wallet_id: Number(wallet_id) || undefined },
      options,
    ),
  });

  return html`
    <button class=${effect === "void" ? "bad" : "primary"} disabled=${blocked} onClick=${confirm}
      aria-describedby=${blocked ? `blockers-${name}` : undefined}>${words(name)}</button>`;
}

/** @param {{order: Order}} props */
function Lines({ order }) {
  const inCurrency = (/** @type {number} */ amount) => money(amount, order.currency);
  /** @type {Column<Line>[]} */
  const columns = [
    ["Item", (line) => html`${line.name} ${line.sku && html`<small class="muted">${line.sku}</small>`}`],
    ["Quantity", (line) => line.quantity, "number"],
    ["Unit price", (line) => inCurrency(line.unit_price), "number"],
    ["Amount", (line) => inCurrency(line.quantity * line.unit_price), "number"],
  ];
  const sums = { Paid: order.amount_paid, Refunded: order.amount_refunded, "Still to pay": order.amount_due, "To refund": order.refund_due };
  const edit = may("write") && isEditable(order.status) && html`<button class="small" onClick=${() => editOrder(order)}>Edit</button>`;
  return html`
    <${Card} title="Lines" action=${edit}>
      ${order.lines.length ? html`<${Table} columns=${columns} rows=${order.lines} />` : html`<p class="muted">This order has no lines.</p>`}
      <dl class="facts sums">
        <dt>Total</dt><dd>${inCurrency(order.total)}</dd>
        ${Object.entries(sums).map(([label, amount]) => amount > 0 && html`<dt>${label}</dt><dd>${inCurrency(amount)}</dd>`)}
      </dl>
    <//>`;
}

/** @param {{order: Order}} props */
function Details({ order }) {
  const facts = {
    Customer: order.customer_id && html`<a href=${href("/orders", { search: order.customer_id })}>${order.customer_id}</a>`,
    Reference: order.reference,
    Created: time(order.created_at),
    "Times out": order.due_at && time(order.due_at),
  };
  return html`
    <${Card} title="Details">
      <dl class="facts">${Object.entries(facts).map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>
      ${Object.keys(order.metadata ?? {}).length > 0 && html`<pre class="quote">${JSON.stringify(order.metadata, null, 2)}</pre>`}
    <//>`;
}
