// The history of an order or an article: who did what, when, and why.
/** @import { Options, OrderdEvent } from "./orderd.js" */
import { sentence } from "./event-words.js";
import { api } from "./session.js";
import { Card, html, time } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** The most that one request gives. */
const PAGE_SIZE = 500;
/** How many changes are drawn at a time: several screens of them. */
const BATCH = 50;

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

/**
 * @typedef {(event: OrderdEvent) => import("./vendor-preact.js").ComponentChildren} Action what to offer beside an event
 * @param {{history: OrderdEvent[], action?: Action}} props
 */
export function Timeline({ history, action }) {
  const [shown, setShown] = useState(BATCH);
  return html`
    <${Card} title="History">
      <${Events} events=${history.slice(-shown)} action=${action} />
      ${history.length > shown && html`<button onClick=${() => setShown(shown + BATCH)}>Show older changes</button>`}
    <//>`;
}

/** Draws the newest first. @param {{events: OrderdEvent[], action?: Action}} props */
export function Events({ events, action }) {
  return html`
    <ol class="timeline" reversed>
      ${events.toReversed().map((event) => html`
        <li key=${event.version}>
          <p>${sentence(event)}</p>
          <small class="muted">${event.actor && `${event.actor} · `}${time(event.at)}</small> ${action?.(event)}
          ${event.data?.reason && html`<p class="quote">${event.data.reason}</p>`}
        </li>`)}
    </ol>`;
}
