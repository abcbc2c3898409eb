// What waits for somebody, and a month's money.
/** @import { Options } from "./orderd.js" */
/** @import { ReportRow } from "./support" */
import { addMonths, monthName, thisMonth, TIME_ZONE } from "./days.js";
import { useLive } from "./live.js";
import { MoneyChart } from "./money-chart.js";
import { NoOrders } from "./orders.js";
import { api } from "./session.js";
import { SheetButton } from "./spreadsheet.js";
import { Empty, Failure, Heading, href, html, Pending } from "./ui.js";
import { statusesToPack } from "./units.js";

/** A list has no count, so its rows are fetched. Past this many, the exact number changes nobody's day. */
const COUNTED = 50;
const LOW_STOCK = 5;

/** @param {{query: {month?: string}}} props */
export function OverviewPage({ query: { month = "" } }) {
  const { data, error } = useLive(loadWaiting, [], { subjects: /^(order|payment|adjustment):/ });
  return html`
    <${Heading} title="Overview" />
    ${data ? html`<${Failure} error=${error} />` : html`<${Pending} error=${error} />`}
    ${data && html`
      <div class="waiting">
        <${Waiting} count=${data.toPack} to="#/packing" title="To pack" hint="Orders with units to ship" />
        <${Waiting} count=${data.flagged + data.unmatched} to="#/attention" title="Needing attention" hint="Orders and unmatched payments" />
        <${Waiting} count=${data.low} to="#/stock?below=${LOW_STOCK}" title="Low stock" hint="SKUs with fewer than ${LOW_STOCK} available" />
      </div>`}
    ${data?.orders === 0 && html`<${NoOrders} />`}
    <${Month} month=${/^[12]\d{3}-(0[1-9]|1[0-2])$/.test(month) ? month : thisMonth()} />`;
}

/** @param {Options} options */
async function loadWaiting(options) {
  /** @param {string} path @param {Options["query"]} query @returns {Promise<number>} */
  const count = async (path, query) => (await api.get(path, { limit: COUNTED + 1, ...query }, options)).data.length;
  const shippable = statusesToPack().join();
  const [orders, toPack, flagged, unmatched, low] = await Promise.all([
    count("/orders", { limit: 1 }),
    shippable ? count("/orders", { status: shippable }) : 0,
    count("/orders", { attention: true }),
    count("/payments", { unmatched: true }),
    count("/stock", { available_below: LOW_STOCK }),
  ]);
  return { orders, toPack, flagged, unmatched, low };
}

/** @param {{count: number, to: string, title: string, hint: string}} props */
function Waiting({ count, to, title, hint }) {
  return html`
    <div class="card">
      <a class="row-link" href=${to}>${title}</a>
      <p class="figure ${count ? "" : "muted"}">${count > COUNTED ? `${COUNTED}+` : count}</p>
      <small class="muted">${hint}</small>
    </div>`;
}

/** @param {{month: string}} props */
function Month({ month }) {
  const [earlier, later] = [addMonths(month, -1), addMonths(month, 1)];
  const period = { from: `${month}-01`, until: `${later}-01`, time_zone: TIME_ZONE };
  /** @type {{data?: ReportRow[], error?: Error}} */
  const { data: rows, error } = useLive((options) => Array.fromAsync(api.list("/reports/daily", period, options)), [month], { subjects: /^(order|payment):/ });
  const currencies = [...new Set(rows?.map(({ currency }) => currency))].sort();
  const sheet = (/** @type {string} */ path, /** @type {string} */ name) => ({ path, query: period, name: `${name}-${month}` });
  return html`
    <div class="row spread subheading">
      <nav class="row months" aria-label="Months">
        <a class="button small" href=${href("/overview", { month: earlier })} aria-label=${monthName(earlier)}>←</a>
        <h2>${monthName(month)}</h2>
        ${month < thisMonth() && html`<a class="button small" href=${href("/overview", { month: later })} aria-label=${monthName(later)}>→</a>`}
      </nav>
      ${currencies.length > 0 && html`<${SheetButton} kind="primary" ...${sheet("/reports/daily", "days")}>Export the month<//>`}
    </div>
    ${rows ? html`<${Failure} error=${error} />` : html`<${Pending} error=${error} />`}
    ${rows?.length === 0 && html`<${Empty} title="No money moved in this month" hint="Payments and refunds appear here, day by day." />`}
    ${currencies.map((currency) => html`<${MoneyChart} key=${currency} month=${month} currency=${currency} rows=${rows?.filter((row) => row.currency === currency)} />`)}
    ${currencies.length > 0 && html`
      <div class="row">
        <small class="muted">Days are those of ${TIME_ZONE}. Payments from wallets count too. In detail, without what was reversed:</small>
        <${SheetButton} kind="small" ...${sheet("/payments", "payments")}>Export payments<//>
        <${SheetButton} kind="small" ...${sheet("/refunds", "refunds")}>Export refunds<//>
        <${SheetButton} kind="small" ...${sheet("/order-lines", "order-lines")}>Export order lines<//>
      </div>`}`;
}
