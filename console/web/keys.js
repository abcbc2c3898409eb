// The keys that servers and staff sign in with.
/** @import { Key } from "./api" */
/** @import { Column } from "./table.js" */
import { ask, Field, showSecret } from "./forms.js";
import { api, me } from "./session.js";
import { List } from "./table.js";
import { badge, Empty, Heading, html, time } from "./ui.js";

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
  ["Role", (key) => badge(key.role, key.role === "admin" ? "info" : "")],
  ["Rate limit", (key) => key.limit],
  ["Created", (key) => time(key.created_at)],
  ["Actions", (key) => html`<button class="small bad" onClick=${() => revoke(key)}>Revoke</button>`, "actions"],
];

export function KeysPage() {
  return html`
    <${Heading} title="Keys" about="The history shows a key’s name, so give each person and each server its own.">
      <button class="primary" onClick=${createKey}>New key</button>
    <//>
    <${List} path="/keys" columns=${COLUMNS} empty=${html`<${Empty} title="No stored keys" hint="The key in ORDERD_ADMIN_KEY is not listed." />`} />`;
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
function revoke({ id, name }) {
  ask({
    title: `Revoke the key of ${name}?`,
    confirm: "Revoke key",
    kind: "primary bad",
    body: html`
      <p>It stops working within seconds, and so does every customer token that it made.</p>
      ${name === me.actor && html`<p class="notice warn">This may be the key that you are signed in with.</p>`}`,
    submit: () => api.delete(`/keys/${id}`),
  });
}
