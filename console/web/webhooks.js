// Webhooks, and what became of their deliveries.
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { words } from "./format.js";
import { ActionButton, ask, Field, showSecret } from "./forms.js";
import { useLive } from "./live.js";
import { api } from "./session.js";
import { List } from "./table.js";
import { badge, Empty, Heading, href, html, Pending, Tabs, time } from "./ui.js";

/** @typedef {{id: number, url: string, types: string[] | null, created_at: string, health?: [text: string, tone: string]}} Webhook */
/**
 * @typedef {{id: number, position: number, type: string, status: "pending" | "delivered" | "failed", attempts: number,
 *   last_status: number | null, last_error: string | null, next_attempt_at: string | null, created_at: string}} Delivery
 */

/** Deliveries raise no events, so these pages ask. */
const WATCH = { everyMs: 5000 };
const BACK = ["Webhooks", "#/webhooks"];
const TONES = { pending: "warn", delivered: "good", failed: "bad" };

/** @param {Webhook} webhook */
const typesOf = ({ types }) => types?.join(", ") || "All events";

export function WebhooksPage() {
  /** @type {Column<Webhook>[]} */
  const columns = [
    ["Address", (webhook) => html`<a class="row-link" href="#/webhooks/${webhook.id}">${webhook.url}</a>`],
    ["Events", typesOf],
    ["Deliveries", ({ health }) => health && badge(...health)],
    ["Actions", (webhook) => html`<button class="small bad" onClick=${() => remove(webhook)}>Delete</button>`, "actions"],
  ];
  return html`
    <${Heading} title="Webhooks"><button class="primary" onClick=${createWebhook}>New webhook</button><//>
    <${List} path="/webhooks" columns=${columns} watch=${WATCH} expand=${withHealth}
      empty=${html`<${Empty} title="No webhooks yet" hint="A webhook sends each event to your server, and keeps trying for three days." />`} />`;
}

/** @param {Webhook[]} webhooks @param {boolean} _ @param {Options} options */
function withHealth(webhooks, _, options) {
  return Promise.all(webhooks.map(async (webhook) => {
    const deliveries = (/** @type {string} */ status) => api.get(`/webhooks/${webhook.id}/deliveries`, { status }, options);
    const [failed, pending] = await Promise.all([deliveries("failed"), deliveries("pending")]);
    let health = ["Up to date", "good"];
    if (pending.data.length) health = [pending.data.some(hasFailed) ? "Retrying" : "Behind", "warn"];
    if (failed.data.length) health = ["Some failed", "bad"];
    return { ...webhook, health };
  }));
}

/** @param {Delivery} delivery */
const hasFailed = ({ status, last_status, last_error }) => status !== "delivered" && Boolean(last_status || last_error);

/** @param {{id: string, query: {status?: string}}} props */
export function WebhookPage({ id, query: { status = "" } }) {
  const { data: webhook, error } = useLive((options) => api.get(`/webhooks/${id}`, {}, options), [id]);
  if (!webhook) return html`<${Heading} title="Webhook #${id}" back=${BACK} /><${Pending} error=${error} />`;

  const retry = (/** @type {Delivery} */ delivery) => () => api.post(`/webhooks/${id}/deliveries/${delivery.id}/retry`);
  /** @type {Column<Delivery>[]} */
  const columns = [
    ["Event", (delivery) => html`${delivery.type} <small class="muted">${delivery.position}</small>`],
    ["Status", (delivery) => badge(words(delivery.status), TONES[delivery.status])],
    ["Last answer", (delivery) => delivery.last_error ?? delivery.last_status],
    ["Next try", (delivery) => delivery.next_attempt_at && time(delivery.next_attempt_at)],
    ["Tries", (delivery) => delivery.attempts, "number"],
    ["Actions", (delivery) => hasFailed(delivery) && html`<${ActionButton} kind="small" act=${retry(delivery)}>Retry<//>`, "actions"],
  ];
  const tabs = ["", "failed", "pending", "delivered"].map((tab) => [words(tab || "all"), href(`/webhooks/${id}`, { status: tab }), tab === status]);
  return html`
    <${Heading} title="Webhook #${id}" back=${BACK} about="${webhook.url} · ${typesOf(webhook)}" />
    <${Tabs} tabs=${tabs} />
    <${List} path="/webhooks/${id}/deliveries" query=${{ status }} columns=${columns} watch=${WATCH}
      empty=${html`<${Empty} title="No ${status} deliveries" />`} />`;
}

function createWebhook() {
  ask({
    title: "New webhook",
    confirm: "Create webhook",
    body: html`
      <${Field} label="Address" name="url" type="url" placeholder="https://" required />
      <${Field} label="Event types" name="types" hint="Such as order.transitioned, payment.recorded. Leave it empty for all." />`,
    submit: async ({ url, types }) => {
      const { secret } = await api.post("/webhooks", { url, types: types.match(/[^\s,]+/g) ?? undefined });
      showSecret("The webhook’s signing secret", secret);
    },
  });
}

/** @param {Webhook} webhook */
function remove({ id, url }) {
  ask({
    title: "Delete this webhook?",
    confirm: "Delete webhook",
    kind: "primary bad",
    body: html`<p>Nothing more is sent to ${url}, not even the deliveries that are waiting.</p>`,
    submit: () => api.delete(`/webhooks/${id}`),
  });
}
