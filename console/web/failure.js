// Errors in the words of the person at the screen. The server speaks of JSON members, versions and minor units.
/** @import { Blocker, Line } from "./api" */
import { words } from "./format.js";
import { Blocked, Problem } from "./orderd.js";

/** @type {Record<string, string>} */
const BY_CODE = {
  "insufficient-funds": "The wallet does not hold that much.",
  "amount-out-of-range": "The amount is out of range: more than is left to pay or refund, or a total below zero or too large.",
  locked: "Somebody else is working on this order. Try again in a moment.",
};

/** What the server says of a member in minor units, and what to say instead. @type {[RegExp, string][]} */
const DETAILS = [
  [/^must be 1 or more, in minor units/, "must be more than zero"],
  [/^would come to -/, "would be below zero"],
];

/** @param {Error} error @param {HTMLFormElement | null} [form] gives the labels of the fields at fault @returns {string[]} sentences */
export function explain(error, form) {
  if (error instanceof TypeError) return ["The server could not be reached."];
  if (error.name === "TimeoutError") return ["The server is not answering."];
  if (!(error instanceof Problem)) return [error.message];
  if (error instanceof Blocked) return error.blockers.map((blocker) => explainBlocker(blocker));
  if (error.body.current_version) return ["Somebody else changed this first, so nothing was saved."];
  const faults = faultsOf(error);
  if (faults.length === 0) return [BY_CODE[error.code] ?? error.message];
  return faults.map(({ pointer, detail }) =>
    `${fieldName(pointer, form)} ${DETAILS.find(([said]) => said.test(detail))?.[1] ?? detail}.`);
}

/** @param {Blocker} blocker @param {Line[]} [lines] give the names of the items that are out of stock */
export function explainBlocker({ code, message, items }, lines = []) {
  if (code === "partly_shipped") return "Some units have shipped. Cancel the remaining units instead.";
  if (!items) return message;
  const shortages = items.map(({ sku, wanted, available }) => {
    const name = lines.find((line) => line.sku?.trim() === sku)?.name;
    return `${name ? `${name} (${sku})` : sku}: ${wanted} wanted, ${available > 0 ? `only ${available}` : "none"} available.`;
  });
  return `Not enough in stock. ${shortages.join(" ")}`;
}

/** The controls that an error is about. A control is named as its member is, like "lines/0/name". @param {Error | undefined} error @param {HTMLFormElement} form */
export const controlsAtFault = (error, form) => faultsOf(error).flatMap(({ pointer }) => controlAt(pointer, form) ?? []);

/** @param {Error | undefined} error @returns {{pointer: string, detail: string}[]} */
const faultsOf = (error) => (error instanceof Problem && error.body.errors?.filter((/** @type {{pointer: string}} */ { pointer }) => pointer)) || [];

/** @param {string} pointer @param {HTMLFormElement | null} [form] @returns {HTMLInputElement | null | undefined} */
const controlAt = (pointer, form) => form?.querySelector(`[name="${CSS.escape(pointer.slice(1))}"]`);

/** @param {string} pointer @param {HTMLFormElement | null} [form] */
function fieldName(pointer, form) {
  const control = controlAt(pointer, form);
  const label = control?.labels?.[0]?.firstElementChild?.textContent;
  if (!label) return words(pointer.slice(1).replace(/s\/(\d+)/g, (_, index) => ` ${Number(index) + 1}`).replaceAll("/", ": "));
  const group = control.closest("fieldset")?.ariaLabel;
  return group ? `${group}: ${label}` : label;
}
