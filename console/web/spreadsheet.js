// Saving a list as a spreadsheet.
/** @import { Options } from "./orderd.js" */
import { TIME_ZONE } from "./days.js";
import { ActionButton } from "./forms.js";
import { api } from "./session.js";
import { html } from "./ui.js";

/** @typedef {{path: string, query: Options["query"], name: string}} Sheet `name` is the file's */

/** A button of its own for each query, so that an error about one list does not stay beside the next. @param {Sheet & {kind?: string, children: string}} props */
export function SheetButton({ kind, children, ...sheet }) {
  return html`<${ActionButton} key=${JSON.stringify(sheet)} kind=${kind} act=${() => save(sheet)}>${children}<//>`;
}

/** A plain link cannot carry the key, so the file is fetched and then saved. @param {Sheet} sheet */
async function save({ path, query, name }) {
  const inZone = { ...query, time_zone: TIME_ZONE };
  const first = await api.get(path, { ...inZone, limit: 1 });
  if (first.data.length === 0) throw new Error("The list is empty, so there is nothing to export.");

  const response = await api.request("GET", path, { query: { ...inZone, format: "xlsx" } });
  const link = Object.assign(document.createElement("a"), { download: `${name}.xlsx`, href: URL.createObjectURL(await response.blob()) });
  link.click();
  URL.revokeObjectURL(link.href);
}
