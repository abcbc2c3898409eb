package browser_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAKeyIsMadeUsedAndRevoked(t *testing.T) {
	c := start(t, harness.Options{})
	admin := signIn(t, c, c.Admin(), "/keys").click("New key").fill("Name", "grace").fill("Role", "support").click("Create key")
	var key string
	require.NoError(t, json.Unmarshal([]byte(admin.until("the key is shown", `return document.querySelector(".secret")?.value`)), &key))

	grace := signIn(t, c, c.Bearer(key), "/wallets").expectLog("401")
	assert.NotContains(t, grace.eval("return location.href"), key)
	grace.click("New wallet").fill("Customer", "ada").enter().see("The ledger is empty")
	grace.click("Credit").fill("Amount", "7.5").fill("Memo", "Sorry for the wait").enter().see("+€7.50", "Sorry for the wait")

	admin.click("Done", "Revoke", "Revoke key")
	grace.see("no longer valid")
}

func TestAFailedDeliveryIsRetriedAndALockReleased(t *testing.T) {
	c := start(t, harness.Options{Flags: []string{"--webhook-allow=127.0.0.1/32"}})
	var mended atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusTeapot)
		}
	}))
	t.Cleanup(receiver.Close)

	b := signIn(t, c, c.Admin(), "/webhooks").click("New webhook").fill("Address", receiver.URL).enter().see("signing secret").click("Done")
	c.Order("cart")
	b.see("Retrying").click(receiver.URL).see("418").locate("Retry")
	mended.Store(true)
	b.click("Retry").want("td .badge", "Delivered")

	c.As("warehouse").Post("/locks/order:1", harness.M{"ttl_ms": 600_000}).Want(201)
	b.click("Locks").see("test-warehouse").click("Release", "Release lock").see("No locks are held")
	c.Admin().Get("/locks/order:1").Has(`{"holders": []}`)
}

func TestReleaseSparesTheNextHolderOfALock(t *testing.T) {
	c := start(t, harness.Options{})
	first, next := c.Key("worker-1", "backend"), c.Key("worker-2", "backend")
	token := first.Post("/locks/import", harness.M{"ttl_ms": 600_000}).Want(201).Str("token")
	b := signIn(t, c, c.Admin(), "/locks").expectLog("409").click("Release").see("takes the lock from worker-1")

	first.With("Lock-Token", token).Delete("/locks/import").Want(204)
	next.Post("/locks/import", harness.M{"ttl_ms": 600_000}).Want(201)
	b.click("Release lock").see("nothing was released. It is now held by worker-2").audit("a refused release")
	c.Admin().Get("/locks/import").Has(`{"holders": [{"actor": "worker-2"}]}`)

	b.click("Back").see("worker-2").click("Release").see("takes the lock from worker-2").click("Release lock").see("No locks are held")
}

func TestTheWebhookPageTellsOfAnOutageAndRetriesAll(t *testing.T) {
	c := start(t, harness.Options{Flags: []string{"--webhook-allow=127.0.0.1/32"}})
	var mended, pausing atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if pausing.Load() {
			w.Header().Set("Retry-After", "3600")
		}
		if !mended.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(receiver.Close)
	c.Admin().Post("/articles", harness.M{"title": "Takes the first position"}).Want(201)
	c.Admin().Post("/webhooks", harness.M{"url": receiver.URL}).Want(201)
	for range 20 {
		c.Order("cart")
	}
	b := signIn(t, c, c.Admin(), "/webhooks").see("Receiver down").click(receiver.URL).see("has been down since")
	b.click("Failed").see("Some deliveries have not arrived yet").click("Show the pending deliveries")

	// The pause stops the probes, so that from here on only a click sends anything.
	pausing.Store(true)
	b.see("asked for a pause")
	c.Order("cart")
	const newest = "tbody tr:first-child "
	b.want(newest+"a", "order #21").want(newest+".badge", "Not tried yet").audit("a receiver that is down")
	b.click("Retry").see("Queued order.created of order #21").want(newest+".badge", "Retrying")

	mended.Store(true)
	b.click("Retry all").see("Queued 21 deliveries", "No pending deliveries", "Up to date")
}

func TestKeysShowTheirUseAndTheLastAdminKeyStays(t *testing.T) {
	c := start(t, harness.Options{Env: []string{"ORDERD_ADMIN_KEY="}})
	key := strings.TrimSpace(c.Run("keys", "create", "boss", "--role", "admin").Stdout)
	boss := c.Bearer(key)
	boss.Delete("/keys/1").Want(204)
	harness.Eventually(t, "the use is stored", func() bool { return boss.Get("/keys/2").Value("last_used_at") != nil })

	b := signIn(t, c, boss, "/keys").expectLog("409").want("td code", key[:8]+"…")
	assert.Equal(t, "1", b.eval(`return document.querySelectorAll('[data-heading="Last used"] time').length`))
	b.click("Revoke", "Revoke key").see("This is the last admin key").audit("a refused revocation")
}

func TestHealthShowsTheServersTraffic(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.As("reader"), "/health").see("Median latency")
	order := c.Order("paid")
	c.Admin().On(c.Node(0)).Patch(order, harness.M{"version": 1}).Problem(409, "conflict")
	b.until("requests, transitions and conflicts have a peak", `
		return [...document.querySelectorAll(".chart")].slice(0, 3).every((chart) => !chart.innerText.endsWith("Peak 0"))`)

	// Of 100 new requests, 50 took up to 10 ms and 50 up to 20 ms.
	assert.JSONEq(t, `{"requests": 50, "transitions": 0, "conflicts": 0, "p50": 10, "p99": 19.8}`, b.eval(`
		const {read, between} = await import("./metrics.js");
		const text = (fast, all) => [
			'orderd_http_requests_total{route="/orders/{id}"} ' + all,
			'orderd_http_requests_total{route="/metrics"} ' + all,
			...[["0.01", fast], ["0.02", all], ["+Inf", all]].map(([le, n]) => 'orderd_http_request_duration_seconds_bucket{le="' + le + '"} ' + n),
		].join("\n");
		const rates = between(read(text(7, 7), 0), read(text(57, 107), 2000));
		return {...rates, p99: Number(rates.p99.toFixed(3))}`))
}
