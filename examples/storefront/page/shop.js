// The shop's page. Its own backend makes the token and the order; everything else goes straight to orderd, on another origin.
//
// A reload or a lost connection makes no second order and no second payment, because of two habits:
// the purchase is saved before it is sent, and every write has an idempotency key that a repeat finds again.

/** @type {Record<string, string>} */
const STATUS = {
  cart: "Placing your order…",
  pending_payment: "Waiting for your payment.",
  paid: "Paid. We are packing it.",
  shipped: "Shipped. It is on its way to you.",
  delivered: "Delivered. Enjoy!",
  cancelled: "Cancelled.",
};
const OFFLINE = "The shop cannot be reached. We keep trying, and you will not be charged twice.";
const RETRY_MS = 2000;

const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const euros = (/** @type {number} */ cents) => (cents / 100).toLocaleString("en", { style: "currency", currency: "EUR" });
const left = (/** @type {{available: number}} */ { available }) => (available > 0 ? `only ${available} left` : "sold out");

const session = await persist(() => backend("/session"));
/** @type {typeof import("../../../console/web/orderd.js")} */
const { Client, newKey } = await import(`${session.url}/console/orderd.js`);
const orderd = new Client({ token: session.token });

/** @type {{key: string, quantities: Record<string, string>, orderID?: number} | null} */
let purchase = JSON.parse(sessionStorage.getItem("purchase") ?? "null");
/** @type {{id: number, version: number, status: string, total: number, parcels: {carrier?: string, tracking?: string}[]} | undefined} */
let order;

for (const { sku, name, unit_price } of session.catalogue) {
  const label = element("products").appendChild(document.createElement("label"));
  const value = purchase?.quantities[sku] ?? (sku === "mug" ? 1 : 0);
  label.append(`${name} · ${euros(unit_price)}`, Object.assign(document.createElement("small"), { id: `left-${sku}` }));
  label.append(Object.assign(document.createElement("input"), { type: "number", name: sku, min: 0, max: 9, value }));
}
draw();

element("basket").onsubmit = (event) => {
  event.preventDefault();
  const inputs = [...element("products").querySelectorAll("input")];
  save({ key: newKey(), quantities: Object.fromEntries(inputs.map((input) => [input.name, input.value])) });
  checkOut();
};
// expected_total makes sure that the customer pays the price that is on the screen.
element("pay").onclick = () => apply("pay", { wallet_id: session.wallet_id, expected_total: order?.total });
// With the version, a click that arrives late cannot cancel an order that has been paid meanwhile.
element("cancel").onclick = () => apply("cancel", { version: order?.version });
element("again").onclick = () => save(null);

checkOut(); // goes on where a reload interrupted it
persist(async () => {
  for await (const event of orderd.events({ onConnection: (open) => open && persist(refresh).catch(explain) })) {
    if (event.subject === `order:${purchase?.orderID}`) await refresh();
  }
}).catch(explain);

/** Takes the saved purchase as far as payment. Each step is safe to repeat. */
async function checkOut() {
  const started = purchase;
  if (!started) return;
  try {
    const request = { body: new URLSearchParams(started.quantities), headers: { "Idempotency-Key": started.key } };
    started.orderID ??= (await persist(() => backend("/orders", request))).id;
    save(started);
    await persist(refresh);
    if (order?.status === "cart") await transition(order.id, "checkout", {});
  } catch (error) {
    save(null);
    explain(error);
    await persist(showStock);
  }
}

/** @param {string} name @param {object} body */
function apply(name, body) {
  element("failure").textContent = "";
  if (order) transition(order.id, name, body).catch(explain);
}

/** @param {number} id @param {string} name @param {object} body */
async function transition(id, name, body) {
  await persist(() => orderd.post(`/orders/${id}/apply/${name}`, body, { key: `${name}-${id}` }));
  await persist(refresh);
}

async function refresh() {
  const latest = purchase?.orderID && (await orderd.get(`/orders/${purchase.orderID}`));
  if (latest) latest.parcels = (await orderd.get(`/orders/${latest.id}/shipments`)).data;
  // Responses can overtake each other, so the version says which is newer.
  if (latest && latest.id === purchase?.orderID && latest.version > (order?.version ?? 0)) order = latest;
  draw();
  element("balance").textContent = euros((await orderd.get(`/wallets/${session.wallet_id}`)).balance);
  await showStock();
}

async function showStock() {
  const levels = /** @type {{sku: string, available: number}[]} */ (await backend("/stock"));
  for (const { sku } of session.catalogue) {
    const level = levels.find((tracked) => tracked.sku === sku);
    element(`left-${sku}`).textContent = level ? left(level) : "";
  }
}

/** @param {typeof purchase} next */
function save(next) {
  if (next !== purchase) order = undefined;
  purchase = next;
  sessionStorage.setItem("purchase", JSON.stringify(purchase));
  element("failure").textContent = "";
  draw();
}

function draw() {
  const status = order?.status ?? "cart";
  // The basket is closed while a purchase is under way, so a second order is always the customer's own choice.
  element("products").disabled = element("checkout").disabled = purchase !== null && status !== "cancelled";
  element("order").hidden = purchase === null;
  element("summary").textContent = order ? `Order #${order.id}: ${euros(order.total)}` : "Your order";
  element("status").textContent = STATUS[status];
  element("parcels").textContent = order?.parcels.map(({ carrier, tracking }) => `Your parcel: ${carrier ?? ""} ${tracking ?? "no tracking"}`).join("\n") ?? "";
  element("pay").hidden = element("cancel").hidden = status !== "pending_payment";
  element("again").hidden = ["cart", "pending_payment", "cancelled"].includes(status);
}

/**
 * Repeats work until it succeeds or is refused. Only a 4xx is a refusal: after anything else the outcome is unknown.
 * @template T @param {() => Promise<T>} work @returns {Promise<T>}
 */
async function persist(work) {
  for (;;) {
    try {
      const result = await work();
      if (element("failure").textContent === OFFLINE) element("failure").textContent = "";
      return result;
    } catch (/** @type {any} */ error) {
      if (error.status === 401) location.reload(); // The token has expired, and a reload is safe.
      else if (error.status < 500 && error.status !== 429) throw error;
      element("failure").textContent = OFFLINE;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {any} error */
function explain(error) {
  const [blocker] = error.blockers ?? [];
  const short = blocker?.items?.[0]; // Somebody else was faster. Nothing was reserved or charged.
  const product = session.catalogue.find((/** @type {{sku: string}} */ { sku }) => sku === short?.sku);
  const reason = product ? `${product.name}: ${left(short)}.` : (blocker ?? error).message;
  element("failure").textContent = error.code === "insufficient-funds" ? "Your wallet does not hold that much." : reason;
}

/** @param {string} path @param {RequestInit} [request] */
async function backend(path, request) {
  const response = await fetch(path, { method: "POST", ...request });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}
