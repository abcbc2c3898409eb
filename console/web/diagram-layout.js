// Where each state of the workflow goes: an order's usual way in one line, and the other states beside it.
import { workflow } from "./session.js";

/** @typedef {{along: number, lane: number}} Place `along` counts steps of the usual way, which is lane 0 */

/** @param {boolean} narrow keeps a chain of side states in one lane @returns {Map<string, Place>} */
export function places(narrow) {
  const parents = parentsOf(workflow.transitions);
  /** @type {Map<string, Place>} */
  const placed = new Map(usualWay().map((name, along) => [name, { along, lane: 0 }]));
  const isTaken = (/** @type {Place} */ { along, lane }) => [...placed.values()].some((other) => other.along === along && other.lane === lane);

  // A state that cannot be reached any more has no parent, and comes last.
  for (const name of [...parents.keys(), ...workflow.states.map((state) => state.name)]) {
    if (placed.has(name)) continue;
    const parent = placed.get(parents.get(name) ?? "") ?? { along: 0, lane: 0 };
    let place = { along: parent.along + 0.5, lane: 1 };
    if (parent.lane > 0) place = narrow ? { ...parent, along: parent.along + 1 } : { ...parent, lane: parent.lane + 1 };
    while (isTaken(place)) place.lane++;
    placed.set(name, place);
  }
  return placed;
}

/**
 * The shortest way, with no void in it, to an end: the nearest one after shipping, as those beyond it are returns and the like,
 * or else the furthest. If no state is an end, the way to the furthest of all.
 */
function usualWay() {
  const parents = parentsOf(workflow.transitions.filter(({ effect }) => effect !== "void"));
  const ways = [...parents.keys()].map((last) => {
    const way = [];
    for (let state = /** @type {string | undefined} */ (last); state; state = parents.get(state)) way.unshift(state);
    return way;
  });
  const toEnds = ways.filter((way) => !workflow.transitions.some(({ from }) => from.includes(way[way.length - 1])));
  const shipping = toEnds.find((way) => workflow.transitions.some(({ effect, to }) => effect === "ship" && way.includes(to)));
  return shipping ?? toEnds.at(-1) ?? ways[ways.length - 1];
}

/** The states that these transitions reach, nearest first, each with the state that it is first reached from. @param {typeof workflow.transitions} transitions */
function parentsOf(transitions) {
  /** @type {Map<string, string | undefined>} */
  const parents = new Map([[workflow.initial, undefined]]);
  for (const state of parents.keys()) {
    for (const { from, to } of transitions) {
      if (from.includes(state) && !parents.has(to)) parents.set(to, state);
    }
  }
  return parents;
}
