// Money, times and names as people read and type them.

/** @type {Record<string, number>} each currency's decimals by ISO 4217 */
const DECIMALS = await (await fetch("currencies.json")).json();

export const CURRENCIES = Object.keys(DECIMALS);

/** Writes minor units as a decimal, by moving the point: dividing would round large amounts. @param {number} amount @param {string} currency */
function decimal(amount, currency) {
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

/**
 * An amount that cannot be misread: the currency is named, and only a space groups digits. "KWD 1.000" is "1 Kuwaiti dinar".
 * @param {number} amount in minor units @param {string} currency
 */
export function moneyInWords(amount, currency) {
  const places = DECIMALS[currency] ?? 0;
  const format = new Intl.NumberFormat(undefined, {
    style: "currency", currency, currencyDisplay: "name", minimumFractionDigits: places === 2 ? 2 : 0, maximumFractionDigits: places,
  });
  const parts = format.formatToParts(/** @type {`${number}`} */ (decimal(amount, currency)));
  return parts.map(({ type, value }) => (type === "group" ? "\u202f" : value)).join("");
}

/** The decimal mark of the user's language. */
const POINT = (0.5).toLocaleString().includes(",") ? "," : ".";

/** An amount as its user would type it. @param {number} amount in minor units @param {string} currency */
export const moneyToType = (amount, currency) => decimal(amount, currency).replace(".", POINT);

/** Digits that are grouped in threes, or as in India, by one kind of mark. */
const GROUPED = /^[1-9]\d{0,2}(?=([., '’]))(?:\1\d{2,3})*\1\d{3}$/;

/** Reads a typed or pasted amount as minor units, and gives null rather than round. @param {string} text @param {string} currency */
export function tryParseMoney(text, currency) {
  const places = DECIMALS[currency] ?? 0;
  const symbol = money(0, currency).replace(/[\d\s.,]/g, "").normalize("NFKC");
  const plain = text.normalize("NFKC").replace(symbol, "").replace(new RegExp(currency, "i"), "").replace("−", "-").trim();
  const digits = plain.replace(/^-\s*/, "");

  let [, whole = digits, mark = "", fraction = ""] = /^(.*)([.,])(\d*)$/.exec(digits) ?? [];
  // "1,200" could be either. Its mark is a decimal mark only where the user's language and the currency both have one.
  const groupsOnly = GROUPED.test(digits) && (mark !== POINT || places === 0 || whole.includes(mark));
  if (groupsOnly) [whole, mark, fraction] = [digits, "", ""];
  if (GROUPED.test(whole) && !(mark && whole.includes(mark))) whole = whole.replace(/\D/g, "");

  if (!/^\d+$/.test(whole + fraction) || fraction.length > places) return null;
  const amount = Number(whole + fraction.padEnd(places, "0"));
  if (!Number.isSafeInteger(amount)) return null;
  return plain.startsWith("-") ? -amount : amount;
}

/** The same for a form that is being sent: it throws. @param {string} text @param {string} currency */
export function parseMoney(text, currency) {
  const amount = tryParseMoney(text, currency);
  if (amount !== null) return amount;
  throw new Error(`“${text}” is not an amount in ${currency}. Write it like ${moneyToType(12 * 10 ** DECIMALS[currency], currency)}.`);
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export const dateTime = (time) => DATE_TIME.format(new Date(time));

/** Turns "pending_payment" into "Pending payment". @param {string} name */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
