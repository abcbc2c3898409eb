package tests

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var _ = addRoutes(map[string]routeRow{"POST /webhooks/{id}/retry": {"/webhooks/$webhook/retry", "", ""}}, nil)

// newSwitchedReceiver answers with whatever status holds.
func newSwitchedReceiver(t *testing.T, c *harness.Cluster, first int64) (*hookReceiver, *atomic.Int64) {
	t.Helper()
	status := new(atomic.Int64)
	status.Store(first)
	return newHookReceiver(t, c, func(*http.Request, feedEvent) int { return int(status.Load()) }), status
}

// pauseFor stands in for a long outage: it stores a pause, and starts the nodes again so that they read it.
func pauseFor(c *harness.Cluster, d time.Duration) {
	c.KillAll()
	c.Exec(`UPDATE webhooks SET paused_until = ?, sender_until = 0`, time.Now().Add(d).UnixMicro())
	c.StartAll()
}

func TestRetryAfterPausesTheWholeReceiver(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		h, status := newSwitchedReceiver(t, c, 429)
		h.retryAfter.Store(1200)
		well := newHookReceiver(t, c, nil)
		before := time.Now()
		c.Order("cart")
		refused := awaitDelivery(t, c, h.path, "pending").Has(`{"last_status": 429, "subject": "order:1"}`)
		for _, text := range []string{refused.Str("next_attempt_at"), c.Admin().Get(h.path).Has(`{"down": false}`).Str("paused_until")} {
			at, err := time.Parse(time.RFC3339, text)
			require.NoError(t, err)
			assert.WithinRange(t, at, before.Add(1199*time.Second), time.Now().Add(1201*time.Second))
		}

		postArticles(t, c, 20)
		well.await(t, 21)
		c.KillAll()
		c.Exec(`UPDATE webhooks SET sender_until = 0`)
		c.StartAll()
		postArticles(t, c, 20)
		well.await(t, 41)
		harness.Eventually(t, "all is queued", func() bool { return len(c.Admin().All(h.path+"/deliveries?status=pending")) == 41 })
		require.Len(t, h.received(), 1, "neither new events nor a restart end the pause")

		status.Store(200)
		c.Admin().Post(h.path+"/retry", nil).Want(200).Has(`{"retried": 41}`)
		h.await(t, 41)
		c.Admin().Get(h.path).Has(`{"paused_until": null}`)
	})
}

func TestAPauseEndsByItself(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, loopbackWebhooks)
	h, status := newSwitchedReceiver(t, c, 503)
	h.retryAfter.Store(1)
	c.Order("cart")
	awaitDelivery(t, c, h.path, "pending")
	status.Store(200)
	awaitDelivery(t, c, h.path, "delivered")
	c.Admin().Get(h.path).Has(`{"paused_until": null}`)
}

func TestARetryReachesAReceiverThatIsDown(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		h, status := newSwitchedReceiver(t, c, 503)
		admin.Get(h.path).Has(`{"down": false, "down_since": null}`)
		postArticles(t, c, 40)
		harness.Eventually(t, "the receiver counts as down", func() bool { return admin.Get(h.path).Value("down") == true })
		pauseFor(c, time.Hour)
		postArticles(t, c, 3)
		harness.Eventually(t, "all is queued", func() bool { return len(admin.All(h.path+"/deliveries")) == 43 })

		// It is neither the oldest nor the newest, so no probe would choose it.
		h.retryAfter.Store(3600)
		admin.Post(h.path+"/deliveries/42/retry", nil).Want(200).Has(`{"attempts": 0}`)
		harness.Eventually(t, "that delivery is tried", func() bool { return c.QueryInt(`SELECT attempts FROM deliveries WHERE id = 42`) == 1 })
		admin.Get(h.path).Has(`{"down": true}`)

		c.Exec(`UPDATE deliveries SET status = 'failed', next_attempt_at = NULL WHERE id <= 5`)
		c.Exec(`UPDATE deliveries SET status = 'delivered', next_attempt_at = NULL WHERE id = 6`)
		status.Store(200)
		admin.Post(h.path+"/retry", nil).Want(200).Has(`{"retried": 42}`)
		for _, e := range h.await(t, 42) {
			assert.NotEqual(t, 6, e.Position, "what was delivered is not sent again")
		}
		harness.Eventually(t, "the receiver counts as up", func() bool { return admin.Get(h.path).Value("down") == false })
		admin.Post("/webhooks/99/retry", nil).Problem(404, "not-found")
	})
}

func TestRetryAllReachesABacklogOfManyBatches(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, loopbackWebhooks, func(t *testing.T, c *harness.Cluster) {
		h := newHookReceiver(t, c, nil)
		c.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1800)
			INSERT INTO deliveries (webhook_id, id, type, status, next_attempt_at, expires_at, created_at)
			SELECT 1, i, 'order.created', CASE i % 3 WHEN 0 THEN 'pending' WHEN 1 THEN 'failed' ELSE 'delivered' END,
				CASE i % 3 WHEN 0 THEN 1 END, 9000000000000000, 0 FROM n`)
		c.Admin().Post(h.path+"/retry", nil).Want(200).Has(`{"retried": 1200}`)
		assert.Equal(t, 1200, c.QueryInt(`SELECT count(*) FROM deliveries WHERE status = 'pending' AND next_attempt_at > 1`))
	})
}

func TestAnHTTPSReceiverGetsThePasswordThatNoAnswerShows(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		assert.Equal(t, "shop hunter2@", user+" "+password)
	}))
	t.Cleanup(receiver.Close)
	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw}), 0o600))
	options := loopbackWebhooks
	options.Env = []string{"SSL_CERT_FILE=" + authority}
	c := harness.Start(t, harness.SQLite, options)
	admin, port := c.Admin(), receiver.URL[strings.LastIndex(receiver.URL, ":"):]

	created := admin.Post("/webhooks", harness.M{"url": "https://shop:hunter2%40@127.0.0.1" + port}).Want(201)
	misnamed := admin.Post("/webhooks", harness.M{"url": "https://shop:hunter2%40@localhost" + port}).Want(201)
	c.Order("cart")
	awaitDelivery(t, c, created.Location(), "delivered")
	refusal := awaitDelivery(t, c, misnamed.Location(), "pending")
	assert.Contains(t, refusal.Str("last_error"), "certificate")

	shown := admin.Get(created.Location()).Has(harness.M{"url": "https://shop:xxxxx@127.0.0.1" + port})
	assert.NotContains(t, fmt.Sprint(created.Body, shown.Body, refusal.Body, c.Node(0).Log()), "hunter2")
	for _, format := range []string{"json", "csv", "ndjson"} {
		assert.NotContains(t, admin.Get("/webhooks?format="+format).Want(200).Body, "hunter2")
	}
}
