// Stock: the list of tracked SKUs, and one SKU with its movements and the orders that hold it.
/** @import { Level, Movement, Reservation } from "./parcels" */
/** @import { Column } from "./table.js" */
import { words } from "./format.js";
import { Field } from "./forms.js";
import { may } from "./session.js";
import { adjust, count, startTracking, STOCK_CHANGES, stopTracking, useLevel } from "./stock-forms.js";
import { List } from "./table.js";
import { badge, Empty, Failure, Heading, href, html, Pending, Tabs, time } from "./ui.js";
import { statusesToPack } from "./units.js";

/** With fewer units available than this, a SKU is low, until its user chooses another number. */
export const LOW = "5";

/** @type {Record<string, string>} */
const KINDS = {
  count: "Counted",
  delta: "Adjusted",
  shipment: "Shipped",
  shipment_reversal: "Parcel undone",
  restock: "Returned",
  restock_reversal: "Return undone",
};

/** The server refuses stock that nothing could ever ship. */
const mayAdjust = () => may("adjustStock") && statusesToPack().length > 0;

const orderLink = (/** @type {number | null} */ id) => id && html`<a href="#/orders/${id}">#${id}</a>`;

/** @param {Level} level */
function shortage({ available }) {
  if (available < 0) return badge(`${-available} short`, "bad");
  return available === 0 && badge("Sold out", "warn");
}

/** @param {{level: Level, kind?: string}} props */
function Actions({ level, kind }) {
  return html`<button class=${kind} onClick=${() => count(level)}>Count</button> <button class=${kind} onClick=${() => adjust(level)}>Adjust</button>`;
}

/** @type {Column<Level>[]} */
const LEVELS = [
  ["SKU", (level) => html`<a class="row-link" href=${href("/stock", { sku: level.sku })}>${level.sku}</a> ${shortage(level)}`],
  ["On hand", (level) => level.on_hand, "number"],
  ["Reserved", (level) => level.reserved, "number"],
  ["Available", (level) => html`<strong>${level.available}</strong>`, "number"],
];

/** @type {Column<Level>} */
const ACTIONS = ["Change", (level) => html`<${Actions} level=${level} kind="small" />`, "actions"];

/** @type {Column<Movement>[]} */
const MOVEMENTS = [
  ["What", ({ kind, order_id, reason, actor, created_at }) => html`
    <p>${KINDS[kind] ?? words(kind)} ${orderLink(order_id)}</p>
    <small class="muted">${actor} · ${time(created_at)}</small>
    ${reason && html`<p class="quote">${reason}</p>`}`],
  ["Change", ({ delta }) => (delta > 0 ? html`<span class="gain">+${delta}</span>` : delta), "number"],
  ["On hand", ({ on_hand }) => on_hand, "number"],
];

/** @type {Column<Reservation>[]} */
const RESERVATIONS = [["Order", ({ order_id }) => orderLink(order_id)], ["Units", ({ quantity }) => quantity, "number"]];

/** @param {{query: {sku?: string, q?: string, below?: string}}} props */
export function StockPage({ query: { sku, q, below } }) {
  if (sku) return html`<${OneSKU} key=${sku} sku=${sku} />`;
  const filter = (/** @type {Event & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const form = event.currentTarget;
    if (form.reportValidity()) location.hash = href("/stock", /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))));
  };
  const empty = q || below
    ? html`<${Empty} title="No SKU matches" />`
    : html`<${Empty} title="No SKU is tracked" hint="Count a SKU once, and orderd sells no more of it than you have." />`;
  const query = { q: q?.trim(), available_below: below && Number(below) };
  return html`
    <${Heading} title="Stock" about="A SKU that is not listed here is not tracked, and never blocks an order.">
      ${mayAdjust() && html`<button class="primary" onClick=${() => startTracking()}>Track a SKU</button>`}
    <//>
    <${Tabs} tabs=${[["All SKUs", href("/stock", { q }), !below], ["Low stock", href("/stock", { q, below: below ?? LOW }), Boolean(below)]]} />
    <form class="stock-filters" role="search" onSubmit=${filter} onChange=${filter}>
      <${Field} label="SKU begins with" name="q" type="search" value=${q ?? ""} />
      ${below && html`<${Field} label="Fewer available than" name="below" type="number" required value=${below} />`}
      <button hidden></button>
    </form>
    <${List} path="/stock" query=${query} columns=${mayAdjust() ? [...LEVELS, ACTIONS] : LEVELS} watch=${STOCK_CHANGES} empty=${empty} turns=${["Previous", "Next"]} />`;
}

/** @param {{sku: string}} props */
function OneSKU({ sku }) {
  const { data, error } = useLevel(sku);
  const level = data?.level;
  const figures = level && { "On hand": level.on_hand, Reserved: level.reserved, Available: level.available };
  const list = (/** @type {string} */ path, /** @type {unknown} */ columns, /** @type {string} */ empty) => html`
    <${List} path=${path} query=${{ sku }} columns=${columns} watch=${STOCK_CHANGES} empty=${html`<p class="muted">${empty}</p>`} />`;
  return html`
    <${Heading} title=${sku} back=${["Stock", "#/stock?"]} badge=${level && shortage(level)}>
      ${mayAdjust() && level && html`<button class="bad" onClick=${() => stopTracking(level)}>Stop tracking</button><${Actions} level=${level} />`}
      ${mayAdjust() && data && !level && html`<button class="primary" onClick=${() => startTracking(sku)}>Track this SKU</button>`}
    <//>
    ${data ? html`<${Failure} error=${error} />` : html`<${Pending} error=${error} />`}
    ${data && !level && html`<p class="notice">This SKU is not tracked, so it never blocks an order.</p>`}
    ${figures && html`
      <dl class="levels">${Object.entries(figures).map(([label, units]) => html`<div class="card"><dt class="muted">${label}</dt><dd class="figure">${units}</dd></div>`)}</dl>`}
    <div class="split">
      <section class="stack movements"><h2>Movements</h2>${list("/stock/movements", MOVEMENTS, "Nothing has moved yet.")}</section>
      <section class="stack holders"><h2>Orders that hold it</h2>${list("/stock/reservations", RESERVATIONS, "No order holds this SKU.")}</section>
    </div>`;
}
