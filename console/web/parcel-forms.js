// The dialogs that ship, cancel and return units, and those that correct such a record.
/** @import { Order } from "./api" */
/** @import { UnitRecord, Units } from "./parcels" */
import { askAbout } from "./ask-about.js";
import { money, parseMoney, words } from "./format.js";
import { Field } from "./forms.js";
import { AmountField } from "./money-fields.js";
import { describeUnits } from "./parcel-words.js";
import { offerRefund } from "./refund.js";
import { html } from "./ui.js";
import { readPicked, readWorth, UnitPicker, Worth } from "./unit-picker.js";
import { leaves, openUnits, toCancel, toReturn, toShip } from "./units.js";

const TRACKING = /** @type {const} */ (["carrier", "tracking", "tracking_url", "location"]);

const REASON = html`<${Field} label="Reason" name="reason" hint="Optional. It goes into the history." />`;

/** @param {{parcel?: UnitRecord}} props */
function TrackingFields({ parcel }) {
  return html`
    <div class="columns">
      <${Field} label="Carrier" name="carrier" defaultValue=${parcel?.carrier ?? ""} />
      <${Field} label="Tracking number" name="tracking" defaultValue=${parcel?.tracking ?? ""} />
    </div>
    <div class="columns">
      <${Field} label="Tracking link" name="tracking_url" type="url" placeholder="https://" defaultValue=${parcel?.tracking_url ?? ""} />
      <${Field} label="Sent from" name="location" defaultValue=${parcel?.location ?? ""} />
    </div>`;
}

/** Only what was typed over, so that a colleague's correction of another field stays. @param {Record<string, string>} fields @param {UnitRecord} [before] */
function changedTracking(fields, before) {
  return Object.fromEntries(TRACKING.filter((name) => fields[name] !== (before?.[name] ?? "")).map((name) => [name, fields[name].trim() || null]));
}

/** @param {Order} shown */
export function shipParcel(shown) {
  askAbout("order", shown, {
    title: `Ship a parcel of order #${shown.id}`,
    confirm: "Ship parcel",
    body: (order) => html`<${UnitPicker} choices=${toShip(order)} all /><${TrackingFields} />`,
    refusal: (order) => toShip(order).length === 0 && "Nothing of this order can ship now.",
    submit: (fields, write) => write.post(`/orders/${shown.id}/shipments`, { lines: readPicked(fields), ...changedTracking(fields) }),
  });
}

/** @param {Order} order @param {Units[]} picked */
function cancelsAll(order, picked) {
  const open = openUnits(order);
  const takesAll = open.every(({ line, left }) => picked.some(({ id, quantity }) => id === line.id && quantity === left));
  return order.fulfillment === "none" && open.length > 0 && takesAll;
}

/** @param {Order} shown */
export function cancelUnits(shown) {
  const path = `/orders/${shown.id}/cancellations`;
  askAbout("order", shown, {
    title: `Cancel units of order #${shown.id}`,
    confirm: "Cancel these units",
    kind: "primary bad",
    body: (order) => html`
      <${UnitPicker} choices=${toCancel(order)} outcome=${(/** @type {Units[]} */ picked) => html`
        <${Worth} ...${{ order, path, picked }} />
        <p class=${cancelsAll(order, picked) ? "notice warn" : "muted"}>
          ${cancelsAll(order, picked)
            ? "No item would be left, so this cancels the whole order. All that was paid is owed back, and a wallet gets its part at once."
            : "This cannot be undone. It moves no money: a refund is the next step."}
        </p>`} />
      ${REASON}`,
    refusal: (order) => toCancel(order).length === 0 && "Nothing of this order can be cancelled now.",
    submit: async (fields, write) => {
      const lines = readPicked(fields);
      readWorth(fields);
      await write.post(path, { lines, reason: fields.reason || null });
      offerRefund(shown.id);
    },
  });
}

/** @param {Order} shown */
export function takeReturn(shown) {
  const { currency } = shown;
  const path = `/orders/${shown.id}/returns`;
  askAbout("order", shown, {
    title: `Take a return for order #${shown.id}`,
    confirm: "Record return",
    body: (order) => html`
      <${UnitPicker} choices=${toReturn(order)} restock outcome=${(/** @type {Units[]} */ picked) => html`
        <${Worth} ...${{ order, path, picked }} />
        <p class="muted">This moves no money: a refund is the next step.</p>`} />
      <${AmountField} label="Amount to give back, in ${currency}" currency=${currency} required=${false} placeholder="All that the units are worth" />
      ${REASON}`,
    refusal: (order) => toReturn(order).length === 0 && "Nothing of this order is left to come back.",
    submit: async (fields, write) => {
      const lines = readPicked(fields);
      const worth = readWorth(fields);
      const amount = fields.amount.trim() ? parseMoney(fields.amount, currency) : undefined;
      if (amount && (amount < 0 || amount > worth)) throw new Error(`Give back between ${money(0, currency)} and ${money(worth, currency)}.`);
      await write.post(path, { lines, amount, reason: fields.reason || null });
      offerRefund(shown.id);
    },
  });
}

/** @param {Order} shown @param {UnitRecord} parcel */
export function correctTracking(shown, parcel) {
  askAbout("order", shown, {
    title: `Correct the tracking of a parcel of order #${shown.id}`,
    confirm: "Save tracking",
    body: () => html`<p>${describeUnits(parcel.lines, shown)}</p><${TrackingFields} parcel=${parcel} />`,
    submit: async (fields, write) => {
      const changes = changedTracking(fields, parcel);
      if (Object.keys(changes).length) await write.patch(`/orders/${shown.id}/shipments/${parcel.id}`, changes);
    },
  });
}

/** Why a parcel cannot be undone, or "" if it can. @param {Order} order @param {UnitRecord} parcel */
export function whyParcelStays(order, parcel) {
  if (!leaves("ship", order.status)) return `The order is now ${words(order.status).toLowerCase()}. Take a return instead.`;
  const isOut = (/** @type {Units} */ { id, quantity }) => order.lines.some((line) => line.id === id && line.shipped - line.returned >= quantity);
  return parcel.lines.every(isOut) ? "" : "Units of this parcel have come back.";
}

/** @param {Order} shown @param {UnitRecord} record a shipment or a return */
export function undoRecord(shown, record) {
  const isParcel = record.kind === "shipment";
  const noun = isParcel ? "parcel" : "return";
  askAbout("order", shown, {
    title: `Undo a ${noun} of order #${shown.id}`,
    confirm: `Undo ${noun}`,
    kind: "primary bad",
    body: () => html`
      <p><strong>${describeUnits(record.lines, shown)}</strong></p>
      <p>
        This is for a ${noun} that was recorded by mistake.
        ${isParcel ? " Its units wait to be shipped again." : " Its units count as with the customer again. A refund that was made for them stays."}
      </p>
      ${REASON}`,
    refusal: (order) => isParcel && whyParcelStays(order, record),
    submit: ({ reason }, write) => write.post(`/orders/${shown.id}/${record.kind}s/${record.id}/reversal`, { reason: reason || null }),
  });
}
