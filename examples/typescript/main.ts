// Takes an order from cart to delivered, and meets two kinds of 409 on the way.
// Every path, body and answer is checked against types that are generated from docs/openapi.yaml.
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./orderd.js";

type Problem = components["schemas"]["Problem"];

// Naming the media types leaves out the CSV and NDJSON forms of a list.
const orderd = createClient<paths, "application/json" | "application/problem+json">({
  baseUrl: process.env.ORDERD_URL ?? "http://127.0.0.1:8080",
  headers: { Authorization: `Bearer ${process.env.ORDERD_KEY}` },
});

/** Returns the body of a success, and throws a problem. */
function must<T>({ data, error }: { data?: T; error?: Problem }): T {
  if (data === undefined) throw new Error(`${error?.type}: ${error?.detail}`);
  return data;
}

const { id, version: firstVersion } = must(
  await orderd.POST("/orders", {
    params: { header: { "Idempotency-Key": randomUUID() } },
    body: { currency: "EUR", lines: [{ name: "Mug", quantity: 2, unit_price: 1200 }], metadata: { gift: true } },
  }),
);

function apply(transition: string, body: components["schemas"]["Application"] = {}) {
  return orderd.POST("/orders/{id}/apply/{transition}", { params: { path: { id, transition } }, body });
}

console.log(must(await apply("checkout", { expected_total: 2400 })).status);
console.log(must(await apply("pay")).status);
console.log(must(await apply("ship", { metadata: { tracking: "JD01" } })).status);
console.log(must(await apply("deliver")).status);

const { error: blocked } = await apply("pay");
if (blocked?.type === "/problems/transition-blocked") {
  console.log(blocked.status, "blocked by", blocked.blockers?.map((blocker) => blocker.code).join());
}

const { error: stale } = await orderd.PATCH("/orders/{id}", {
  params: { path: { id } },
  body: { version: firstVersion, reference: `web-${id}` },
});
if (stale?.type === "/problems/conflict") {
  console.log(stale.status, "the order is at version", stale.current_version);
}

const history = must(await orderd.GET("/orders/{id}/history", { params: { path: { id } } }));
console.log(history.data.map((event) => event.version).join(" "));
