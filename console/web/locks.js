// The locks that are held now.
/** @import { Column } from "./table.js" */
import { ask } from "./forms.js";
import { api, may } from "./session.js";
import { List } from "./table.js";
import { Empty, Heading, html, time } from "./ui.js";

/** @typedef {{name: string, holders: {actor: string, mode: string, fence: number, expires_at: string}[]}} Lock */

/** Locks raise no events, so this page asks. */
const WATCH = { everyMs: 2000 };

/** @type {Column<Lock>[]} */
const COLUMNS = [
  ["Lock", ({ name }) => (/^order:\d+$/.test(name) ? html`<a href="#/orders/${name.slice("order:".length)}">${name}</a>` : name)],
  ["Held by", ({ holders }) => holders.map(({ actor, mode }) => html`<p>${actor} <small class="muted">${mode}</small></p>`)],
  ["Until", ({ holders }) => holders.map(({ expires_at }) => html`<p>${time(expires_at)}</p>`)],
  ["Fence", ({ holders }) => holders.map(({ fence }) => html`<p>${fence}</p>`), "number"],
  ["Actions", (lock) => may("administer") && html`<button class="small bad" onClick=${() => release(lock)}>Release</button>`, "actions"],
];

export function LocksPage() {
  return html`
    <${Heading} title="Locks" about="While an order’s lock is held, only its holder can change the order." />
    <${List} path="/locks" columns=${COLUMNS} watch=${WATCH} empty=${html`<${Empty} title="No locks are held" />`} />`;
}

/** @param {Lock} lock */
function release({ name }) {
  ask({
    title: `Release ${name}?`,
    confirm: "Release lock",
    kind: "primary bad",
    body: html`<p>Its holder may still be at work, and finds out only at its next request.</p>`,
    submit: () => api.delete(`/locks/${encodeURIComponent(name)}`, { force: true }),
  });
}
