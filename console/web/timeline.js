// The history of an order or an article: who did what, when, and why.
/** @import { Options, OrderdEvent } from "./orderd.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { sentence } from "./event-words.js";
import { OldAndNew } from "./old-and-new.js";
import { api } from "./session.js";
import { Card, html, time } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** The most that one request gives. */
const PAGE_SIZE = 500;
/** How many changes are drawn at a time: several screens of them. */
const BATCH = 50;

/**
 * The full pages of the history that was read last. Only an erasure changes them, so a reload asks only for what follows them.
 * @type {{path: string, events: Change[], cursor: string} | undefined}
 */
let known;

/** @typedef {OrderdEvent & {currency?: string}} Change with its order's currency, which only the first event names */

/** @param {string} path @param {Options} options @returns {Promise<Change[]>} oldest first */
export async function loadHistory(path, options) {
  const kept = known?.path === path ? known : undefined;
  let { events, cursor } = kept ?? { events: /** @type {Change[]} */ ([]), cursor: "" };
  for (;;) {
    /** @type {{data: OrderdEvent[], next_cursor: string}} */
    const page = await api.get(`${path}/history`, { limit: PAGE_SIZE, cursor }, options);
    if (kept && page.data.some(({ type }) => type === "order.erased")) {
      known = undefined;
      return loadHistory(path, options);
    }
    const currency = (events[0] ?? page.data[0])?.data?.currency;
    events = events.concat(page.data.map((event) => ({ ...event, currency })));
    cursor = page.next_cursor;
    if (!cursor) return events;
    known = { path, events, cursor };
  }
}

/**
 * @typedef {(event: OrderdEvent) => ComponentChildren} Action what to offer beside an event
 * @param {{history: Change[], action?: Action | ComponentChildren}} props `action` is offered beside each event, or once if it is no function
 */
export function Timeline({ history, action }) {
  const [shown, setShown] = useState(BATCH);
  const [each, once] = typeof action === "function" ? [action] : [undefined, action];
  return html`
    <${Card} title="History" action=${once}>
      <${Events} events=${history.slice(-shown)} action=${each} />
      ${history.length > shown && html`<button onClick=${() => setShown(shown + BATCH)}>Show older changes</button>`}
    <//>`;
}

/** Draws the newest first. @param {{events: Change[], action?: Action}} props */
export function Events({ events, action }) {
  return html`
    <ol class="timeline" reversed>
      ${events.toReversed().map((event) => html`
        <li key=${event.version}>
          <p>${sentence(event)}</p>
          <small class="muted">${event.actor && `${event.actor} · `}${time(event.at)}</small> ${action?.(event)}
          ${event.data?.reason && html`<p class="quote">${event.data.reason}</p>`}
          ${event.type === "order.noted" && event.data?.text && html`<p class="quote">${event.data.text}</p>`}
          ${event.type === "order.updated" && event.data?.before && html`<${OldAndNew} ...${event.data} currency=${event.currency} />`}
        </li>`)}
    </ol>`;
}
