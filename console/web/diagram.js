// The workflow drawn from its definition, with an order's way through it lit.
/** @import { OrderdEvent } from "./orderd.js" */
import { places } from "./diagram-layout.js";
import { words } from "./format.js";
import { useListener } from "./live.js";
import { workflow } from "./session.js";
import { html } from "./ui.js";
import { useEffect, useRef, useState } from "./vendor-hooks.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number}} Box its centre */

const NARROW = matchMedia("(max-width: 48rem)");
const BOX_HEIGHT = 34;
/** A generous width for a letter of the diagram's type, which saves measuring the text. */
const LETTER = 7.2;
/** How far an arrow bows out when a straight one would cross a box or another arrow. */
const BOW = 64;
/** Any smaller and the words cannot be read, so a large workflow scrolls instead. */
const MIN_SCALE = 0.8;

/** @param {{status: string, history: OrderdEvent[]}} props */
export function Diagram({ status, history }) {
  const [downwards, setDownwards] = useState(NARROW.matches);
  useListener(NARROW, "change", () => setDownwards(NARROW.matches));

  const links = edges();
  const placed = places(downwards);
  const step = stepOf(placed, links, downwards);
  /** @type {Record<string, Box>} */
  const boxes = Object.fromEntries([...placed].map(([name, { along, lane }]) =>
    [name, { x: (downwards ? lane : along) * step.x, y: (downwards ? along : lane) * step.y, width: boxWidth(name) }]));

  const taken = history.flatMap(({ type, data }) => (type === "order.transitioned" && data ? [data] : []));
  const arrows = links.map(({ from, to, label }) => {
    const [a, b] = [boxes[from], boxes[to]];
    const goesBack = links.some((other) => other.from === to && other.to === from) && a.x + a.y > b.x + b.y;
    const crowded = goesBack || Math.abs(a.x - b.x) > step.x * 1.5 || Math.abs(a.y - b.y) > step.y * 1.5;
    const lit = taken.some((move) => move.from === from && move.to === to);
    if (from !== to) return { label, lit, ...arrow(a, b, crowded ? BOW : 0, label) };
    return { label, lit, ...(downwards ? loopBeside(a, label) : loopAbove(a)) };
  });

  const drawn = [...Object.values(boxes), ...arrows.map(({ middle, label }) => ({ ...middle, width: LETTER * label.length }))];
  const left = Math.min(...drawn.map(({ x, width }) => x - width / 2)) - 2;
  const top = Math.min(...drawn.map(({ y }) => y)) - BOX_HEIGHT / 2 - 2;
  const width = Math.max(...drawn.map(({ x, width }) => x + width / 2)) + 2 - left;
  const height = Math.max(...drawn.map(({ y }) => y)) + BOX_HEIGHT / 2 + 2 - top;
  const stateClass = (/** @type {string} */ name) => (name === status ? "current" : taken.some(({ from }) => from === name) ? "lit" : "");

  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const card = frame.current;
    card?.scrollTo({ left: (card.scrollWidth * (boxes[status].x - left)) / width - card.clientWidth / 2 });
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
        ${Object.entries(boxes).map(([name, { x, y, width }]) => html`
          <g class="state ${stateClass(name)}">
            <rect x=${x - width / 2} y=${y - BOX_HEIGHT / 2} width=${width} height=${BOX_HEIGHT} rx=${BOX_HEIGHT / 2} />
            <text x=${x} y=${y}>${words(name)}</text>
          </g>`)}
      </svg>
    </section>`;
}

/** @param {string} name */
const boxWidth = (name) => LETTER * name.length + 24;

/**
 * The distance between neighbours, with room for their boxes and for the label between them.
 * @param {ReturnType<typeof places>} placed @param {ReturnType<typeof edges>} links @param {boolean} downwards @returns {Point}
 */
function stepOf(placed, links, downwards) {
  const widest = Math.max(...[...placed.keys()].map(boxWidth));
  if (downwards) return { x: widest + 16, y: BOX_HEIGHT + 72 };
  const level = links.filter(({ from, to }) => {
    const [a, b] = [placed.get(from), placed.get(to)];
    return a && b && a.lane === b.lane && (b.along - a.along === 1 || (a.lane > 0 && a.along - b.along === 1));
  });
  const needed = level.map(({ from, to, label }) => (boxWidth(from) + boxWidth(to)) / 2 + LETTER * label.length + 20);
  return { x: Math.max(widest + 32, ...needed), y: BOX_HEIGHT + 54 };
}

/** One edge for each pair of states, however many transitions join them. */
function edges() {
  const all = workflow.transitions.flatMap(({ name, from, to }) => from.map((state) => ({ name, from: state, to })));
  const pairs = Map.groupBy(all, ({ from, to }) => JSON.stringify([from, to]));
  return [...pairs.values()].map((same) => ({ ...same[0], label: same.map(({ name }) => words(name)).join(", ") }));
}

/** A curve from the edge of one box to the edge of another. @param {Box} a @param {Box} b @param {number} bow @param {string} label */
function arrow(a, b, bow, label) {
  const bend = bow / Math.hypot(b.x - a.x, b.y - a.y);
  const control = { x: (a.x + b.x) / 2 + (b.y - a.y) * bend, y: (a.y + b.y) / 2 - (b.x - a.x) * bend };
  const edgeOf = (/** @type {Box} */ centre) => {
    const [dx, dy] = [control.x - centre.x, control.y - centre.y];
    const share = Math.min((centre.width / 2 + 3) / Math.abs(dx), (BOX_HEIGHT / 2 + 3) / Math.abs(dy));
    return { x: centre.x + dx * share, y: centre.y + dy * share };
  };
  const [tail, tip] = [edgeOf(a), edgeOf(b)];
  const middle = { x: (tail.x + 2 * control.x + tip.x) / 4, y: (tail.y + 2 * control.y + tip.y) / 4 };
  if (a.y === b.y && !bow) middle.y -= 10; // a level arrow is no longer than its label, which would hide it
  if (a.x === b.x && bow) middle.x += (Math.sign(middle.x - a.x) * LETTER * label.length) / 2; // clear of the straight arrow's label
  const steep = a.x !== b.x && Math.abs(b.y - a.y) > Math.abs(b.x - a.x) / 2;
  if (steep && !bow) middle.y -= 7 * Math.sign(b.y - a.y); // so that the labels into and out of a side state pass each other
  const angle = (Math.atan2(tip.y - control.y, tip.x - control.x) * 180) / Math.PI;
  return { path: `M${tail.x} ${tail.y}Q${control.x} ${control.y} ${tip.x} ${tip.y}`, middle, tip, angle };
}

/** An arrow from a state back to itself. @param {Box} box */
function loopAbove(box) {
  const tip = { x: box.x + box.width / 2 - 16, y: box.y - BOX_HEIGHT / 2 - 3 };
  return { path: `M${tip.x - 24} ${tip.y}c0 -22 24 -22 24 0`, middle: { x: tip.x - 12, y: tip.y - 25 }, tip, angle: 80 };
}

/** The same where other arrows arrive from above. @param {Box} box @param {string} label */
function loopBeside(box, label) {
  const tip = { x: box.x + box.width / 2 + 2, y: box.y + 4 };
  const middle = { x: tip.x + 22 + (LETTER * label.length) / 2, y: box.y - 4 };
  return { path: `M${tip.x} ${tip.y - 16}c24 -6 24 22 0 16`, middle, tip, angle: 180 };
}
