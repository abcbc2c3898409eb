// What can happen to an order next, and what blocks it.
/** @import { OpenTransition, Order, Wallet } from "./api" */
/** @import { Options } from "./orderd.js" */
import { askAbout } from "./ask-about.js";
import { explainBlocker } from "./failure.js";
import { money, words } from "./format.js";
import { Field } from "./forms.js";
import { Blocked } from "./orderd.js";
import { api, may, me } from "./session.js";
import { effectOf, statusBadge } from "./status.js";
import { html } from "./ui.js";
import { openUnits } from "./units.js";
import { Balance } from "./wallet.js";

/** The wallet that this user could pay the order from. @param {Order} order @param {Options} options @returns {Promise<Wallet | undefined>} */
export async function loadWallet({ customer_id, currency, amount_due }, options) {
  if (!may("payFromWallet") || !customer_id || !amount_due) return undefined;
  const wallets = await api.get("/wallets", { customer_id }, options);
  return wallets.data.find((/** @type {Wallet} */ wallet) => wallet.currency === currency);
}

/** A wallet is what lifts `payment_due`. @param {Order} order @param {Wallet} [wallet] @returns {OpenTransition[]} */
const transitionsOf = (order, wallet) =>
  order.transitions.map((open) => ({ ...open, blockers: open.blockers.filter(({ code }) => !(code === "payment_due" && wallet)) }));

/** @param {Pick<OpenTransition, "blockers">} transition @param {Order["lines"]} [lines] */
const whyBlocked = ({ blockers }, lines) => blockers.map((blocker) => explainBlocker(blocker, lines)).join(" ");

/** Why a transition cannot be applied, if it cannot. @param {Order} order @param {string} name @param {Wallet} [wallet] */
export function transitionRefusal(order, name, wallet) {
  const transition = transitionsOf(order, wallet).find((open) => open.name === name);
  return transition ? whyBlocked(transition) : `The order is now ${words(order.status).toLowerCase()}, so ${words(name)} is no longer possible.`;
}

/** @param {{order: Order, wallet?: Wallet}} props */
export function Transitions({ order, wallet }) {
  return transitionsOf(order, wallet).map((transition) => {
    const { name } = transition;
    const blocked = transition.blockers.length > 0;
    return html`
      <button key=${name} class=${effectOf(name) === "void" ? "bad" : "primary"} disabled=${blocked}
        aria-describedby=${blocked ? `blockers-${name}` : undefined} onClick=${() => apply(order, transition, wallet)}>${words(name)}</button>`;
  });
}

/** @param {{order: Order, wallet?: Wallet}} props */
export function Blockers({ order, wallet }) {
  return transitionsOf(order, wallet).map((transition) => transition.blockers.length > 0 && html`
    <p class="notice" id="blockers-${transition.name}"><strong>${words(transition.name)} is blocked.</strong> ${whyBlocked(transition)}</p>`);
}

/** @param {Order} shown @param {OpenTransition} transition @param {Wallet} [wallet] */
function apply(shown, { name, to }, wallet) {
  const effect = effectOf(name);
  askAbout("order", shown, {
    title: `${words(name)} order #${shown.id}`,
    confirm: `${words(name)} order`,
    kind: effect === "void" ? "primary bad" : "primary",
    body: (order) => html`
      <p>
        The order moves from ${statusBadge(order.status)} to ${statusBadge(to)}
        ${effect === "void" && html`<br />Whatever was paid from a wallet goes back to it at once.`}
      </p>
      ${effect === "ship" && openUnits(order).length > 0 && html`
        <p class="muted">Every remaining unit counts as shipped, with no tracking. To add tracking, or to send only a part, use “Ship a parcel”.</p>`}
      ${effect === "settle" && order.amount_due > 0 && html`
        <${Field} label="Take ${money(order.amount_due, order.currency)} from">
          <select name="wallet_id">
            ${wallet && html`<option value=${wallet.id}>The customer’s wallet</option>`}
            ${me.role !== "customer" && html`<option value="">Nowhere: it was paid outside orderd</option>`}
          </select>
        <//>
        ${wallet && html`<${Balance} wallet=${wallet} />`}`}
      <${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`,
    refusal: (order) => transitionRefusal(order, name, wallet),
    submit: async ({ reason, wallet_id }, write, order) => {
      try {
        await write.post(`/orders/${order.id}/apply/${encodeURIComponent(name)}`, { reason: reason || undefined, wallet_id: Number(wallet_id) || undefined });
      } catch (error) {
        // The server knows stock by SKU, and only the order has the items' names.
        throw error instanceof Blocked ? new Error(whyBlocked(error, order.lines)) : error;
      }
    },
  });
}
