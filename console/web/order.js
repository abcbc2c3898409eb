// One order. Each section is a component in a file of its own.
/** @import { Order } from "./api" */
import { Diagram } from "./diagram.js";
import { useLive } from "./live.js";
import { AddNote, Details } from "./order-details.js";
import { Flags } from "./order-flags.js";
import { Lines } from "./order-lines.js";
import { loadRecords, Parcels } from "./order-parcels.js";
import { loadPayments, loadPending, Payments } from "./order-payments.js";
import { Blockers, loadWallet, Transitions } from "./order-transitions.js";
import { api, may } from "./session.js";
import { statusBadge } from "./status.js";
import { loadHistory, Timeline } from "./timeline.js";
import { Failure, Heading, html, Pending } from "./ui.js";

const BACK = ["Orders", "#/orders"];

/** @param {{id: string}} props */
export function OrderPage({ id }) {
  const { data, error } = useLive(async (options) => {
    /** @type {Order} */
    const order = await api.get(`/orders/${id}`, {}, options);
    // After the order, so that no section is older than the version that a dialog acts on.
    const [history, records, payments, pending, wallet] = await Promise.all([
      loadHistory(`/orders/${id}`, options),
      loadRecords(order, options),
      may("read") ? loadPayments(order, options) : undefined,
      may("read") ? loadPending(order, options) : undefined,
      loadWallet(order, options),
    ]);
    return { order, history, records, payments, pending, wallet };
  }, [id], { subjects: new RegExp(`^order:${id}$`) });

  if (!data) return html`<${Heading} title="Order #${id}" back=${BACK} /><${Pending} error=${error} />`;
  const { order, history, records, payments, pending, wallet } = data;
  return html`
    <${Heading} title="Order #${id}" back=${BACK} badge=${statusBadge(order.status)}>
      <${Transitions} order=${order} wallet=${wallet} />
    <//>
    <${Failure} error=${error} />
    <${Flags} order=${order} payments=${payments} />
    <${Blockers} order=${order} wallet=${wallet} />
    <${Diagram} status=${order.status} history=${history} />
    <div class="split">
      <div class="stack">
        <${Lines} order=${order} />
        <${Parcels} order=${order} records=${records} />
        ${payments && html`<${Payments} order=${order} payments=${payments} pending=${pending} history=${history} />`}
      </div>
      <div class="stack">
        <${Details} order=${order} />
        <${Timeline} history=${history} action=${html`<${AddNote} order=${order} />`} />
      </div>
    </div>`;
}
