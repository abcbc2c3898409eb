// The console's frame: signing in, the sidebar, and which page an address shows.
/** @import { Permission } from "./session.js" */
import { ArticlePage } from "./article.js";
import { ArticlesPage } from "./articles.js";
import { Field, Form } from "./forms.js";
import { HealthPage } from "./health.js";
import { KeysPage } from "./keys.js";
import { useListener, useStream } from "./live.js";
import { LocksPage } from "./locks.js";
import { OrderPage } from "./order.js";
import { Problem } from "./orderd.js";
import { OrdersPage } from "./orders.js";
import { forgetToken, isOutdated, may, me, savedToken, signIn, signOut } from "./session.js";
import { Empty, Heading, html } from "./ui.js";
import { useEffect, useState } from "./vendor-hooks.js";
import { render } from "./vendor-preact.js";
import { WalletPage } from "./wallet.js";
import { WalletsPage } from "./wallets.js";
import { WebhookPage, WebhooksPage } from "./webhooks.js";

/** #/orders shows `list`, and #/orders/7 shows `one`. @type {{path: string, label: string, needs: Permission, list: Function, one?: Function, icon: string}[]} */
const SECTIONS = [
  { path: "orders", label: "Orders", needs: "readOrders", list: OrdersPage, one: OrderPage, icon: "M10 2l7 4v8l-7 4-7-4V6zM3 6l7 4 7-4M10 10v8" },
  { path: "wallets", label: "Wallets", needs: "readWallets", list: WalletsPage, one: WalletPage, icon: "M3 6h14v10H3V4h12v2M13 11h1" },
  { path: "articles", label: "Articles", needs: "readArticles", list: ArticlesPage, one: ArticlePage, icon: "M4 2h8l4 4v12H4zM7 10h6M7 14h6" },
  { path: "locks", label: "Locks", needs: "read", list: LocksPage, icon: "M4 9h12v8H4zM7 9V6a3 3 0 016 0v3" },
  { path: "webhooks", label: "Webhooks", needs: "administer", list: WebhooksPage, one: WebhookPage, icon: "M17 3L3 9l6 2 2 6zM9 11l8-8" },
  { path: "keys", label: "Keys", needs: "administer", list: KeysPage, icon: "M9 11a3.5 3.5 0 10-5 5 3.5 3.5 0 005-5l8-8M14 6l2.5 2.5" },
  { path: "health", label: "Health", needs: "read", list: HealthPage, icon: "M2 10h4l2-6 4 12 2-6h4" },
];

function Console() {
  const [hash, setHash] = useState(location.hash);
  useListener(window, "hashchange", () => setHash(location.hash));

  const sections = SECTIONS.filter((section) => may(section.needs));
  const [, path = sections[0].path, id, search] = /^#\/([^/?]+)(?:\/(\d+|new))?(?:\?(.*))?$/.exec(hash) ?? [];
  const current = sections.find((section) => section.path === path);
  const Page = (id ? current?.one : current?.list) ?? Nowhere;

  // What loading a page would do: start at the top, with the keyboard in the content.
  useEffect(() => {
    document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path, id]);

  return html`
    <div class="shell">
      <header class="sidebar">
        <a class="brand" href="#/"><img src="icon.svg" alt="" />orderd</a>
        <nav aria-label="Sections">
          ${sections.map((section) => html`
            <a href="#/${section.path}" aria-current=${section === current ? "page" : undefined}>
              <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=${section.icon} /></svg>${section.label}
            </a>`)}
        </nav>
        <div class="account">
          <${Connection} />
          <a class="roomy" href="/docs">API reference</a>
          <span class="roomy who"><strong>${me.actor}</strong> ${me.actor !== me.role && html`<span class="muted">${me.role}</span>`}</span>
          <button class="small" onClick=${signOut}>Sign out</button>
        </div>
      </header>
      <main class="stack" tabindex="-1">
        <${Page} key="${path}/${id}" id=${id} query=${Object.fromEntries(new URLSearchParams(search))} />
      </main>
    </div>`;
}

/** Apart from the page, because drawing that again would put a half-typed filter back to what the address says. */
function Connection() {
  const connected = useStream(showSignIn);
  return html`<span class="connection ${connected ? "good" : "warn"}" role="status">${connected ? "Live" : "Connecting…"}</span>`;
}

function Nowhere() {
  return html`<${Heading} title="No such page" /><${Empty} title="Nothing is here" hint="The address is wrong, or your role may not see this page." />`;
}

/** @param {{notice?: string}} props */
function SignIn({ notice }) {
  useEffect(() => {
    document.title = "Sign in · orderd";
    document.querySelector("input")?.focus();
  }, []);
  return html`
    <main class="leaflet sign-in">
      <p class="brand"><img src="icon.svg" alt="" />orderd</p>
      <div class="card">
        <h1>Sign in</h1>
        ${notice && html`<p class="notice warn" role="status">${notice}</p>`}
        <${Form} confirm="Sign in" submit=${(/** @type {{key: string}} */ { key }) => enter(key.trim())}>
          <${Field} label="Key" name="key" type="password" autocomplete="current-password" required pattern="\\s*[ -~]+\\s*"
            hint="A new server writes its first key to the file orderd.key." />
        <//>
      </div>
      <p class="muted"><small>The key stays in this tab until you close it. <a href="/docs">API reference</a></small></p>
    </main>`;
}

/** @param {string} token */
async function enter(token) {
  await signIn(token);
  render(html`<${Console} />`, document.body);
}

/** @param {Error} [cause] */
function showSignIn(cause) {
  const refused = cause instanceof Problem && cause.status === 401;
  if (refused) forgetToken();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  render(html`<${SignIn} notice=${refused ? "Your key or sign-in link is no longer valid." : cause?.message} />`, document.body);
}

// The second half of a double click would land on whatever the first half has put under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("button:not(nav *), a"))) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// A sign-in link pasted into an open tab changes only the hash.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

// Back can wake a page that the browser kept in memory, with the key of somebody who has signed out since.
addEventListener("pageshow", (event) => {
  if (!event.persisted || !isOutdated()) return;
  document.body.replaceChildren(); // an unsaved draft lets the user refuse the reload
  location.reload();
});

const token = savedToken();
if (token) enter(token).catch(showSignIn);
else showSignIn();
