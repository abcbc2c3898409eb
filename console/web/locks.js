// The locks that are held now.
/** @import { Lock } from "./admin" */
/** @import { Column } from "./table.js" */
import { ask } from "./forms.js";
import { Conflict } from "./orderd.js";
import { api, may } from "./session.js";
import { List } from "./table.js";
import { Empty, Heading, html, time } from "./ui.js";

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

/** Releases the holders that were on the screen, and nobody who came later. @param {Lock} lock */
function release({ name, holders }) {
  ask({
    title: `Release ${name}?`,
    confirm: "Release lock",
    kind: "primary bad",
    body: html`<p>This takes the lock from <strong>${actorsOf(holders)}</strong>, who may still be at work and will find out only at the next request.</p>`,
    submit: () => api.delete(`/locks/${encodeURIComponent(name)}`, { force: true, fence: holders.at(-1)?.fence }).catch((error) => {
      if (!(error instanceof Conflict)) throw error;
      throw new Error(`The lock has changed hands, so nothing was released. It is now held by ${actorsOf(error.current.holders)}.`);
    }),
  });
}

/** @param {Lock["holders"]} holders */
const actorsOf = (holders) => [...new Set(holders.map(({ actor }) => actor))].join(", ");
