package tests

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var loopbackWebhooks = harness.Options{Setups: bothEngines, Flags: []string{"--webhook-allow", "127.0.0.1/32"}}

// hookReceiver is a webhook with its receiver, which verifies every request with the Standard Webhooks library.
type hookReceiver struct {
	path       string       // the webhook's
	retryAfter atomic.Int64 // sent as that header, unless 0

	mu    sync.Mutex
	calls []hookCall
}

type hookCall struct {
	feedEvent

	id, body string
	status   int
}

// newHookReceiver creates a webhook whose receiver answers with the status that answer returns, or 204 if that is nil.
func newHookReceiver(t *testing.T, c *harness.Cluster, answer func(*http.Request, feedEvent) int, types ...string) *hookReceiver {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	created := c.Admin().Post("/webhooks", harness.M{"url": "http://" + server.Listener.Addr().String(), "types": types}).Want(201)
	verifier, err := standardwebhooks.NewWebhook(created.Str("secret"))
	require.NoError(t, err)
	h := &hookReceiver{path: created.Location()}
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // The node was killed in mid-request.
		}
		call := hookCall{id: r.Header.Get("Webhook-Id"), body: string(body), status: http.StatusNoContent}
		assert.NoError(t, verifier.Verify(body, r.Header))
		assert.NoError(t, json.Unmarshal(body, &call.feedEvent))
		if answer != nil {
			call.status = answer(r, call.feedEvent)
		}
		h.mu.Lock()
		h.calls = append(h.calls, call)
		h.mu.Unlock()
		w.Header().Set("Location", "/elsewhere")
		if seconds := h.retryAfter.Load(); seconds != 0 {
			w.Header().Set("Retry-After", strconv.FormatInt(seconds, 10))
		}
		w.WriteHeader(call.status)
	})
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return h
}

func (h *hookReceiver) received() []hookCall {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls)
}

// await waits until the receiver has accepted n different events, and returns them in order of first arrival.
func (h *hookReceiver) await(t *testing.T, n int) (events []feedEvent) {
	t.Helper()
	harness.Eventually(t, fmt.Sprintf("%s has taken %d events", h.path, n), func() bool {
		events = nil
		seen := map[int]bool{}
		for _, call := range h.received() {
			if call.status < 300 && !seen[call.Position] {
				events, seen[call.Position] = append(events, call.feedEvent), true
			}
		}
		return len(events) >= n
	})
	return events
}

// awaitDelivery waits until a webhook's newest delivery has a status and has been attempted.
func awaitDelivery(t *testing.T, c *harness.Cluster, webhook, status string) (newest *harness.Response) {
	t.Helper()
	harness.Eventually(t, "a delivery is "+status, func() bool {
		for _, newest = range c.Admin().Get(webhook + "/deliveries?limit=1").Want(200).Items("data") {
			return newest.Str("status") == status && newest.Int("attempts") > 0
		}
		return false
	})
	return newest
}

func TestWebhooksDeliverListAndReplay(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		c.Order("cart") // before the webhooks, so not for them
		all := newHookReceiver(t, c, func(_ *http.Request, e feedEvent) int {
			order := admin.Get("/orders/" + strings.TrimPrefix(e.Subject, "order:"))
			assert.GreaterOrEqual(t, order.Int("version"), e.Version, "an event must not leave before its commit")
			return http.StatusOK
		})
		some := newHookReceiver(t, c, nil, "order.created", "article.created", "order.created")
		harness.Together(t, 10, func(int) string { return c.Order("shipped") })

		requireVersionOrder(t, all.await(t, 40))
		for _, e := range some.await(t, 10) {
			assert.Equal(t, "order.created", e.Type)
		}
		harness.Eventually(t, "all is recorded", func() bool { return len(admin.All(all.path+"/deliveries?status=delivered&limit=15")) == 40 })
		require.Len(t, all.received(), 40, "each event is sent by one node, once")
		first := all.received()[0]
		assert.JSONEq(t, admin.Get(fmt.Sprint("/events?limit=1&after=", first.Position-1)).Items("data")[0].Body, first.body)

		retry := fmt.Sprintf("%s/deliveries/%d/retry", all.path, first.Position)
		admin.Post(retry, nil).Want(200).Has(harness.M{"status": "pending", "attempts": 1, "last_status": 200, "position": first.Position})
		harness.Eventually(t, "the event comes again", func() bool { return len(all.received()) == 41 })
		assert.Equal(t, first, all.received()[40])
		admin.Post(all.path+"/deliveries/1/retry", nil).Problem(404, "not-found")
		admin.Get(all.path+"/deliveries?status=lost").Problem(400, "invalid-request")

		assert.NotContains(t, admin.Get(some.path).Want(200).Has(`{"types": ["article.created", "order.created"]}`).Body, "secret")
		assert.NotContains(t, admin.Get("/webhooks").Body+admin.Get("/webhooks?format=csv").Body, "secret")
		c.As("backend").Get("/webhooks").Problem(403, "forbidden")

		admin.Delete(some.path).Want(204)
		admin.Delete(some.path).Problem(404, "not-found")
		admin.Get(some.path+"/deliveries").Problem(404, "not-found")
		c.Order("cart")
		all.await(t, 41)
		assert.Len(t, some.received(), 10)
	})
}

func TestAFailingReceiverDelaysNoOtherAndMissesNothing(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		var mended, hung atomic.Bool
		failing := newHookReceiver(t, c, func(*http.Request, feedEvent) int { return map[bool]int{false: 503, true: 200}[mended.Load()] })
		hanging := newHookReceiver(t, c, func(r *http.Request, _ feedEvent) int {
			hung.Store(true)
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
			return 500
		})
		picky := newHookReceiver(t, c, func(_ *http.Request, e feedEvent) int { return map[bool]int{true: 400, false: 200}[e.Position == 1] })
		well := newHookReceiver(t, c, nil)
		c.Order("paid")
		harness.Eventually(t, "a request hangs", hung.Load)
		c.Order("paid")
		well.await(t, 6)
		require.Empty(t, hanging.received(), "the well receiver is served before any attempt at the hanging one has ended")

		harness.Together(t, 8, func(int) string { return c.Order("paid") })
		well.await(t, 30)
		picky.await(t, 29)
		harness.Eventually(t, "the backlog shows", func() bool {
			return len(failing.received()) > 1 && len(c.Admin().All(hanging.path+"/deliveries?status=pending")) == 30
		})
		mended.Store(true)
		failing.await(t, 30)
		ids := map[int]string{}
		for _, call := range well.received() {
			ids[call.Position] = call.id
		}
		for _, call := range failing.received() {
			assert.Equal(t, ids[call.Position], call.id)
		}
	})
}

func TestOnlyAWebhookThatNamesImportsGetsThem(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		all, naming := newHookReceiver(t, c, nil), newHookReceiver(t, c, nil, "order.imported")
		c.Exec(`INSERT INTO events (type, subject, version, changed, actor, request_id, at, data)
			VALUES ('order.imported', 'order:900', 1, '', 'import', 'r', 1, '{}')`)
		c.Order("cart")
		assert.Equal(t, "order:900", naming.await(t, 1)[0].Subject)
		all.await(t, 1)
		assert.Equal(t, []string{"order:1"}, harness.Strs(c.Admin().All(all.path+"/deliveries"), "subject"))
	})
}

func postArticles(t *testing.T, c *harness.Cluster, n int) {
	harness.Together(t, n, func(int) int { return c.Admin().Post("/articles", harness.M{"title": "Mugs"}).Want(201).Status })
}

func TestEventsThatAlwaysFailDoNotHoldUpLaterOnes(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		refusing := func(status int) *hookReceiver {
			return newHookReceiver(t, c, func(_ *http.Request, e feedEvent) int {
				return map[bool]int{true: 200, false: status}[e.Type == "order.created"]
			})
		}
		rejecting, crashing := refusing(400), refusing(500)
		postArticles(t, c, 100)
		c.Order("cart")
		assert.Equal(t, "order:1", crashing.await(t, 1)[0].Subject)

		// A rejection is no outage, so no number of them on either side hides an event.
		postArticles(t, c, 100)
		c.Order("cart")
		postArticles(t, c, 100)
		rejecting.await(t, 2)
		harness.Eventually(t, "every event is tried", func() bool {
			return c.QueryInt(`SELECT count(*) FROM deliveries WHERE webhook_id = ? AND attempts > 0`, harness.ID(rejecting.path)) == 302
		})
		assert.Less(t, len(crashing.received()), 200, "a receiver that seems down is only probed")
	})
}

func TestAHangingDeliveryHoldsUpOnlyItsSubject(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		var hanging atomic.Bool
		release := make(chan struct{})
		h := newHookReceiver(t, c, func(r *http.Request, e feedEvent) int {
			if e.Position == 1 {
				hanging.Store(true)
				select {
				case <-release:
				case <-r.Context().Done():
				}
			}
			return 200
		})
		c.Order("paid")
		harness.Eventually(t, "a request hangs", hanging.Load)
		postArticles(t, c, 40)
		for _, e := range h.await(t, 40) {
			require.Equal(t, "article.created", e.Type)
		}
		close(release)
		requireVersionOrder(t, h.await(t, 43))
		assert.Len(t, h.received(), 43)
	})
}

func TestADeliveryOutlivesTheServerThatWasSendingIt(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		// The first node serves the webhook, as the other is not running yet.
		other := c.Node(1)
		if c.Setup != harness.SQLite {
			other.Kill()
		}
		var dead, called atomic.Bool
		h := newHookReceiver(t, c, func(r *http.Request, _ feedEvent) int {
			if dead.Load() {
				return 200
			}
			called.Store(true)
			<-r.Context().Done()
			return 500
		})
		c.Order("cart")
		harness.Eventually(t, "a request is in flight", called.Load)
		c.Order("cart")
		c.Node(0).Kill()
		dead.Store(true)
		other.Start()
		assert.ElementsMatch(t, wholeFeed(c.Admin(), ""), h.await(t, 2))
	})
}

func TestDeliveriesFailAfterThreeDaysAndArePrunedLater(t *testing.T) {
	t.Parallel()
	options := loopbackWebhooks
	options.Nodes = 1
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		var mended atomic.Bool
		h := newHookReceiver(t, c, func(r *http.Request, _ feedEvent) int {
			assert.Equal(t, "/", r.URL.Path, "no redirect is followed")
			return map[bool]int{false: 307, true: 200}[mended.Load()]
		})
		c.Order("cart")
		d := awaitDelivery(t, c, h.path, "pending").Has(`{"id": 1, "type": "order.created", "last_status": 307}`)
		assert.Contains(t, d.Str("last_error"), "redirect")
		assert.Equal(t, 72*time.Hour.Microseconds(), int64(c.QueryInt(`SELECT expires_at - created_at FROM deliveries`)))
		c.Node(0).Restart() // which counts the backlog at once
		harness.Eventually(t, "the metric counts what is pending", func() bool { return c.Metric("orderd_webhook_backlog") == 1 })

		c.Exec(`UPDATE deliveries SET expires_at = created_at`)
		awaitDelivery(t, c, h.path, "failed").Has(`{"next_attempt_at": null, "last_status": 307}`)
		mended.Store(true)
		c.Admin().Post(h.path+"/deliveries/1/retry", nil).Want(200)
		awaitDelivery(t, c, h.path, "delivered").Has(`{"last_status": 200, "last_error": null}`)

		c.Order("cart")
		h.await(t, 2)
		c.Exec(`UPDATE deliveries SET expires_at = ? WHERE id = 1`, time.Now().Add(-97*time.Hour).UnixMicro())
		c.Node(0).Restart()
		harness.Eventually(t, "the old record is gone", func() bool { return len(c.Admin().All(h.path+"/deliveries")) == 1 })
		assert.Equal(t, 2, c.QueryInt(`SELECT id FROM deliveries`))
	})
}

func TestWebhooksStayOffPrivateAddresses(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a loopback receiver was dialled") }))
	defer server.Close()
	create := func(body harness.M) *harness.Response { return c.Admin().Post("/webhooks", body) }
	at := func(host string) string { return strings.Replace(server.URL, "127.0.0.1", host, 1) }

	assert.Contains(t, create(harness.M{"url": server.URL}).Invalid("/url").Str("detail"), "--webhook-allow 127.0.0.1/32")
	for _, url := range []any{nil, "", "/hook", "ftp" + at("localhost")[4:], at("[::ffff:127.0.0.1]"), at("localhost") + "00000"} {
		create(harness.M{"url": url}).Invalid("/url")
	}
	create(harness.M{"url": at("localhost"), "types": []string{"order.created", "order.paid"}}).Invalid("/types/1")

	byName := create(harness.M{"url": at("localhost") + "/?token=hush"}).Want(201).Location()
	c.Order("cart")
	failure := awaitDelivery(t, c, byName, "pending").Has(`{"last_status": null}`).Str("last_error")
	assert.Contains(t, failure, "is not a public address")
	assert.NotContains(t, failure+c.Node(0).Log(), "hush")
}
