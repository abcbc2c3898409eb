// Reads the server's Prometheus counters, and turns two readings into rates.

/** @typedef {{at: number, requests: number, transitions: number, conflicts: number, buckets: Map<number, number>}} Reading */

/** The health page's own polling would be all that an idle server shows, and a stream lasts for hours. */
const IGNORED = /route="\/(metrics|runtime|events\/stream)"/;

/** @param {string} text the body of /metrics @param {number} at in milliseconds @returns {Reading} */
export function read(text, at) {
  const reading = { at, requests: 0, transitions: 0, conflicts: 0, buckets: new Map() };
  for (const [, name, labels = "", number] of text.matchAll(/^orderd_(\w+)(\{.*\})? (\S+)$/gm)) {
    const value = IGNORED.test(labels) ? 0 : Number(number);
    if (name === "http_requests_total") reading.requests += value;
    if (name === "transitions_total") reading.transitions += value;
    if (name === "conflicts_total") reading.conflicts += value;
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
  return {
    requests: perSecond("requests"),
    transitions: perSecond("transitions"),
    conflicts: perSecond("conflicts"),
    p50: quantileMs(buckets, 0.5),
    p99: quantileMs(buckets, 0.99),
  };
}

/**
 * Estimates as Prometheus does, spreading a bucket's requests evenly between its bounds. Null when there were none.
 * @param {number[][]} buckets each an upper bound in seconds, and how many requests took no longer @param {number} share
 */
function quantileMs(buckets, share) {
  const rank = share * (buckets.at(-1)?.[1] ?? 0);
  if (rank <= 0) return null;
  const index = buckets.findIndex(([, count]) => count >= rank);
  const [[low, below], [high, upTo]] = [buckets[index - 1] ?? [0, 0], buckets[index]];
  return 1000 * (high === Infinity ? low : low + ((high - low) * (rank - below)) / (upTo - below));
}
