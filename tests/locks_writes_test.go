package tests

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

// inFlight counts the requests that the nodes have begun and not ended, other than its own.
func inFlight(c *harness.Cluster) (n int) {
	for _, node := range c.Nodes {
		runtime := c.Admin().On(node).Get("/runtime").Want(200)
		n += runtime.Int("handled_requests") - runtime.Int("terminated_requests") - 1
	}
	return n
}

// behindLease sends writes that a lease keeps out, and returns once each has reached its node.
// The function that it returns waits for their answers.
func behindLease(t *testing.T, c *harness.Cluster, n int, write func() *harness.Response) func() []*harness.Response {
	t.Helper()
	answers := make([]*harness.Response, n)
	var writers sync.WaitGroup
	t.Cleanup(writers.Wait)
	for i := range n {
		writers.Go(func() { answers[i] = write() })
	}
	harness.Eventually(t, "the writes are in flight", func() bool { return inFlight(c) == n })
	return func() []*harness.Response {
		writers.Wait()
		return answers
	}
}

func TestWritesBehindALease(t *testing.T) {
	t.Parallel()
	options := harness.Options{Flags: []string{"--lock-wait", "30s"}, DBParams: "pool_max_conns=2"}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()

		// The holder passes its waiters, and they read the order only once the lock is theirs.
		order := c.Order("paid")
		packer, _ := takeLease(c.As("warehouse"), lockOf(order), leaseAlone)
		answers := behindLease(t, c, 20, func() *harness.Response { return admin.Post(order+"/apply/deliver", nil) })
		admin.Get(order).Has(`{"status": "paid"}`)
		packer.Post(order+"/apply/ship", nil).Want(200).Has(`{"status": "shipped"}`)
		admin.Get(order).Has(`{"status": "shipped"}`)
		packer.Delete(lockOf(order)).Want(204)
		assert.Equal(t, map[int]int{200: 1, 409: 19}, harness.Statuses(answers()))
		for _, answer := range answers() {
			if answer.Status == 409 {
				answer.Problem(409, "transition-blocked").Has(`{"current_status": "delivered"}`)
			}
		}

		// A shared holder writes once it is the only one, ahead of strangers that came before it.
		order = c.Order("paid")
		first, _ := takeLease(admin, lockOf(order), leaseShared)
		second, _ := takeLease(admin, lockOf(order), leaseShared)
		stranger := behindLease(t, c, 1, func() *harness.Response { return admin.On(c.Node(0)).Post(order+"/apply/deliver", nil) })
		var holder sync.WaitGroup
		holder.Go(func() { first.On(c.Node(0)).Post(order+"/apply/ship", nil).Want(200) })
		second.Delete(lockOf(order)).Want(204)
		holder.Wait()
		// A lapse lets a write in as a release does.
		first.Post(lockOf(order)+"/refresh", harness.M{"ttl_ms": 1}).Want(200)
		stranger()[0].Want(200).Has(`{"status": "delivered"}`)

		// Nobody's wait holds up a shutdown.
		order = c.Order("paid")
		takeLease(admin, lockOf(order), leaseAlone)
		var once sync.Once
		answers = behindLease(t, c, 4, func() *harness.Response {
			path, body := order+"/apply/ship", harness.M{}
			once.Do(func() { path, body = lockOf(order), leaseWaited })
			return admin.On(c.Node(0)).Post(path, body)
		})
		assert.Zero(t, c.Node(0).Terminate())
		assert.Equal(t, map[int]int{503: 4}, harness.Statuses(answers()))
	})
}

func TestLeaseKeepsOutEveryoneButItsOnlyHolder(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, other := c.Order("paid"), c.Order("paid")
		first, _ := takeLease(c.Admin(), lockOf(order), leaseShared)
		second, _ := takeLease(c.Admin(), lockOf(order), leaseShared)
		writes := []func() *harness.Response{
			func() *harness.Response { return c.Admin().Post(order+"/apply/ship", nil) },
			func() *harness.Response { return c.Admin().Patch(order, `{"version": 3, "metadata": {"a": 1}}`) },
			func() *harness.Response { return first.Post(order+"/apply/ship", nil) },
		}
		for _, answer := range harness.Together(t, len(writes), func(i int) *harness.Response { return writes[i]() }) {
			assert.Equal(t, "1", answer.Problem(409, "locked").Header.Get("Retry-After"))
		}
		first.Post(other+"/apply/ship", nil).Problem(409, "lock-lost")
		second.Delete(lockOf(order)).Want(204)
		first.Post(order+"/apply/ship", nil).Want(200).Has(`{"version": 4}`)
	})
}

func TestLeasesAndWritesGoOnWithoutTheKVStore(t *testing.T) {
	t.Parallel()
	options := harness.Options{Flags: []string{"--lock-wait", "30s"}, Setups: []harness.Setup{harness.Redis}}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid")
		c.Redis.Kill()
		ships := harness.Together(t, 20, func(int) *harness.Response { return c.Admin().Post(order+"/apply/ship", nil) })
		assert.Equal(t, map[int]int{200: 1, 409: 19}, harness.Statuses(ships))
		assert.InDelta(t, 20, c.Metric("orderd_lock_acquire_total", `result="degraded"`), 0)
		holder, _ := takeLease(c.Admin(), lockOf(order), leaseAlone)
		holder.Post(order+"/apply/deliver", nil).Want(200).Has(`{"version": 5}`)
	})
}
