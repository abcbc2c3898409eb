package browser_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

// clientPage opens an empty page on an origin of its own, with an orderd that allows that origin.
//
// The page imports the client and has `orderd`, a Client with an admin's key. `calls` notes each request that it really sends.
// A test may set `meddle(response)` to run after an answer has arrived and before the client sees it.
func clientPage(t *testing.T, options harness.Options) (*harness.Cluster, *tab) {
	t.Helper()
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<!doctype html><title>A shop</title>"))
	}))
	t.Cleanup(origin.Close)
	options.Flags = append(options.Flags, "--cors-origins="+origin.URL, "--lock-wait=0")
	c := start(t, options)

	b := open(t, origin.URL).expectLog("Failed to load resource")
	b.eval(`
		Object.assign(window, await import(args[0] + "/console/orderd.js"), {calls: [], meddle: null, plainFetch: fetch.bind(window)});
		window.orderd = new Client({token: args[1]});
		window.fetch = async (request, init) => {
			const call = {key: request.headers.get("Idempotency-Key"), sent: Date.now()};
			calls.push(call);
			const response = await plainFetch(request, init);
			Object.assign(call, {status: response.status, retryAfter: response.headers.get("Retry-After"), answered: Date.now()});
			return (await meddle?.(response)) ?? response;
		};
		// The calls since the last report: their statuses, their distinct keys, and whether each waited as long as it was told to.
		window.report = () => {
			const made = calls.splice(0);
			const patient = made.slice(1).every((call, i) => call.sent - made[i].answered >= made[i].retryAfter * 1000 - 5);
			return {statuses: made.map((call) => call.status), keys: new Set(made.map((call) => call.key).filter(Boolean)).size, patient};
		}`, c.Node(0).URL, c.Admin().Token)
	return c, b
}

func TestClientWaitsForALockButNeverRepeatsAConflict(t *testing.T) {
	c, b := clientPage(t, harness.Options{})
	order := c.Order("cart")
	c.As("warehouse").Post("/locks/order:1", harness.M{"ttl_ms": 600_000}).Want(201)

	assert.JSONEq(t, `{"statuses": [409, 200], "keys": 1, "patient": true}`, b.eval(`
		meddle = async (response) => {
			if (response.ok) return;
			await plainFetch(new URL("/locks/order:1?force=true", response.url), {method: "DELETE", headers: {Authorization: "Bearer " + args[1]}});
		};
		await orderd.post(args[0] + "/apply/checkout");
		meddle = null;
		return report()`, order, c.Admin().Token))

	assert.JSONEq(t, `[true, "conflict", "pending_payment", true, "wrong_status", "not-found", [409, 409, 404]]`, b.eval(`
		const stale = await orderd.patch(args[0], {version: 1, reference: "late"}).catch((error) => error);
		const early = await orderd.post(args[0] + "/apply/ship").catch((error) => error);
		const missing = await orderd.get("/orders/99").catch((error) => error);
		return [stale instanceof Conflict, stale.code, stale.current.status,
			early instanceof Blocked, early.blockers[0].code, missing.code, report().statuses]`, order))
}

func TestClientRepeatsAnUnknownOutcomeOnlyWhereThatIsSafe(t *testing.T) {
	c, b := clientPage(t, harness.Options{})
	wallet := c.Wallet("ada", 1000)

	// orderd does the write each time; the first answer is lost on the way, and the second becomes a proxy's 503.
	assert.JSONEq(t, `{"statuses": [201, 201, 201], "keys": 1, "patient": true}`, b.eval(`
		meddle = () => {
			if (calls.length === 1) throw new TypeError("Failed to fetch");
			calls[1].retryAfter = 1;
			if (calls.length === 2) return new Response("<h1>Busy</h1>", {status: 503, headers: {"Retry-After": "1"}});
		};
		await orderd.post(args[0] + "/debits", {amount: 100});
		return report()`, wallet))
	c.Admin().Get(wallet).Has(`{"balance": 900}`)

	assert.JSONEq(t, `{"unkeyed": 1, "bounded": 3, "too long to wait": 1}`, b.eval(`
		const tries = async (headers, call) => {
			meddle = () => new Response(null, {status: 503, headers});
			return (await call().catch((error) => error)) instanceof Problem && report().statuses.length;
		};
		return {
			unkeyed: await tries({}, () => orderd.post("/keys", {name: "once", role: "reader"})),
			bounded: await tries({}, () => orderd.get("/me", {}, {retries: 2})),
			"too long to wait": await tries({"Retry-After": "3600"}, () => orderd.get("/me")),
		}`))

	assert.Equal(t, "true", b.eval(`
		const earlier = newKey();
		await new Promise((resolve) => setTimeout(resolve, 5));
		return earlier < newKey() && newKey() !== newKey()`), "keys are unique and sort by time")
}

func TestAnotherOriginReadsTheProtocolsHeaders(t *testing.T) {
	c, b := clientPage(t, harness.Options{Config: `
limits:
  scarce: {policy: fixed_window, limit: 2, interval: 1h}
  brief: {policy: token_bucket, limit: 1, refill: 1, interval: 1s}
route_limits:
  POST /orders: scarce
  GET /orders/{id}: pro
`})
	c.Key("maker", "backend").Post("/orders", harness.M{"currency": "EUR"}).Want(201)

	assert.JSONEq(t, `[
		[200, "ETag", "X-RateLimit-Remaining", "RateLimit", "X-Request-Id"],
		[201, "ETag", "Location", "X-RateLimit-Remaining", "RateLimit", "X-Request-Id"],
		[409, "X-RateLimit-Remaining", "RateLimit", "X-Request-Id"],
		[429, "Retry-After", "X-RateLimit-Remaining", "RateLimit", "X-Request-Id"]
	]`, b.eval(`
		const names = ["ETag", "Location", "Retry-After", "X-RateLimit-Remaining", "RateLimit", "X-Request-Id"];
		const seen = ({status, headers}) => [status, ...names.filter((name) => headers.has(name))];
		const create = () => orderd.request("POST", "/orders", {body: {currency: "EUR", reference: "one"}}).then(seen, seen);
		return [seen(await orderd.request("GET", "/orders/1")), await create(), await create(), await create()]`))

	assert.JSONEq(t, `{"statuses": [429, 200], "keys": 0, "patient": true}`, b.eval(`
		let last;
		do {
			report();
			await orderd.post("/limits/brief/consume", {key: "ada"});
			last = report();
		} while (last.statuses.length === 1);
		return last`))
}

func TestClientFollowsTheStreamThroughARestart(t *testing.T) {
	c, b := clientPage(t, harness.Options{})
	c.Order("cart")
	b.eval(`
		window.seen = [];
		window.stopper = new AbortController();
		window.following = (async () => {
			for await (const event of orderd.events({after: 0, signal: stopper.signal})) seen.push(event.data.reason ?? event.subject);
		})()`)
	b.until("the first event arrives", "return seen.length === 1")

	c.Node(0).Restart()
	c.Admin().Post("/orders/1/apply/checkout", harness.M{"reason": "two\n\nlines\u2028data: x"}).Want(200)
	c.Order("cart")
	b.until("the later events arrive", "return seen.length >= 3")
	assert.JSONEq(t, `["order:1", "two\n\nlines\u2028data: x", "order:2"]`, b.eval("stopper.abort(); await following; return seen"))
	assert.JSONEq(t, `[2, 1]`, b.eval(`return (await Array.fromAsync(orderd.list("/orders", {limit: 1}))).map((order) => order.id)`))
}
