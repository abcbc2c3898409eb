// The history of an order or an article: who did what, when, and why.
/** @import { Options, OrderdEvent } from "./orderd.js" */
import { money, words } from "./format.js";
import { api } from "./session.js";
import { Card, html, time } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** The most that one request gives. */
const PAGE_SIZE = 500;
/** How many changes are drawn at a time: several screens of them. */
const BATCH = 50;

/** @type {Record<string, (data: any) => string>} */
const SENTENCES = {
  "order.created": () => "Created",
  "order.updated": (data) => `Changed ${data.changed_fields.join(", ").replaceAll("_", " ") || "nothing"}`,
  "order.transitioned": (data) => `${words(data.from)} → ${words(data.to)}`,
  "payment.recorded": (data) => `Received ${money(data.amount, data.currency)} by ${data.provider}`,
  "payment.refunded": (data) => `Refunded ${money(data.amount, data.currency)}`,
  "article.created": () => "Created",
  "article.updated": (data) => `Changed ${data.changed_fields.join(" and ") || "nothing"}`,
};

/** The full pages of the history that was read last. They never change, so a reload asks only for what follows them. */
let known = { path: "", events: /** @type {OrderdEvent[]} */ ([]), cursor: "" };

/** @param {string} path @param {Options} options @returns {Promise<OrderdEvent[]>} oldest first */
export async function loadHistory(path, options) {
  let { events, cursor } = known.path === path ? known : { events: [], cursor: "" };
  for (;;) {
    const page = await api.get(`${path}/history`, { limit: PAGE_SIZE, cursor }, options);
    events = events.concat(page.data);
    cursor = page.next_cursor;
    if (!cursor) return events;
    known = { path, events, cursor };
  }
}

/** @param {{history: OrderdEvent[]}} props */
export function Timeline({ history }) {
  const [shown, setShown] = useState(BATCH);
  return html`
    <${Card} title="History">
      <ol class="timeline" reversed>
        ${history.slice(-shown).reverse().map(({ type, data, actor, at, version }) => html`
          <li key=${version}>
            <p>${(data && SENTENCES[type]?.(data)) ?? words(type.replace(".", " "))}</p>
            <small class="muted">${actor && `${actor} · `}${time(at)}</small>
            ${data?.reason && html`<p class="quote">${data.reason}</p>`}
          </li>`)}
      </ol>
      ${history.length > shown && html`<button onClick=${() => setShown(shown + BATCH)}>Show older changes</button>`}
    <//>`;
}
