package tests

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/lockmgr"
	"orderd/tests/harness"
)

var (
	leaseAlone  = harness.M{"ttl_ms": 600_000}
	leaseShared = harness.M{"ttl_ms": 600_000, "mode": "shared"}
	leaseWaited = harness.M{"ttl_ms": 600_000, "wait_ms": 30_000}
)

func newLock() string { return "/locks/" + harness.Unique("job") }

func lockOf(order string) string { return fmt.Sprint("/locks/order:", harness.ID(order)) }

// takeLease returns a client that carries the new lease's token, and the lease's fence.
func takeLease(client harness.Client, lock string, body harness.M) (harness.Client, int) {
	grant := client.Post(lock, body).Want(201)
	return client.With("Lock-Token", grant.Str("token")), grant.Int("fence")
}

func lockHolders(c *harness.Cluster, lock string) []*harness.Response {
	return c.Admin().Get(lock).Want(200).Items("holders")
}

// awaitClaim returns once an exclusive caller is known to be waiting behind the lock's shared holders.
func awaitClaim(t *testing.T, c *harness.Cluster, lock string) {
	t.Helper()
	harness.Eventually(t, "new shared holders are barred", func() bool {
		answer := c.Admin().Post(lock, leaseShared).Want(201, 409)
		if answer.Status == 201 {
			c.Admin().With("Lock-Token", answer.Str("token")).Delete(lock).Want(204)
		}
		return answer.Status == 409
	})
}

func TestLeaseFromGrantToRelease(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		lock, backend := newLock(), c.As("backend")
		name := strings.TrimPrefix(lock, "/locks/")
		backend.Get(lock).Want(200).Has(harness.M{"name": name, "holders": []any{}})

		grant := backend.Post(lock, leaseAlone).Want(201).Has(harness.M{"name": name})
		assert.Equal(t, lock, grant.Location())
		token := grant.Str("token")
		holder := backend.With("Lock-Token", token)
		for _, body := range []harness.M{leaseAlone, leaseShared, {"ttl_ms": 1000, "wait_ms": 50}} {
			assert.Equal(t, "1", backend.Post(lock, body).Problem(409, "locked").Header.Get("Retry-After"))
		}

		refreshed := holder.Post(lock+"/refresh", harness.M{"ttl_ms": 900_000}).Want(200)
		refreshed.Has(harness.M{"token": token, "fence": grant.Int("fence")})
		assert.Greater(t, refreshed.Str("expires_at"), grant.Str("expires_at"))
		shown := c.As("reader").Get(lock).Want(200).Has(harness.M{"holders": []harness.M{
			{"actor": backend.Actor, "mode": "exclusive", "fence": grant.Int("fence"), "expires_at": refreshed.Str("expires_at")},
		}})
		assert.NotContains(t, shown.Body, token)
		var stored []byte
		require.NoError(t, c.SQL().Get(&stored, c.SQL().Rebind(`SELECT record FROM leases WHERE name = ?`), name))
		assert.NotContains(t, string(stored), token[:12])

		backend.With("Lock-Token", "made-up").Delete(lock).Problem(409, "lock-lost")
		holder.Delete(newLock()).Problem(409, "lock-lost")
		holder.Delete(lock).Want(204)
		holder.Delete(lock).Problem(409, "lock-lost")
		assert.Zero(t, c.QueryInt(`SELECT count(*) FROM leases WHERE name = ?`, name))
		_, fence := takeLease(backend, lock, leaseAlone)
		assert.Greater(t, fence, grant.Int("fence"))
	})
}

func TestLeaseInputAndRoles(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		lock, backend, warehouse := newLock(), c.As("backend"), c.As("warehouse")
		for body, pointer := range map[string]string{
			`{}`: "/ttl_ms", `{"ttl_ms": 0}`: "/ttl_ms", `{"ttl_ms": 86400001}`: "/ttl_ms", `{"ttl_ms": 9223372036854775807}`: "/ttl_ms",
			`{"ttl_ms": 1, "wait_ms": -1}`: "/wait_ms", `{"ttl_ms": 1, "wait_ms": 30001}`: "/wait_ms", `{"ttl_ms": 1, "mode": ""}`: "/mode",
		} {
			backend.Post(lock, body).Invalid(pointer)
		}
		for _, name := range []string{"a%20b", "a%0A", "%C3%A4", "order:007", strings.Repeat("a", 256)} {
			backend.Post("/locks/"+name, leaseAlone).Invalid("")
		}
		takeLease(backend, lock+strings.Repeat("a", 255+len("/locks/")-len(lock)), harness.M{"ttl_ms": 86_400_000})
		backend.Delete(lock).Invalid("")
		backend.Post(lock+"/refresh", leaseAlone).Invalid("")
		c.Admin().Delete(lock + "?force=please").Invalid("")

		for _, client := range []harness.Client{warehouse, c.As("support"), c.As("reader"), c.As("editor"), c.Customer("c1")} {
			client.Post(lock, leaseAlone).Problem(403, "forbidden")
		}
		warehouse.Get(lock).Problem(403, "forbidden")
		warehouse.Get("/locks").Problem(403, "forbidden")

		lock = lockOf(c.Order("paid"))
		packer, _ := takeLease(warehouse, lock, leaseShared)
		takeLease(backend, lock, leaseShared)
		backend.Delete(lock+"?force=true").Problem(403, "forbidden")
		assert.Len(t, warehouse.Get(lock).Want(200).Items("holders"), 2)
		c.Admin().Delete(lock + "?force=true").Want(204)
		assert.Empty(t, lockHolders(c, lock))
		packer.Post(lock+"/refresh", leaseAlone).Problem(409, "lock-lost")
	})
}

func TestLeasesExcludeUnderContention(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend := c.As("backend")
		race := func(body harness.M) map[int]int {
			lock := newLock()
			return harness.Statuses(harness.Together(t, 20, func(int) *harness.Response { return backend.Post(lock, body) }))
		}
		assert.Equal(t, map[int]int{201: 1, 409: 19}, race(leaseAlone))
		assert.Equal(t, map[int]int{201: 20}, race(leaseShared))

		lock := newLock()
		var inside, last atomic.Int64
		harness.Together(t, 20, func(int) *harness.Response {
			holder, fence := takeLease(backend, lock, leaseWaited)
			assert.EqualValues(t, 1, inside.Add(1))
			assert.Greater(t, int64(fence), last.Swap(int64(fence)))
			assert.Len(t, lockHolders(c, lock), 1)
			inside.Add(-1)
			return holder.Delete(lock).Want(204)
		})
	})
}

func TestSharedHoldersDoNotStarveAnExclusiveWaiter(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		lock, readers := newLock(), c.As("backend").On(c.Node(0))
		current, _ := takeLease(readers, lock, leaseShared)
		var waiter sync.WaitGroup
		defer waiter.Wait()
		waiter.Go(func() { takeLease(c.Admin().On(c.Node(1)), lock, leaseWaited) })

		// Each reader leaves only when the next is in, so the lock is never free unless one is turned away.
		harness.Eventually(t, "a reader is turned away", func() bool {
			next := readers.Post(lock, leaseShared).Want(201, 409)
			current.Post(lock+"/refresh", leaseAlone).Want(200)
			current.Delete(lock).Want(204)
			if next.Status == 201 {
				current = readers.With("Lock-Token", next.Str("token"))
			}
			return next.Status == 409
		})
		readers.Post(lock, leaseShared).Problem(409, "locked")
		waiter.Wait()
		readers.Get(lock).Has(`{"holders": [{"actor": "admin", "mode": "exclusive"}]}`)
	})
}

func TestAnExclusiveWaiterKeepsItsBarFromRequestToRequest(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		lock, client := newLock(), c.Admin().On(c.Node(0))
		reader, _ := takeLease(client, lock, leaseShared)
		client.Post(lock, leaseAlone).Problem(409, "locked")
		second, _ := takeLease(client, lock, leaseShared) // A caller that does not wait bars nobody.
		second.Delete(lock).Want(204)

		var late sync.WaitGroup
		defer late.Wait()
		for request := range 3 {
			client.Post(lock, harness.M{"ttl_ms": 1000, "wait_ms": 1100}).Problem(409, "locked")
			if request == 0 { // This reader waits on the same node, ahead of the later requests.
				late.Go(func() { takeLease(client, lock, harness.M{"ttl_ms": 60_000, "mode": "shared", "wait_ms": 30_000}) })
			}
		}
		assert.Len(t, lockHolders(c, lock), 1)
		reader.Delete(lock).Want(204)
	})
}

func TestLeaseWaiterThatHangsUpLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		lock := newLock()
		takeLease(c.Admin(), lock, leaseShared)
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		go c.Admin().Send(ctx, http.MethodPost, lock, leaseWaited) //nolint:errcheck // It never gets an answer.
		awaitClaim(t, c, lock)
		hangUp()
		takeLease(c.Admin(), lock, harness.M{"ttl_ms": 1000, "mode": "shared", "wait_ms": 20_000})
	})
}

func TestLapsedHolderCannotActAsOwner(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		order, warehouse := c.Order("paid"), c.As("warehouse")
		lock := lockOf(order)
		paused, firstFence := takeLease(warehouse, lock, harness.M{"ttl_ms": 50})
		assertLost := func() {
			paused.Post(order+"/apply/ship", nil).Problem(409, "lock-lost")
			paused.Post(lock+"/refresh", leaseAlone).Problem(409, "lock-lost")
			paused.Delete(lock).Problem(409, "lock-lost")
		}
		harness.Eventually(t, "the lease lapses", func() bool { return len(lockHolders(c, lock)) == 0 })
		assertLost()
		next, fence := takeLease(warehouse, lock, leaseAlone)
		assert.Greater(t, fence, firstFence)
		assertLost()
		next.Post(order+"/apply/ship", nil).Want(200).Has(`{"version": 4}`)
		next.Delete(lock).Want(204)

		takeLease(c.Admin(), newLock(), harness.M{"ttl_ms": 1})
		harness.Eventually(t, "a lease that nobody touches is pruned and counted", func() bool {
			return c.QueryInt(`SELECT count(*) FROM leases`) == 0 && c.Metric("orderd_lock_ttl_expired_total") >= 2
		})
		assert.InDelta(t, 2, c.Metric("orderd_lock_ttl_expired_total"), 0)
	})
}

func TestLeaseOutlivesTheServerAndItsKVStore(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Flags: []string{"--lock-wait", "0"}}, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid")
		lock := lockOf(order)
		holder, fence := takeLease(c.Admin(), lock, leaseAlone)
		for _, node := range c.Nodes {
			node.Kill()
		}
		if c.Redis != nil {
			c.Redis.Kill() // It keeps nothing on disk.
			require.NoError(t, c.Redis.Start())
		}
		c.StartAll()
		c.Admin().Post(lock, leaseAlone).Problem(409, "locked")
		c.Admin().Post(order+"/apply/ship", nil).Problem(409, "locked")
		holder.Post(order+"/apply/ship", nil).Want(200)
		holder.Delete(lock).Want(204)
		_, next := takeLease(c.Admin(), lock, leaseAlone)
		assert.Greater(t, next, fence)

		assert.InDelta(t, 2, c.Metric("orderd_lock_acquire_total", `result="locked"`), 0)
		assert.InDelta(t, 2, c.Metric("orderd_lock_acquire_total", `result="acquired"`), 0)
		assert.InDelta(t, 4, c.Metric("orderd_lock_acquire_latency_seconds_count"), 0)
		assert.InDelta(t, 2, c.Metric("orderd_lock_held_duration_seconds_count"), 0)
	})
}

func TestLeaseListPagesOverHeldLocks(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		prefix := harness.Unique("listed")
		takeLease(c.Admin(), "/locks/"+prefix+"-lapsed", harness.M{"ttl_ms": 1})
		var want []string
		for i := range 5 {
			want = slices.Insert(want, 0, fmt.Sprint(prefix, i))
			takeLease(c.Admin(), "/locks/"+want[0], leaseAlone)
		}
		harness.Eventually(t, "one lapses", func() bool { return len(lockHolders(c, "/locks/"+prefix+"-lapsed")) == 0 })
		names := harness.Strs(c.As("support").All("/locks?limit=2"), "name")
		assert.Equal(t, want, slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }))
	})
}

//nolint:contextcheck // The requests that watch the work must outlast its context.
func TestLeaseRefreshedByWith(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		name := harness.Unique("job")
		client := lockmgr.Client{URL: c.Node(0).URL + "/", Key: c.As("backend").Token}
		err := lockmgr.With(t.Context(), client, name, 3*time.Second, time.Hour, func(ctx context.Context, lease *lockmgr.Lease) error {
			first := lockHolders(c, "/locks/"+name)[0].Has(harness.M{"fence": lease.Fence}).Str("expires_at")
			harness.Eventually(t, "it is refreshed", func() bool { return lockHolders(c, "/locks/"+name)[0].Str("expires_at") > first })
			_, err := client.Acquire(ctx, name, time.Second, 0)
			require.ErrorIs(t, err, lockmgr.ErrLocked)
			c.Admin().Delete("/locks/" + name + "?force=true").Want(204)
			harness.Eventually(t, "the work is cancelled", func() bool { return ctx.Err() != nil })
			return nil
		})
		require.ErrorIs(t, err, lockmgr.ErrLost)
	})
}
