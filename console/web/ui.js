// The small parts that every page is made of. Preact writes each value as text, never as markup.
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { explain } from "./failure.js";
import { dateTime } from "./format.js";
import { Problem } from "./orderd.js";
import { useEffect } from "./vendor-hooks.js";
import htm from "./vendor-htm.js";
import { h } from "./vendor-preact.js";

export const html = htm.bind(h);

/** The address at which each list was seen last, filters and all, by its bare address. @type {Map<string, string>} */
export const lastSeen = new Map();

/** @param {{title: string, badge?: ComponentChildren, about?: ComponentChildren, back?: [string, string], children?: ComponentChildren}} props */
export function Heading({ title, badge, about, back, children }) {
  useEffect(() => void (document.title = `${title} · orderd`), [title]);
  return html`
    <header class="heading">
      ${back && html`<a class="back" href=${lastSeen.get(back[1]) ?? back[1]}>${back[0]}</a>`}
      <div>
        <div class="row"><h1>${title}</h1>${badge}</div>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      <div class="row">${children}</div>
    </header>`;
}

/** @param {{title: string, action?: ComponentChildren, children: ComponentChildren}} props */
export function Card({ title, action, children }) {
  return html`<section class="card stack"><div class="row spread"><h2>${title}</h2>${action}</div>${children}</section>`;
}

/** @param {{title: string, hint?: string, children?: ComponentChildren}} props */
export function Empty({ title, hint, children }) {
  return html`<div class="card empty"><h2>${title}</h2>${hint && html`<p class="muted">${hint}</p>`}${children}</div>`;
}

/** Links that choose what a page shows. @param {{tabs: [label: string, href: string, current: boolean][]}} props */
export function Tabs({ tabs }) {
  return html`
    <nav class="tabs" aria-label="Views">
      ${tabs.map(([label, href, current]) => html`<a href=${href} aria-current=${current ? "page" : undefined}>${label}</a>`)}
    </nav>`;
}

/** @param {{error?: Error, form?: HTMLFormElement | null}} props */
export function Failure({ error, form }) {
  if (!error) return null;
  return html`
    <div class="notice bad" role="alert">
      ${explain(error, form).map((text) => html`<p>${text}</p>`)}
      ${error instanceof Problem && error.code && html`
        <small><a href="/problems/${error.code}" target="_blank">What to do</a> · Request ${error.body.request_id}</small>`}
    </div>`;
}

/** Labelled values, without the empty ones. @param {{facts: Record<string, ComponentChildren>, kind?: string}} props */
export function Facts({ facts, kind = "" }) {
  return html`<dl class="facts ${kind}">${Object.entries(facts).map(([label, value]) => (value ? html`<dt>${label}</dt><dd>${value}</dd>` : null))}</dl>`;
}

/** Stands in for a page whose data has not come. @param {{error?: Error}} props */
export function Pending({ error }) {
  return error ? html`<${Failure} error=${error} />` : html`<p class="loading muted" role="status">Loading…</p>`;
}

/** @param {string} at */
export const time = (at) => html`<time datetime=${at} title=${at}>${dateTime(at)}</time>`;

/** @param {string} text @param {string} [tone] good, warn, bad or info */
export const badge = (text, tone = "") => html`<span class="badge ${tone}">${text}</span>`;

/** The address of a view, without its empty parameters. @param {string} path @param {Record<string, string | null | undefined>} query */
export function href(path, query) {
  const params = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#${path}${params.size ? `?${params}` : ""}`;
}
