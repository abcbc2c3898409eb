// Throughput, latency, conflicts and memory of the node that serves this page.
/** @import { Reading } from "./metrics.js" */
import { useLive } from "./live.js";
import { between, read } from "./metrics.js";
import { api } from "./session.js";
import { Failure, Heading, html, Pending, time } from "./ui.js";
import { useRef } from "./vendor-hooks.js";

/** Sixty points two seconds apart: the last two minutes. */
const INTERVAL_MS = 2000;
const POINTS = 60;
/** A server that hangs must show as one, not as its last figures. */
const TIMEOUT_MS = 4000;

const CHARTS = [
  ["requests", "Requests", "a second"],
  ["transitions", "Order transitions", "a second"],
  ["conflicts", "Conflicts", "a second"],
  ["p50", "Median latency", "ms, estimated"],
  ["p99", "Latency, 99th percentile", "ms, estimated"],
  ["memory", "Memory", "MiB"],
];

const FIGURE = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export function HealthPage() {
  const past = useRef(/** @type {{started?: string, reading?: Reading, points: Record<string, number | null>[]}} */ ({ points: [] }));
  const { data, error } = useLive(async () => {
    const options = { signal: AbortSignal.timeout(TIMEOUT_MS), retries: 0 };
    const [metrics, runtime] = await Promise.all([api.request("GET", "/metrics", options), api.get("/runtime", {}, options)]);
    const reading = read(await metrics.text(), performance.now());
    // Counters start again with the process, so only two readings of one process make a rate.
    const before = past.current.started === runtime.started_at && past.current.reading;
    const point = { ...(before && between(before, reading)), memory: runtime.memory.total_bytes / 2 ** 20 };
    past.current = { started: runtime.started_at, reading, points: [...past.current.points, point].slice(-POINTS) };
    return { runtime, points: past.current.points };
  }, [], { everyMs: INTERVAL_MS });

  if (!data) return html`<${Heading} title="Health" /><${Pending} error=${error} />`;
  const { runtime, points } = data;
  return html`
    <${Heading} title="Health" about=${html`${FIGURE.format(runtime.handled_requests)} requests since this node started on ${time(runtime.started_at)}`} />
    <${Failure} error=${error} />
    <div class="charts">
      ${CHARTS.map(([name, title, unit]) => html`<${Chart} title=${title} unit=${unit} current=${!error} values=${points.map((point) => point[name] ?? null)} />`)}
    </div>`;
}

/** @param {{title: string, unit: string, current: boolean, values: (number | null)[]}} props */
function Chart({ title, unit, current, values }) {
  const peak = Math.max(0, ...values.map((value) => value ?? 0));
  const now = current ? (values.at(-1) ?? null) : null;
  const bar = (/** @type {number | null} */ value, /** @type {number} */ index) =>
    value === null ? "" : `M${POINTS - values.length + index + 0.5} 20v${-Math.max(0.3, (20 * value) / (peak || 1))}`;
  return html`
    <section class="card chart">
      <h2>${title}</h2>
      <p><span class="figure">${now === null ? "–" : FIGURE.format(now)}</span> <span class="muted">${unit}</span></p>
      <svg viewBox="0 0 ${POINTS} 20" preserveAspectRatio="none" aria-hidden="true"><path d=${values.map(bar).join("")} /></svg>
      <small class="row spread muted"><span>Last two minutes</span><span>Peak ${FIGURE.format(peak)}</span></small>
    </section>`;
}
