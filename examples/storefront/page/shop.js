// The shop's page. Its own backend makes the token and the order; everything else goes straight to orderd, on another origin.

/** @type {Record<string, string>} */
const STATUS = {
  pending_payment: "Waiting for your payment.",
  paid: "Paid. We are packing it.",
  shipped: "Shipped. It is on its way to you.",
  delivered: "Delivered. Enjoy!",
  cancelled: "Cancelled.",
};

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const euros = (/** @type {number} */ cents) => (cents / 100).toLocaleString("en", { style: "currency", currency: "EUR" });

const session = await backend("/session");
/** @type {typeof import("../../../console/web/orderd.js")} */
const { Client, newKey } = await import(`${session.url}/console/orderd.js`);
const orderd = new Client({ token: session.token });

/** @type {{id: number, version: number, status: string, total: number} | undefined} */
let order;
// One key for one wish: a second click repeats the first, and gets its answer instead of a second order or payment.
let basketKey = newKey();

for (const { sku, name, unit_price } of session.catalogue) {
  const label = element("products").appendChild(document.createElement("label"));
  const quantity = Object.assign(document.createElement("input"), { type: "number", name: sku, min: 0, max: 9, value: sku === "mug" ? 1 : 0 });
  label.append(`${name} · ${euros(unit_price)}`, quantity);
}

element("basket").oninput = () => (basketKey = newKey());

element("basket").onsubmit = (event) => {
  event.preventDefault();
  const key = basketKey;
  const body = new FormData(/** @type {HTMLFormElement} */ (event.target));
  attempt(async () => {
    const { id } = await backend("/orders", { body, headers: { "Idempotency-Key": key } });
    await show(await orderd.post(`/orders/${id}/apply/checkout`, {}, { key: `checkout-${id}` }));
  });
};

element("pay").onclick = () => attempt(async () => {
  if (!order) return;
  // expected_total makes sure that the customer pays the price that is on the screen.
  const payment = { wallet_id: session.wallet_id, expected_total: order.total };
  await show(await orderd.post(`/orders/${order.id}/apply/pay`, payment, { key: `pay-${order.id}` }));
  basketKey = newKey();
});

attempt(async () => {
  for await (const event of orderd.events({ onConnection: (open) => open && attempt(refresh) })) {
    if (event.subject === `order:${order?.id}`) await refresh();
  }
});

async function refresh() {
  await show(order && (await orderd.get(`/orders/${order.id}`)));
}

/** Answers can overtake each other, so the version says which is newer. @param {typeof order} latest */
async function show(latest) {
  if (latest && (!order || latest.id > order.id || (latest.id === order.id && latest.version > order.version))) {
    order = latest;
    element("order").hidden = false;
    element("summary").textContent = `Order #${order.id}: ${euros(order.total)}`;
    element("status").textContent = STATUS[order.status];
    element("pay").hidden = order.status !== "pending_payment";
  }
  element("balance").textContent = euros((await orderd.get(`/wallets/${session.wallet_id}`)).balance);
}

/** @param {() => Promise<void>} work */
function attempt(work) {
  element("failure").textContent = "";
  work().catch((error) => {
    element("failure").textContent = error.code === "insufficient-funds" ? "Your wallet does not hold that much." : error.message;
  });
}

/** @param {string} path @param {RequestInit} [request] */
async function backend(path, request) {
  const response = await fetch(path, { method: "POST", ...request });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
