// The workflow drawn from its definition, with an order's way through it lit.
/** @import { OrderdEvent } from "./orderd.js" */
import { words } from "./format.js";
import { useListener } from "./live.js";
import { workflow } from "./session.js";
import { html } from "./ui.js";
import { useEffect, useRef, useState } from "./vendor-hooks.js";

/** @typedef {{x: number, y: number}} Point */

const NARROW = matchMedia("(max-width: 40rem)");
const BOX_HEIGHT = 34;
/** A generous width for a letter of the diagram's type, which saves measuring the text. */
const LETTER = 7.2;
/** How far an arrow bows out when a straight one would cross a box or another arrow. */
const BOW = 76;
/** Any smaller and the words cannot be read, so a large workflow scrolls instead. */
const MIN_SCALE = 0.8;

/** @param {{status: string, history: OrderdEvent[]}} props */
export function Diagram({ status, history }) {
  const [downwards, setDownwards] = useState(NARROW.matches);
  useListener(NARROW, "change", () => setDownwards(NARROW.matches));

  const longest = (/** @type {{name: string}[]} */ named) => LETTER * Math.max(0, ...named.map(({ name }) => name.length));
  const box = { x: longest(workflow.states) + 20, y: BOX_HEIGHT };
  const step = { x: box.x + longest(workflow.transitions) + (downwards ? 0 : 20), y: box.y + 44 };
  /** @type {Record<string, Point>} */
  const centres = {};
  ranks().forEach((names, rank) => names.forEach((name, place) => {
    centres[name] = downwards ? { x: place * step.x, y: rank * step.y } : { x: rank * step.x, y: place * step.y };
  }));

  const taken = history.flatMap(({ type, data }) => (type === "order.transitioned" && data ? [data] : []));
  const links = edges();
  const arrows = links.map(({ from, to, label }) => {
    const [a, b] = [centres[from], centres[to]];
    const crowded = Math.abs(a.x - b.x) > step.x * 1.5 || Math.abs(a.y - b.y) > step.y * 1.5
      || links.some((other) => other.from === to && other.to === from);
    const lit = taken.some((move) => move.from === from && move.to === to);
    if (from !== to) return { label, lit, ...arrow(a, b, box, crowded ? BOW : 0) };
    const side = Object.values(centres).some(({ x, y }) => y === a.y && x > a.x) ? -1 : 1;
    return { label, lit, ...(downwards ? loopBeside(a, box, side, label) : loopAbove(a, box)) };
  });

  const points = [...Object.values(centres), ...arrows.map(({ middle }) => middle)];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - box.x / 2 - 2, Math.min(...ys) - box.y / 2 - 2];
  const [width, height] = [Math.max(...xs) + box.x / 2 + 2 - left, Math.max(...ys) + box.y / 2 + 2 - top];
  const stateClass = (/** @type {string} */ name) => (name === status ? "current" : taken.some(({ from }) => from === name) ? "lit" : "");

  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const card = frame.current;
    card?.scrollTo({ left: (card.scrollWidth * (centres[status].x - left)) / width - card.clientWidth / 2 });
  }, [status, downwards]);

  return html`
    <section class="card scroller" aria-label="Workflow" tabindex="0" ref=${frame}>
      <svg class="diagram" role="img" aria-label="The workflow. This order is at ${words(status)}."
        style=${{ minWidth: `${width * MIN_SCALE}px` }} width=${width} viewBox="${left} ${top} ${width} ${height}">
        ${arrows.map(({ label, lit, path, middle, tip, angle }) => html`
          <g class="arrow ${lit ? "lit" : ""}">
            <path d=${path} />
            <path d="M-6 -4L0 0L-6 4" transform="translate(${tip.x} ${tip.y}) rotate(${angle})" />
            <text x=${middle.x} y=${middle.y}>${label}</text>
          </g>`)}
        ${Object.entries(centres).map(([name, { x, y }]) => html`
          <g class="state ${stateClass(name)}">
            <rect x=${x - box.x / 2} y=${y - box.y / 2} width=${box.x} height=${box.y} rx=${box.y / 2} />
            <text x=${x} y=${y}>${words(name)}</text>
          </g>`)}
      </svg>
    </section>`;
}

/** The states, grouped by how many transitions they are from the initial one. The server refuses unreachable states. */
function ranks() {
  const found = [[workflow.initial]];
  for (const rank of found) {
    const reached = workflow.transitions.filter(({ from }) => from.some((name) => rank.includes(name))).map(({ to }) => to);
    const next = [...new Set(reached)].filter((name) => !found.flat().includes(name));
    if (next.length) found.push(next);
  }
  return found;
}

/** One edge for each pair of states, however many transitions join them. */
function edges() {
  const all = workflow.transitions.flatMap(({ name, from, to }) => from.map((state) => ({ name, from: state, to })));
  const pairs = Map.groupBy(all, ({ from, to }) => JSON.stringify([from, to]));
  return [...pairs.values()].map((same) => ({ ...same[0], label: same.map(({ name }) => name).join(", ") }));
}

/** A curve from the edge of one box to the edge of another. @param {Point} a @param {Point} b @param {Point} box @param {number} bow */
function arrow(a, b, box, bow) {
  const bend = bow / Math.hypot(b.x - a.x, b.y - a.y);
  const control = { x: (a.x + b.x) / 2 + (b.y - a.y) * bend, y: (a.y + b.y) / 2 - (b.x - a.x) * bend };
  const edgeOf = (/** @type {Point} */ centre) => {
    const [dx, dy] = [control.x - centre.x, control.y - centre.y];
    const share = Math.min((box.x / 2 + 3) / Math.abs(dx), (box.y / 2 + 3) / Math.abs(dy));
    return { x: centre.x + dx * share, y: centre.y + dy * share };
  };
  const [tail, tip] = [edgeOf(a), edgeOf(b)];
  const middle = { x: (tail.x + 2 * control.x + tip.x) / 4, y: (tail.y + 2 * control.y + tip.y) / 4 };
  if (a.y === b.y) middle.y -= 10; // a level arrow is no longer than its label, which would hide it
  const angle = (Math.atan2(tip.y - control.y, tip.x - control.x) * 180) / Math.PI;
  return { path: `M${tail.x} ${tail.y}Q${control.x} ${control.y} ${tip.x} ${tip.y}`, middle, tip, angle };
}

/** An arrow from a state back to itself. @param {Point} centre @param {Point} box */
function loopAbove(centre, box) {
  const tip = { x: centre.x + box.x / 2 - 16, y: centre.y - box.y / 2 - 3 };
  return { path: `M${tip.x - 24} ${tip.y}c0 -22 24 -22 24 0`, middle: { x: tip.x - 12, y: tip.y - 25 }, tip, angle: 80 };
}

/** The same where other arrows arrive from above. @param {Point} centre @param {Point} box @param {number} side -1 is left @param {string} label */
function loopBeside(centre, box, side, label) {
  const tip = { x: centre.x + side * (box.x / 2 + 2), y: centre.y + 8 };
  const middle = { x: tip.x + side * (22 + (LETTER * label.length) / 2), y: centre.y };
  return { path: `M${tip.x} ${tip.y - 16}c${side * 24} -6 ${side * 24} 22 0 16`, middle, tip, angle: 90 + side * 90 };
}
