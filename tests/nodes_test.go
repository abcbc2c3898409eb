package tests

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var twoNodes = []harness.Setup{harness.Postgres, harness.Redis}

func TestLockHoldersDoNotDrainASmallPool(t *testing.T) {
	t.Parallel()
	const writes, readers = 100, 4
	options := harness.Options{DBParams: "pool_max_conns=2", Flags: []string{"--lock-wait", "30s"}}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		admin, other := c.Admin().Unchecked(), c.Order("cart")
		// On a busy machine the readers may miss a whole round. Reads that queued behind the writes would miss every one.
		harness.Eventually(t, "a read begins and ends while the writes take their turns", func() bool {
			hot := c.Order("cart")
			holder, _ := takeLease(c.Admin(), lockOf(hot), leaseAlone)
			var answered atomic.Int64
			answers := behindLease(t, c, writes, func() *harness.Response {
				defer answered.Add(1)
				// A payment names no version, so every one of them must get in.
				payment := harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": 1, "currency": "EUR"}
				return admin.Keyed().Post(hot+"/payments", payment)
			})
			for _, node := range c.Nodes {
				admin.On(node).Get(other).Want(200)
			}
			require.Zero(t, answered.Load(), "the reads have passed every waiting write")

			holder.Delete(lockOf(hot)).Want(204)
			overtook := harness.Together(t, readers, func(int) (overtook bool) {
				for before := answered.Load(); before < writes; before = answered.Load() {
					admin.Get(other).Want(200)
					overtook = overtook || (before > 0 && answered.Load() < writes/2)
				}
				return overtook
			})
			require.Equal(t, map[int]int{201: writes}, harness.Statuses(answers()))
			requireOrder(t, c, hot, "cart", 1+writes)
			return slices.Contains(overtook, true)
		})
	})
}

func TestRacesHaveOneWinnerWhileRedisIsEmptiedOrStopped(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Redis, harness.Options{})
	race := func() {
		order := c.Order("paid")
		oneWinner(t, harness.Together(t, racers, func(int) *harness.Response { return c.Admin().Post(order+"/apply/ship", nil) }))
		oneWinner(t, harness.Together(t, racers, func(int) *harness.Response { return c.Admin().Patch(order, `{"version": 4}`) }))
		requireOrder(t, c, order, "shipped", 5)
	}
	// raceWhile repeats the race until disturb has returned, and tells disturb when the first is over.
	raceWhile := func(disturb func(raced *atomic.Int64)) {
		var raced atomic.Int64
		var over atomic.Bool
		harness.Together(t, 2, func(i int) bool {
			if i == 0 {
				defer over.Store(true)
				disturb(&raced)
			}
			for i == 1 && !over.Load() {
				race()
				raced.Add(1)
			}
			return true
		})
	}

	client := redis.NewClient(&redis.Options{Addr: c.Redis.Addr})
	defer client.Close()
	raceWhile(func(raced *atomic.Int64) {
		for raced.Load() < 3 && !t.Failed() {
			require.NoError(t, client.FlushAll(t.Context()).Err())
		}
	})
	raceWhile(func(raced *atomic.Int64) {
		harness.Eventually(t, "a race is over", func() bool { return raced.Load() > 0 || t.Failed() })
		c.Redis.Stop()
	})
	race()
	c.Anonymous().Get("/readyz").Want(200).Has(`{"degraded": ["kv"]}`)

	require.NoError(t, c.Redis.Start())
	for _, node := range c.Nodes {
		harness.Eventually(t, "Redis is in use again", func() bool { return len(c.Anonymous().On(node).Get("/readyz").Items("degraded")) == 0 })
	}
	race()
}

func TestNodesOutliveARestartOfPostgreSQL(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Postgres, harness.Options{OwnPostgres: true})
	order, keyed, reader := c.Order("pending_payment"), c.Admin().Keyed(), c.Key("unused so far", "reader")

	c.Postgres.Stop()
	for _, node := range c.Nodes {
		c.Anonymous().On(node).Get("/healthz").Want(200)
		for _, answer := range []*harness.Response{
			keyed.On(node).Post(order+"/apply/pay", nil),
			c.Admin().On(node).Get(order),
			c.Admin().On(node).Get("/orders?format=csv"),
			reader.On(node).Get(order), // a key that cannot be checked is not a wrong key
			c.Anonymous().On(node).Get("/readyz").Has(`{"down": ["database"]}`),
		} {
			require.NotEmpty(t, answer.Problem(503, "unavailable").Header.Get("Retry-After"))
			require.NotContains(t, answer.Body, c.Postgres.Addr)
		}
	}

	require.NoError(t, c.Postgres.Start())
	for _, node := range c.Nodes {
		harness.Eventually(t, "the node is ready", func() bool { return c.Anonymous().On(node).Get("/readyz").Status == 200 })
		harness.Eventually(t, "it takes writes", func() bool { return keyed.On(node).Post(order+"/apply/pay", nil).Want(200, 503).Status == 200 })
	}
	requireOrder(t, c, order, "paid", 3)
}

// stallWrites stops each write to an order on PostgreSQL just after it has taken the order's lock,
// where it reads the leases together with the order.
func stallWrites(t *testing.T, c *harness.Cluster) (awaitWrite, resume func()) {
	t.Helper()
	// A write would step back from a lock on the table, so it waits in a function that has no lock_timeout.
	c.Exec(`CREATE FUNCTION stall() RETURNS BOOLEAN LANGUAGE plpgsql STABLE SET lock_timeout = 0 AS $$ BEGIN
			PERFORM pg_advisory_xact_lock_shared(1) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'
				AND current_query() LIKE '%FROM orders%';
			RETURN true;
		END $$;
		ALTER TABLE leases RENAME TO stored_leases;
		CREATE VIEW leases AS SELECT name, record, fence, expires_at FROM stored_leases WHERE stall()`)
	holder, err := c.SQL().Begin()
	require.NoError(t, err)
	t.Cleanup(func() { _ = holder.Rollback() }) // it has ended, unless the test failed
	_, err = holder.Exec("SELECT pg_advisory_xact_lock(1)")
	require.NoError(t, err)
	const waiting = `SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE datname = current_database() AND locktype = 'advisory' AND granted AND wait_event = 'advisory'`
	return func() {
			harness.Eventually(t, "a write holds the lock", func() bool { return c.QueryInt(waiting) == 1 })
		},
		func() { require.NoError(t, holder.Rollback()) }
}

func TestAWriteWhoseClientHangsUpFreesItsOrder(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: twoNodes, DBParams: "pool_max_conns=1"}, func(t *testing.T, c *harness.Cluster) {
		order, first := c.Order("paid"), c.Admin().On(c.Node(0))
		awaitWrite, resume := stallWrites(t, c)
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		harness.Together(t, 2, func(i int) *harness.Response {
			if i == 0 {
				_, err := first.Send(ctx, http.MethodPost, order+"/apply/ship", nil) //nolint:bodyclose // there is no answer
				require.ErrorIs(t, err, context.Canceled)
			} else {
				awaitWrite()
				hangUp()
			}
			return nil
		})
		require.Equal(t, 1, inFlight(c), "the write goes on without its client")
		resume()
		harness.Eventually(t, "the write has ended", func() bool { return inFlight(c) == 0 })

		// A lock left in Redis would last far longer than this write waits.
		c.Admin().On(c.Node(1)).Post(order+"/apply/deliver", nil).Want(200)
	})
}

func TestANodeFrozenInATransactionBlocksOthersBrieflyAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: twoNodes, DBParams: "pool_max_conns=1"}, func(t *testing.T, c *harness.Cluster) {
		order, frozen, healthy := c.Order("paid"), c.Node(0), c.Admin().On(c.Node(1))
		awaitWrite, resume := stallWrites(t, c)
		answers := harness.Together(t, 2, func(i int) (answer *harness.Response) {
			if i == 0 {
				return c.Admin().On(frozen).Post(order+"/apply/ship", nil)
			}
			awaitWrite()
			frozen.Freeze()
			defer frozen.Thaw()
			resume()
			promised := map[harness.Setup]time.Duration{harness.Postgres: 5 * time.Second, harness.Redis: 10 * time.Second}[c.Setup]
			free := time.Now().Add(promised + busySlack)

			healthy.Get(order).Want(200).Has(`{"status": "paid"}`)
			healthy.Post(c.Order("paid")+"/apply/ship", nil).Want(200)
			harness.Eventually(t, "the other node gets the order", func() bool {
				overdue := time.Now().After(free)
				answer = healthy.Post(order+"/apply/cancel", nil)
				return overdue || answer.Code() != "locked"
			})
			require.Less(t, time.Since(free), 2*busySlack, "a request must not wait in place of being refused")
			return answer
		})
		answers[0].Want(503, 409)
		answers[1].Want(200) // and not locked, once the promised time is over
		requireOrder(t, c, order, "cancelled", 4)
		c.Admin().On(frozen).Patch(order, `{"version": 4}`).Want(200)
	})
}
