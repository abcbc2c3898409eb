// Reads the server's Prometheus counters, and turns two readings into rates.

/** @typedef {{at: number, requests: number, transitions: number, conflicts: number, seconds: number, buckets: Map<number, number>}} Reading */

/** The console's own polling would be all that an idle server shows, and a stream lasts for hours. */
const IGNORED = /route="\/(metrics|runtime|healthz|events\/stream)"/;

/** @param {string} text the body of /metrics @param {number} at in milliseconds @returns {Reading} */
export function read(text, at) {
  const reading = { at, requests: 0, transitions: 0, conflicts: 0, seconds: 0, buckets: new Map() };
  for (const [, name, labels = "", number] of text.matchAll(/^orderd_(\w+)(\{.*\})? (\S+)$/gm)) {
    const value = IGNORED.test(labels) ? 0 : Number(number);
    if (name === "http_requests_total") reading.requests += value;
    if (name === "transitions_total") reading.transitions += value;
    if (name === "conflicts_total") reading.conflicts += value;
    if (name === "http_request_duration_seconds_sum") reading.seconds += value;
    if (name === "http_request_duration_seconds_bucket") {
      const bound = Number(/\ble="([^"]+)"/.exec(labels)?.[1].replace("+Inf", "Infinity"));
      reading.buckets.set(bound, (reading.buckets.get(bound) ?? 0) + value);
    }
  }
  return reading;
}

/** @param {Reading} before @param {Reading} after */
export function between(before, after) {
  const perSecond = (/** @type {"requests" | "transitions" | "conflicts"} */ name) =>
    ((after[name] - before[name]) * 1000) / (after.at - before.at);
  const buckets = [...after.buckets].map(([bound, count]) => [bound, count - (before.buckets.get(bound) ?? 0)]).sort(([a], [b]) => a - b);
  const seconds = after.seconds - before.seconds || Infinity;
  return {
    requests: perSecond("requests"),
    transitions: perSecond("transitions"),
    conflicts: perSecond("conflicts"),
    p50: quantileMs(buckets, seconds, 0.5),
    p99: quantileMs(buckets, seconds, 0.99),
  };
}

/**
 * Estimates as Prometheus does, spreading a bucket's requests evenly between its bounds. The slow buckets are wide,
 * so the estimate is also held to what the requests' total time allows. Null when there were none.
 * @param {number[][]} buckets each an upper bound in seconds, and how many requests took no longer
 * @param {number} seconds what all of them took @param {number} share
 */
function quantileMs(buckets, seconds, share) {
  const rank = share * (buckets.at(-1)?.[1] ?? 0);
  if (rank <= 0) return null;
  const spans = buckets.map(([high, upTo], n) => {
    const [low, below] = buckets[n - 1] ?? [0, 0];
    return { low, high, below, count: upTo - below };
  });
  // What is left of the total once every request has had the least time that its bucket allows.
  const spare = Math.max(0, seconds - spans.reduce((sum, { low, count }) => sum + low * count, 0));
  const { low, high, below, count } = spans[buckets.findIndex(([, upTo]) => upTo >= rank)];
  // Requests that are spread evenly average half of their range.
  const range = Math.min(high - low, (2 * spare) / count);
  return 1000 * (low + Math.min(spare, (range * (rank - below)) / count));
}
