// The history of an order or an article: who did what, when, and why.
/** @import { Options, OrderdEvent } from "./orderd.js" */
import { money, words } from "./format.js";
import { api } from "./session.js";
import { Card, html, time } from "./ui.js";

/** The most that one request gives, and more than anybody reads. */
const MAX_EVENTS = 500;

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

/** @param {string} path @param {Options} options @returns {Promise<{events: OrderdEvent[], cut: boolean}>} */
export async function loadHistory(path, options) {
  const page = await api.get(`${path}/history`, { limit: MAX_EVENTS }, options);
  return { events: page.data, cut: page.next_cursor !== null };
}

/** @param {{history: Awaited<ReturnType<typeof loadHistory>>}} props */
export function Timeline({ history: { events, cut } }) {
  return html`
    <${Card} title="History">
      ${cut && html`<p class="notice">These are the first ${events.length} changes. The API has the later ones.</p>`}
      <ol class="timeline" reversed>
        ${events.toReversed().map(({ type, data, actor, at, version }) => html`
          <li key=${version}>
            <p>${(data && SENTENCES[type]?.(data)) ?? words(type.replace(".", " "))}</p>
            <small class="muted">${actor && `${actor} · `}${time(at)}</small>
            ${data?.reason && html`<p class="quote">${data.reason}</p>`}
          </li>`)}
      </ol>
    <//>`;
}
