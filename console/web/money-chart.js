// A month's money in one currency: its sums, a bar for each day, and the same as a table.
/** @import { ReportRow } from "./support" */
/** @import { Column } from "./table.js" */
import { dayName, daysOf, monthName } from "./days.js";
import { money } from "./format.js";
import { Table } from "./table.js";
import { Card, html } from "./ui.js";

/** @typedef {{day: string, paid: number, refunded: number}} Day */

/** The part of a day's width that its bar fills. */
const BAR = 0.7;

/** @param {ReportRow[]} rows */
function add(rows) {
  return { paid: rows.reduce((sum, row) => sum + row.amount_paid, 0), refunded: rows.reduce((sum, row) => sum + row.amount_refunded, 0) };
}

// A reversal can make either sum negative, and then the money went the other way.
const moneyIn = (/** @type {Day} */ { paid, refunded }) => Math.max(paid, 0) + Math.max(-refunded, 0);
const moneyOut = (/** @type {Day} */ { paid, refunded }) => Math.max(refunded, 0) + Math.max(-paid, 0);

/** @param {{month: string, currency: string, rows: ReportRow[]}} props */
export function MoneyChart({ month, currency, rows }) {
  const days = daysOf(month).map((day) => ({ day, ...add(rows.filter((row) => row.day === day)) }));
  const { paid, refunded } = add(rows);
  /** @type {Column<Day>[]} */
  const columns = [
    ["Day", ({ day }) => dayName(day), "whole"],
    ["Paid", (day) => money(day.paid, currency), "number"],
    ["Refunded", (day) => money(day.refunded, currency), "number"],
    ["Net", (day) => money(day.paid - day.refunded, currency), "number"],
  ];
  return html`
    <${Card} title=${currency}>
      <dl class="month-sums">
        <div><dt class="in">Paid</dt><dd>${money(paid, currency)}</dd></div>
        <div><dt class="out">Refunded</dt><dd>${money(refunded, currency)}</dd></div>
        <div><dt>Net</dt><dd>${money(paid - refunded, currency)}</dd></div>
      </dl>
      <${Bars} days=${days} currency=${currency} label="${currency} paid and refunded on each day of ${monthName(month)}. The table below has the amounts." />
      <details>
        <summary>Show the days as a table</summary>
        <${Table} columns=${columns} rows=${days.filter((day) => day.paid || day.refunded)} />
      </details>
    <//>`;
}

/** Money that came in stands on the line, and money that went out hangs from it. @param {{days: Day[], currency: string, label: string}} props */
function Bars({ days, currency, label }) {
  const [top, bottom] = [Math.max(...days.map(moneyIn)), Math.max(...days.map(moneyOut))];
  const scale = 100 / (top + bottom || 1);
  const zero = top * scale;
  return html`
    <div class="day-bars" role="img" aria-label=${label}>
      <small class="muted">${money(top, currency)}</small>
      <svg viewBox="0 0 ${days.length} 100" preserveAspectRatio="none">
        ${days.map((day, n) => html`
          <g>
            <title>${dayName(day.day)}: ${money(day.paid, currency)} paid, ${money(day.refunded, currency)} refunded</title>
            <rect class="day" x=${n} width="1" height="100" />
            <rect class="in" x=${n + (1 - BAR) / 2} width=${BAR} y=${zero - moneyIn(day) * scale} height=${moneyIn(day) * scale} />
            <rect class="out" x=${n + (1 - BAR) / 2} width=${BAR} y=${zero} height=${moneyOut(day) * scale} />
          </g>`)}
        <line x2=${days.length} y1=${zero} y2=${zero} />
      </svg>
      <div class="day-numbers muted">${days.map((_, n) => html`<small>${n + 1}</small>`)}</div>
    </div>`;
}
