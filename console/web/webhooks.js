// Webhooks, and what became of their deliveries.
/** @import { Delivery, Webhook } from "./admin" */
/** @import { Options } from "./orderd.js" */
/** @import { Column } from "./table.js" */
import { words } from "./format.js";
import { ActionButton, ask, Field, showSecret } from "./forms.js";
import { useLive } from "./live.js";
import { api } from "./session.js";
import { List } from "./table.js";
import { badge, Empty, Heading, href, html, Pending, Tabs, time } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** A webhook with a page of its pending deliveries, and whether any was given up. @typedef {Webhook & {pending: Delivery[], anyFailed: boolean}} Checked */

/** Deliveries raise no events, so these pages ask. */
const WATCH = { everyMs: 2000 };
const LIST_WATCH = { everyMs: 5000 };
const BACK = ["Webhooks", "#/webhooks"];

/** @param {Webhook} webhook */
const typesOf = ({ types }) => types?.join(", ") || "All events";

/** @param {Webhook} webhook @param {Options} options @returns {Promise<Checked>} */
async function check(webhook, options) {
  const deliveries = (/** @type {Options["query"]} */ query) => api.get(`/webhooks/${webhook.id}/deliveries`, query, options);
  const [failed, pending] = await Promise.all([deliveries({ status: "failed", limit: 1 }), deliveries({ status: "pending" })]);
  return { ...webhook, pending: pending.data, anyFailed: failed.data.length > 0 };
}

/** @param {Checked} webhook */
function healthBadge({ down_since, paused_until, pending, anyFailed }) {
  if (down_since) return badge("Receiver down", "bad");
  if (paused_until) return badge("Paused", "warn");
  if (anyFailed) return badge("Some failed", "bad");
  if (pending.some(({ last_error }) => last_error)) return badge("Retrying", "warn");
  return pending.length ? badge("Behind", "warn") : badge("Up to date", "good");
}

export function WebhooksPage() {
  /** @type {Column<Checked>[]} */
  const columns = [
    ["Address", (webhook) => html`<a class="row-link" href="#/webhooks/${webhook.id}">${webhook.url}</a>`],
    ["Events", typesOf],
    ["Deliveries", healthBadge],
    ["Actions", (webhook) => html`<button class="small bad" onClick=${() => remove(webhook)}>Delete</button>`, "actions"],
  ];
  /** @type {(webhooks: Webhook[], first: boolean, options: Options) => Promise<Checked[]>} */
  const checkAll = (webhooks, _, options) => Promise.all(webhooks.map((webhook) => check(webhook, options)));
  return html`
    <${Heading} title="Webhooks"><button class="primary" onClick=${createWebhook}>New webhook</button><//>
    <${List} path="/webhooks" columns=${columns} watch=${LIST_WATCH} expand=${checkAll}
      empty=${html`<${Empty} title="No webhooks yet" hint="A webhook sends each event to your server, and keeps trying for three days." />`} />`;
}

/** @param {{id: string, query: {status?: string}}} props */
export function WebhookPage({ id, query: { status = "" } }) {
  const path = `/webhooks/${id}`;
  const [lastRetry, setLastRetry] = useState("");
  const { data: webhook, error } = useLive(async (options) => check(await api.get(path, {}, options), options), [id], WATCH);
  if (!webhook) return html`<${Heading} title="Webhook #${id}" back=${BACK} /><${Pending} error=${error} />`;

  async function retryAll() {
    const { retried } = await api.post(`${path}/retry`);
    setLastRetry(retried === 1 ? "1 delivery" : `${retried} deliveries`);
  }
  /** @param {Delivery} delivery */
  async function retryOne(delivery) {
    await api.post(`${path}/deliveries/${delivery.id}/retry`);
    setLastRetry(`${delivery.type} of ${subjectName(delivery.subject)}`);
  }
  const tabs = ["", "pending", "failed", "delivered"].map((tab) => [words(tab || "all"), href(path, { status: tab }), tab === status]);
  const empty = status === "failed" && webhook.pending.length
    ? html`
      <${Empty} title="Some deliveries have not arrived yet" hint="A delivery counts as failed only after three days of tries. Until then it is pending.">
        <a href=${href(path, { status: "pending" })}>Show the pending deliveries</a>
      <//>`
    : html`<${Empty} title="No ${status} deliveries" />`;
  return html`
    <${Heading} title="Webhook #${id}" badge=${healthBadge(webhook)} back=${BACK} about="${webhook.url} · ${typesOf(webhook)}">
      ${(webhook.anyFailed || webhook.pending.length > 0) && html`<${ActionButton} kind="primary" act=${retryAll}>Retry all<//>`}
    <//>
    <${Outage} webhook=${webhook} />
    ${lastRetry && html`<p class="notice info" role="status">Queued ${lastRetry} for another try.</p>`}
    <${Tabs} tabs=${tabs} />
    <${List} path="${path}/deliveries" query=${{ status }} columns=${deliveryColumns(webhook, retryOne)} watch=${WATCH} empty=${empty} />`;
}

/** @param {{webhook: Webhook}} props */
function Outage({ webhook: { down_since, paused_until } }) {
  if (!down_since && !paused_until) return null;
  return html`
    <div class="notice ${down_since ? "bad" : "warn"}">
      ${down_since && html`<p><strong>The receiver has been down since ${time(down_since)}.</strong> Deliveries wait, and go out by themselves when it is back.</p>`}
      ${paused_until && html`<p><strong>The receiver asked for a pause until ${time(paused_until)}.</strong> Retry ends the pause.</p>`}
    </div>`;
}

/** @param {Webhook} webhook @param {(delivery: Delivery) => Promise<void>} retry @returns {Column<Delivery>[]} */
function deliveryColumns({ down_since, paused_until }, retry) {
  /** While the receiver is down or paused, a delivery's own time has no say. @param {string} due */
  function nextTry(due) {
    if (down_since) return "When the receiver is back";
    return time(paused_until && paused_until > due ? paused_until : due);
  }
  return [
    ["Event", (delivery) => delivery.type, "whole"],
    ["About", (delivery) => subjectLink(delivery.subject), "whole"],
    ["Status", deliveryBadge],
    ["Last answer", (delivery) => delivery.last_error ?? delivery.last_status],
    ["Next try", (delivery) => delivery.next_attempt_at && nextTry(delivery.next_attempt_at)],
    ["Tries", (delivery) => delivery.attempts, "number"],
    ["Actions", (delivery) => delivery.status !== "delivered" && html`<${ActionButton} kind="small" act=${() => retry(delivery)}>Retry<//>`, "actions"],
  ];
}

/** @param {Delivery} delivery */
function deliveryBadge({ status, attempts }) {
  if (status === "pending") return badge(attempts ? "Retrying" : "Not tried yet", "warn");
  return badge(words(status), status === "failed" ? "bad" : "good");
}

/** @param {string} subject like order:7 */
const subjectName = (subject) => subject.replace(/:(?=\d+$)/, " #");

/** @param {string} subject */
function subjectLink(subject) {
  const [, kind, id] = subject.match(/^(order|article):(\d+)$/) ?? [];
  return kind ? html`<a href="#/${kind}s/${id}">${subjectName(subject)}</a>` : subjectName(subject);
}

function createWebhook() {
  ask({
    title: "New webhook",
    confirm: "Create webhook",
    body: html`
      <${Field} label="Address" name="url" type="url" placeholder="https://" required />
      <${Field} label="Event types" name="types" hint="Such as order.transitioned, payment.recorded. Leave it empty for all but order.imported." />`,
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
