// The console's frame: signing in, the sidebar, and which page an address shows.
import { Announcements } from "./announce.js";
import { closeDialogs, confirmLoss, hideDialogs, showDialogs } from "./dialog.js";
import { keepFocusOnPage } from "./focus.js";
import { Field, Form } from "./forms.js";
import { useAnswering, useListener, useStream } from "./live.js";
import { Problem } from "./orderd.js";
import { homeOf, SECTIONS } from "./routes.js";
import { forgetToken, hasUnsavedWork, isOutdated, may, me, savedToken, signIn, signOut } from "./session.js";
import { trails } from "./table.js";
import { Empty, Heading, html, lastSeen } from "./ui.js";
import { Unanswered } from "./unanswered.js";
import { useEffect, useState } from "./vendor-hooks.js";
import { render } from "./vendor-preact.js";

function Console() {
  const [hash, setHash] = useState(location.hash);
  useListener(window, "hashchange", () => setHash(location.hash));

  const sections = SECTIONS.filter((section) => may(section.needs));
  const [, path = homeOf(me.role), id, search] = /^#\/([^/?]+)(?:\/(\d+|new))?(?:\?(.*))?$/.exec(hash) ?? [];
  const current = sections.find((section) => section.path === path);
  const Page = (id ? current?.one : current?.list) ?? Nowhere;
  if (!id) lastSeen.set(`#/${path}`, hash.startsWith(`#/${path}`) ? hash : `#/${path}`);

  // What loading a page would do: start at the top, with the keyboard in the content.
  useEffect(() => {
    document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path, id]);

  return html`
    <div class="shell">
      <${Sidebar} sections=${sections} current=${current} />
      <main class="stack" tabindex="-1">
        <${Announcements} />
        <${Unanswered} />
        <${Page} key="${path}/${id}" id=${id} query=${Object.fromEntries(new URLSearchParams(search))} />
      </main>
    </div>`;
}

/** On a phone, the sections fold away behind a button. @param {{sections: typeof SECTIONS, current?: typeof SECTIONS[0]}} props */
function Sidebar({ sections, current }) {
  const [open, setOpen] = useState(false);
  const choose = () => {
    trails.clear();
    setOpen(false);
  };
  return html`
    <header class="sidebar ${open ? "open" : ""}">
      <a class="brand" href="#/" onClick=${choose}><img src="icon.svg" alt="" />orderd</a>
      <button class="small menu" aria-expanded=${open} onClick=${() => setOpen(!open)}>Menu</button>
      <nav aria-label="Sections">
        ${sections.map((section) => section.label && html`
          ${section.apart && html`<hr />`}
          <a href="#/${section.path}" onClick=${choose} aria-current=${section === current ? "page" : undefined}>
            <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=${section.icon} /></svg>${section.label}
          </a>`)}
      </nav>
      <div class="account">
        <${Connection} />
        <a class="roomy" href="/docs">API reference</a>
        <span class="roomy who"><strong>${me.actor}</strong> ${me.actor !== me.role && html`<span class="muted">${me.role}</span>`}</span>
        <button class="small" onClick=${confirmSignOut}>Sign out</button>
      </div>
    </header>`;
}

/** Apart from the page, because drawing that again would put a half-typed filter back to what the address says. */
function Connection() {
  const connected = useStream(showSignIn);
  const answering = useAnswering();
  let [text, tone] = ["Live", "good"];
  if (!answering) [text, tone] = ["Not answering", "bad"];
  if (!connected) [text, tone] = ["Connecting…", "warn"];
  return html`<span class="connection ${tone}" role="status">${text}</span>`;
}

function confirmSignOut() {
  if (!hasUnsavedWork()) return signOut();
  confirmLoss({
    title: "Sign out and lose unsaved work?",
    text: "This tab holds a draft that is not saved, or a change that got no answer.",
    stay: "Stay",
    go: "Sign out anyway",
    then: signOut,
  });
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
  const before = me?.actor;
  await signIn(token);
  render(html`<${Console} />`, document.body);
  if (me.actor === before) showDialogs();
  else closeDialogs();
}

/** @param {Error} [cause] */
function showSignIn(cause) {
  const refused = cause instanceof Problem && cause.status === 401;
  if (refused) forgetToken();
  hideDialogs();
  render(html`<${SignIn} notice=${refused ? "Your key or sign-in link is no longer valid." : cause?.message} />`, document.body);
}

// The second half of a double click would land on whatever the first half has put under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("button:not(nav *, .menu), a:not(.months *)"))) return;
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

// Drafts and unanswered writes end with the tab, so the browser asks before closing it.
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());

keepFocusOnPage();
const token = savedToken();
if (token) enter(token).catch(showSignIn);
else showSignIn();
