// The dialogs that change stock. Each sends the number that its user saw, so a count never undoes a parcel that left meanwhile.
/** @import { Exits } from "./dialog.js" */
/** @import { Submit } from "./forms.js" */
/** @import { Level } from "./parcels" */
/** @import { ComponentChildren } from "./vendor-preact.js" */
/** @import { Write } from "./writes.js" */
import { openDialog } from "./dialog.js";
import { ask, DialogForm, Field } from "./forms.js";
import { useLive } from "./live.js";
import { Conflict } from "./orderd.js";
import { api } from "./session.js";
import { Facts, href, html } from "./ui.js";
import { useState } from "./vendor-hooks.js";

/** A checkout or a parcel changes stock with no event but the order's. */
export const STOCK_CHANGES = { subjects: /^(adjustment|order):/ };

const REASON = html`<${Field} label="Reason" name="reason" hint="Optional. It is shown with the movement." />`;
const COUNT = html`<${Field} label="Units on the shelf" name="items/0/count" type="number" inputmode="numeric" min="0" required hint="Count reserved units too, until they ship." />`;

/** `level` is missing if the SKU is not tracked. @param {string} sku @returns {{data?: {level?: Level}, error?: Error}} */
export const useLevel = (sku) => useLive(async (options) => ({ level: (await api.get("/stock", { sku }, options)).data[0] }), [sku], STOCK_CHANGES);

/** @param {Write} write @param {object} item @param {string} reason @param {string} ifStale */
async function send(write, item, reason, ifStale) {
  try {
    await write.post("/stock/adjustments", { items: [item], reason: reason || undefined });
  } catch (error) {
    throw error instanceof Conflict ? new Error(ifStale) : error;
  }
}

/** @param {string} [known] */
export function startTracking(known) {
  ask({
    title: "Track a SKU",
    confirm: "Start tracking",
    body: html`<${Field} label="SKU" name="items/0/sku" required defaultValue=${known} hint="Exactly as the lines of your orders have it." />${COUNT}${REASON}`,
    submit: async (fields, write) => {
      const sku = fields["items/0/sku"].trim();
      await send(write, { sku, count: Number(fields["items/0/count"]), expected: 0 }, fields.reason, `${sku} is tracked already. Count it from the list.`);
      location.hash = href("/stock", { sku });
    },
  });
}

/** @param {Level} level */
export function count(level) {
  askAboutLevel(level, { title: `Count ${level.sku}`, confirm: "Save count", field: COUNT, read: (fields) => ({ count: Number(fields["items/0/count"]) }) });
}

/** @param {Level} level */
export function adjust(level) {
  askAboutLevel(level, {
    title: `Adjust ${level.sku}`,
    confirm: "Save adjustment",
    field: html`<${Field} label="Units to add" name="items/0/delta" type="number" required hint="Like 24 for a delivery, or -1 for one that broke." />`,
    read: (fields, { on_hand }) => {
      const delta = Number(fields["items/0/delta"]);
      if (delta === 0) throw new Error("Adding 0 units changes nothing.");
      if (delta < 0 && on_hand + delta < 0) throw new Error(`You cannot take away ${-delta}, with ${on_hand} on hand.`);
      return { delta };
    },
  });
}

/** @typedef {{title: string, confirm: string, field: ComponentChildren, read: (fields: Record<string, string>, seen: Level) => object}} Question */

/** @param {Level} shown @param {Question} question */
function askAboutLevel(shown, question) {
  openDialog(question.title, (exits) => html`<${LevelForm} ...${{ shown, question, exits }} />`);
}

/** @param {{shown: Level, question: Question, exits: Exits}} props */
function LevelForm({ shown, question: { field, read, ...form }, exits }) {
  const [seen, setSeen] = useState(shown);
  const { data: { level: current } = { level: shown } } = useLevel(shown.sku);

  let obstacle;
  if (!current) {
    obstacle = html`<p class="notice warn" role="alert">Somebody has stopped tracking this SKU.</p>`;
  } else if (current.on_hand !== seen.on_hand) {
    const goOn = (/** @type {{target: HTMLButtonElement}} */ { target }) => {
      target.form?.querySelector("input")?.focus();
      setSeen(current);
    };
    obstacle = html`
      <div class="notice warn stack tight" role="alert">
        <strong>On hand went from ${seen.on_hand} to ${current.on_hand} since you opened this.</strong>
        <div class="row"><button type="button" class="small" onClick=${goOn}>Go on from ${current.on_hand}</button><small>Check your number first.</small></div>
      </div>`;
  }

  /** @type {Submit} */
  const submit = async (fields, write) =>
    send(write, { sku: seen.sku, expected: seen.on_hand, ...read(fields, seen) }, fields.reason, "The stock changed first, so nothing was saved.");
  const facts = { "On hand": String(seen.on_hand), Reserved: String((current ?? seen).reserved) };
  return html`<${DialogForm} ...${form} exits=${exits} obstacle=${obstacle} submit=${submit} body=${html`<${Facts} facts=${facts} />${field}${REASON}`} />`;
}

/** @param {Level} level */
export function stopTracking({ sku }) {
  ask({
    title: `Stop tracking ${sku}`,
    confirm: "Stop tracking",
    kind: "primary bad",
    body: html`<p>Orders can then take any number of this SKU. Its movements stay, and a count starts tracking it again.</p>`,
    submit: (_, write) => write.delete("/stock", { sku }),
  });
}
