// Tables, and paging through a list.
/** @import { Options } from "./orderd.js" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
import { useLive } from "./live.js";
import { api } from "./session.js";
import { Failure, html, Pending } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** About a screen and a half. */
const PAGE_SIZE = 25;

/** The page that each list was left at, so that Back returns to it. @type {Map<string, {filter: string, cursors: string[]}>} */
export const trails = new Map();

/**
 * A heading, what to show of a row, and a class: "number" aligns right, "whole" never wraps, and "actions" hides the heading too.
 * @template T
 * @typedef {[heading: string, cell: (row: T) => ComponentChildren, kind?: "number" | "whole" | "actions"]} Column
 */

/** @template {{id?: number}} T @param {{columns: Column<T>[], rows: T[]}} props */
export function Table({ columns, rows }) {
  return html`
    <table>
      <thead>
        <tr>${columns.map(([heading, , kind]) => html`<th scope="col" class=${kind}><span>${heading}</span></th>`)}</tr>
      </thead>
      <tbody>
        ${rows.map((row) => html`
          <tr key=${row.id}>${columns.map(([heading, cell, kind]) => html`<td class=${kind} data-heading=${heading}>${cell(row)}</td>`)}</tr>`)}
      </tbody>
    </table>`;
}

/**
 * One page of a list at a time, kept up to date.
 * @template {{id?: number}} T
 * @param {object} props
 * @param {string} props.path
 * @param {Options["query"]} [props.query]
 * @param {Column<T>[]} props.columns
 * @param {ComponentChildren} props.empty shown in place of a table with no rows
 * @param {Parameters<typeof useLive>[2]} [props.watch]
 * @param {(rows: any[], first: boolean, options: Options) => Promise<T[]>} [props.expand] adds to a page what the list lacks
 * @param {[string, string]} [props.turns] the words of the buttons that turn the page
 */
export function List({ path, query, columns, empty, watch, expand, turns = ["Newer", "Older"] }) {
  // A cursor belongs to one filter, so another filter starts again at the first page.
  const filter = JSON.stringify([path, query]);
  const [, redraw] = useState({});
  if (trails.get(path)?.filter !== filter) trails.set(path, { filter, cursors: [] });
  const cursors = trails.get(path)?.cursors ?? [];
  const cursor = cursors.at(-1);

  const { data, error } = useLive(async (options) => {
    const page = await api.get(path, { ...query, cursor, limit: PAGE_SIZE }, options);
    return { next: page.next_cursor, rows: expand ? await expand(page.data, !cursor, options) : page.data };
  }, [filter, cursor], watch);

  /** @param {string[]} to */
  function turn(to) {
    trails.set(path, { filter, cursors: to });
    redraw({});
  }
  return html`
    ${data ? html`<${Failure} error=${error} />` : html`<${Pending} error=${error} />`}
    ${data && (data.rows.length ? html`<div class="card flush"><${Table} columns=${columns} rows=${data.rows} /></div>` : empty)}
    ${(cursor || data?.next) && html`
      <nav class="row spread" aria-label="Pages of ${path.split("/").pop()}">
        <button disabled=${!cursor} onClick=${() => turn(cursors.slice(0, -1))}>${turns[0]}</button>
        <span class="muted">Page ${cursors.length + 1}</span>
        <button disabled=${data && !data.next} onClick=${() => data && turn([...cursors, data.next])}>${turns[1]}</button>
      </nav>`}`;
}
