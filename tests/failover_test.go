package tests

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// whileWaitsEnd sends a request, and calls end, which ends the waits for the standby, until the request is answered.
func whileWaitsEnd(t *testing.T, end func() int, send func() *harness.Response) *harness.Response {
	t.Helper()
	var answered atomic.Bool
	return harness.Together(t, 2, func(i int) *harness.Response {
		if i == 0 {
			defer answered.Store(true)
			return send()
		}
		harness.Eventually(t, "the request is answered", func() bool { end(); return answered.Load() })
		return nil
	})[0]
}

func awaitWrites(t *testing.T, c *harness.Cluster) {
	t.Helper()
	harness.Eventually(t, "twenty writes in a row succeed", func() bool {
		answers := harness.Together(t, 20, func(int) *harness.Response { return c.Admin().Post("/articles", `{"title": "Up"}`) })
		return harness.Statuses(answers)[201] == len(answers)
	})
}

func TestNoWriteOrRepeatIsAcknowledgedUntilTheStandbyHasIt(t *testing.T) {
	t.Parallel()
	c, pair := harness.StartOnPair(t, harness.Options{Nodes: 1})
	wallet, order, keyed := c.Wallet("ada", 5000), c.Order("pending_payment"), c.Admin().Keyed()
	writes := map[string]func() *harness.Response{
		"by key": func() *harness.Response { return keyed.Post(wallet+"/debits", `{"amount": 100}`) },
		"a transfer's external_id": func() *harness.Response {
			return c.Admin().Post(wallet+"/debits", `{"amount": 20, "external_id": "fee-1"}`)
		},
		"a payment's external_id": func() *harness.Response {
			return c.Admin().Post(order+"/payments", `{"provider": "bank", "external_id": "tx-1", "amount": 2400, "currency": "EUR"}`)
		},
		"a wallet that is there": func() *harness.Response {
			return c.Admin().Post("/wallets", `{"customer_id": "bob", "currency": "EUR"}`)
		},
	}

	pair.Standby.Stop()
	for name, write := range writes {
		assert.Equal(t, 503, whileWaitsEnd(t, pair.CutWaits, write).Status, name)
		assert.Equal(t, 503, whileWaitsEnd(t, pair.CutWaits, write).Status, "the repeat: "+name)
		assert.Equal(t, 503, whileWaitsEnd(t, pair.CancelWaits, write).Status, "a cancelled wait: "+name)
	}
	c.Admin().Get(wallet).Has(`{"balance": 4880}`) // so the repeats did find their effects

	pair.Failover()
	pair.Rejoin()
	awaitWrites(t, c)
	c.Admin().Get(wallet).Has(`{"balance": 5000}`)
	for _, write := range writes {
		write().Want(201)
	}
	c.Admin().Get(wallet).Has(`{"balance": 4880}`)
	c.Admin().Get(order).Has(`{"status": "paid"}`)
}

func TestTheFeedTellsOfNoEventThatTheStandbyLacks(t *testing.T) {
	t.Parallel()
	c, pair := harness.StartOnPair(t, harness.Options{Nodes: 1})
	pair.Standby.Stop()
	harness.Together(t, 2, func(i int) bool {
		if i == 0 {
			c.Admin().Post("/articles", `{"title": "Only on the primary"}`).Want(503)
			return true
		}
		const cut = `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'
			AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'articles'::regclass)`
		harness.Eventually(t, "the write waits for the standby", func() bool { return c.QueryInt(cut) == 1 })
		return true
	})

	// The node numbers the event, waits for the standby, and gives up at its deadline. Its next try meets the first one's lock.
	harness.Eventually(t, "the node has given up numbering once", func() bool {
		require.Zero(t, c.QueryInt(`SELECT count(position) FROM events`))
		return c.QueryInt(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted`) > 0
	})
	c.Admin().Get("/events").Problem(503, "unavailable")

	require.NoError(t, pair.Standby.Start())
	harness.Eventually(t, "the feed has the event", func() bool {
		return strings.Contains(c.Admin().Get("/events").Body, "article.created")
	})
}

func TestWritesRecoverWhenThePrimaryGoesAndReturns(t *testing.T) {
	t.Parallel()
	c, pair := harness.StartOnPair(t, harness.Options{Nodes: 1})
	order := c.Order("paid")

	pair.Primary.Stop()
	for _, answer := range harness.Together(t, 20, func(int) *harness.Response { return c.Admin().Get(order) }) {
		assert.Equal(t, http.StatusServiceUnavailable, answer.Status, "a standby's rows may be old")
	}
	verified := c.Run("verify")
	assert.Zero(t, verified.Code, verified.Stderr)
	require.NoError(t, pair.Primary.Start())
	awaitWrites(t, c)

	// The first host is made read-only, with its connections left open, and the second takes over.
	require.NoError(t, pair.Primary.Set(t.Context(), "default_transaction_read_only = on"))
	harness.Eventually(t, "writes are refused", func() bool { return c.Admin().Post("/articles", `{"title": "No"}`).Status == 503 })
	c.Admin().Get(order).Want(200)
	require.NoError(t, pair.Standby.Exec(t.Context(), "SELECT pg_promote()"))
	require.NoError(t, pair.Standby.Set(t.Context(), "synchronous_standby_names = ''"))
	awaitWrites(t, c)
}
