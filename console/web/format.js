// Money, times and names as people read and type them.

/** @type {Record<string, number>} each currency's decimals by ISO 4217 */
const DECIMALS = await (await fetch("currencies.json")).json();

export const CURRENCIES = Object.keys(DECIMALS);

/** Writes minor units as a decimal, by moving the point: dividing would round large amounts. @param {number} amount @param {string} currency */
export function decimal(amount, currency) {
  const places = DECIMALS[currency] ?? 0;
  const digits = String(Math.abs(amount)).padStart(places + 1, "0");
  return (amount < 0 ? "-" : "") + (places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

/** @param {number} amount in minor units @param {string} currency */
export function money(amount, currency) {
  const places = DECIMALS[currency] ?? 0;
  const style = { style: /** @type {const} */ ("currency"), currency, minimumFractionDigits: places, maximumFractionDigits: places };
  return new Intl.NumberFormat(undefined, style).format(/** @type {`${number}`} */ (decimal(amount, currency)));
}

/** Reads a typed amount as minor units, and throws rather than round or guess. @param {string} text @param {string} currency */
export function parseMoney(text, currency) {
  const places = DECIMALS[currency];
  // A comma is a decimal point only where people write it so; elsewhere "1,200" means twelve hundred.
  const plain = (0.5).toLocaleString().includes(",") ? text.replace(",", ".") : text;
  const [, whole, fraction = ""] = /^(-?\d+)(?:\.(\d+))?$/.exec(plain.trim()) ?? [];
  const amount = Number(whole + fraction.padEnd(places, "0"));
  if (!Number.isSafeInteger(amount) || fraction.length > places) {
    throw new Error(`“${text}” is not an amount in ${currency}. Write it like ${decimal(12 * 10 ** places, currency)}.`);
  }
  return amount;
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export const dateTime = (time) => DATE_TIME.format(new Date(time));

/** Turns "pending_payment" into "Pending payment". @param {string} name */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
