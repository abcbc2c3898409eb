// The keys that servers and staff sign in with.
/** @import { Key } from "./admin" */
/** @import { Column } from "./table.js" */
import { ask, Field, showSecret } from "./forms.js";
import { api, me } from "./session.js";
import { List } from "./table.js";
import { badge, Empty, Facts, Heading, html, time } from "./ui.js";

/** Using a key raises no event, so this page asks. */
const WATCH = { everyMs: 10_000 };

const ROLES = {
  reader: "reads, and changes nothing",
  support: "reads, refunds and credits wallets",
  warehouse: "reads orders and moves them on",
  editor: "writes its own articles",
  backend: "all but keys and webhooks",
  admin: "everything",
};

/** @type {Column<Key>[]} */
const COLUMNS = [
  ["Name", (key) => html`<strong>${key.name}</strong>`],
  ["Starts with", (key) => (key.prefix ? html`<code>${key.prefix}…</code>` : html`<span class="muted">Not known</span>`), "whole"],
  ["Role", (key) => badge(key.role, key.role === "admin" ? "info" : "")],
  ["Rate limit", (key) => key.limit],
  ["Created", (key) => time(key.created_at)],
  ["Last used", lastUse],
  ["Actions", (key) => html`<button class="small bad" onClick=${() => revoke(key)}>Revoke</button>`, "actions"],
];

/** A key without a prefix is older than the record of use, too. @param {Key} key */
function lastUse({ last_used_at, prefix }) {
  return last_used_at ? time(last_used_at) : html`<span class="muted">${prefix ? "Never" : "Not since the upgrade"}</span>`;
}

export function KeysPage() {
  return html`
    <${Heading} title="Keys" about="The history shows a key’s name, so give each person and each server its own.">
      <button class="primary" onClick=${createKey}>New key</button>
    <//>
    <${List} path="/keys" columns=${COLUMNS} watch=${WATCH}
      empty=${html`<${Empty} title="No stored keys" hint="The key in ORDERD_ADMIN_KEY is not listed." />`} />`;
}

function createKey() {
  ask({
    title: "New key",
    confirm: "Create key",
    body: html`
      <${Field} label="Name" name="name" required />
      <${Field} label="Role">
        <select name="role">${Object.entries(ROLES).map(([role, may]) => html`<option value=${role}>${role}: ${may}</option>`)}</select>
      <//>
      <${Field} label="Rate limit" name="limit" hint="Optional. The name of a limit, such as free, pro or enterprise." />`,
    submit: async ({ name, role, limit }) => {
      const { key } = await api.post("/keys", { name: name.trim(), role, limit: limit.trim() || undefined });
      showSecret(`The key for ${name}`, key);
    },
  });
}

/** @param {Key} key */
function revoke(key) {
  const { id, name, prefix } = key;
  ask({
    title: `Revoke the key of ${name}?`,
    confirm: "Revoke key",
    kind: "primary bad",
    body: html`
      <${Facts} facts=${{ "Starts with": prefix && html`<code>${prefix}…</code>`, "Last used": lastUse(key) }} />
      <p>It stops working within seconds, and so does every customer token that it made.</p>
      ${name === me.actor && html`<p class="notice warn">This may be the key that you are signed in with.</p>`}`,
    submit: () => api.delete(`/keys/${id}`),
  });
}
