// How an order's status reads.
import { words } from "./format.js";
import { workflow } from "./session.js";
import { badge } from "./ui.js";

/** Coloured by the status's place in the workflow, since every shop names its own. @param {string} status */
export function statusBadge(status) {
  const leaving = workflow.transitions.filter((transition) => transition.from.includes(status));
  const voided = workflow.transitions.some((transition) => transition.to === status && transition.effect === "void");
  let tone = leaving.length ? "info" : "good";
  if (leaving.some((transition) => transition.effect === "settle")) tone = "warn";
  if (isEditable(status)) tone = "";
  if (voided) tone = "bad";
  return badge(words(status), tone);
}

/** @param {string} name a transition's */
export const effectOf = (name) => workflow.transitions.find((transition) => transition.name === name)?.effect;

/** @param {string} status */
export const isEditable = (status) => workflow.states.some((state) => state.name === status && state.editable);
