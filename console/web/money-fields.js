// The fields in which money is typed.
import { CURRENCIES, moneyInWords, moneyToType, tryParseMoney } from "./format.js";
import { Field } from "./forms.js";
import { html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/**
 * Says under the field how the text was understood. Read the field with parseMoney.
 * @param {{currency: string, amount?: number, label?: string, [attribute: string]: any}} props `amount` is what it holds until it is typed in
 */
export function AmountField({ currency, amount, label = `Amount in ${currency}`, ...input }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const offered = amount === undefined ? "" : moneyToType(amount, currency);
  const text = typed ?? offered;
  const understood = tryParseMoney(text, currency);
  let hint = "\u00a0"; // keeps the line, so that the form does not jump
  if (text.trim()) hint = understood === null ? `Not an amount in ${currency}` : `= ${moneyInWords(understood, currency)}`;
  return html`
    <${Field} label=${label} name="amount" inputmode="decimal" required value=${text} hint=${html`<output>${hint}</output>`}
      onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTyped(target.value)} ...${input} />`;
}

export function CurrencyField() {
  return html`
    <${Field} label="Currency">
      <select name="currency">${CURRENCIES.map((code) => html`<option selected=${code === "EUR"}>${code}</option>`)}</select>
    <//>`;
}
