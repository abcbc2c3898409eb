// The small parts that every page is made of. Preact writes each value as text, never as markup.
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { dateTime } from "./format.js";
import { Blocked, Problem } from "./orderd.js";
import { useEffect } from "./vendor-hooks.js";
import htm from "./vendor-htm.js";
import { h } from "./vendor-preact.js";

export const html = htm.bind(h);

/** @param {{title: string, badge?: ComponentChildren, about?: ComponentChildren, back?: [string, string], children?: ComponentChildren}} props */
export function Heading({ title, badge, about, back, children }) {
  useEffect(() => void (document.title = `${title} · orderd`), [title]);
  return html`
    <header class="heading">
      ${back && html`<a class="back" href=${back[1]}>${back[0]}</a>`}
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

/** The server's own words for these count in minor units, which would mislead here. @type {Record<string, string>} */
const MONEY_PROBLEMS = {
  "insufficient-funds": "The wallet does not hold that much.",
  "amount-out-of-range": "The amount is out of range: more than is left to pay or refund, or a total below zero or too large.",
};

/** @param {{error?: Error}} props */
export function Failure({ error }) {
  if (!error) return null;
  if (!(error instanceof Problem)) {
    return html`<p class="notice bad" role="alert">${error instanceof TypeError ? "The server could not be reached." : error.message}</p>`;
  }
  return html`
    <div class="notice bad" role="alert">
      <strong>${error.body.title}</strong>
      <p>${error instanceof Blocked ? error.blockers.map((blocker) => blocker.message).join(" ") : (MONEY_PROBLEMS[error.code] ?? error.message)}</p>
      ${error.code && html`<small><a href="/problems/${error.code}" target="_blank">What to do</a> · Request ${error.body.request_id}</small>`}
    </div>`;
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
