package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// jobTimeout is several times what the slowest background job here takes.
const jobTimeout = 5 * time.Minute

// allowLoopback lets webhooks reach this program's receiver.
var allowLoopback = []string{"--webhook-allow", "127.0.0.1/32"}

func (b *bench) events() error {
	due := commas(b.due) + " orders fall due beside the lifecycle"
	return b.compare(
		comparison{title: "Lifecycle beside idle streams", conns: b.busiest(), contenders: []contender{
			{name: "no streams", trial: b.loaded(sqlite, b.orderd(), lifecycle), baseline: true},
			{name: commas(idleStreams) + " streams", trial: b.fresh(sqlite, b.orderd(), b.besideIdleStreams)},
		}},
		comparison{title: "From a write to its event in a stream", conns: []int{1}, contenders: []contender{
			{name: "the same node", trial: b.fresh(sqlite, b.orderd(), func(s *server, _ int) (figures, error) { return streamDelay(s, s) })},
			{name: "another node, on PostgreSQL", trial: b.fresh(postgres, b.orderd(), b.delayAcrossNodes)},
		}},
		comparison{title: due, conns: b.conns, contenders: []contender{{name: "orderd", trial: b.fallDue(sqlite)}}},
		// On PostgreSQL timers leave most of the pool to requests, so beside a flood of them a run would take many minutes.
		comparison{title: due + " on PostgreSQL", conns: []int{1}, contenders: []contender{{name: "orderd", trial: b.fallDue(postgres)}}},
		comparison{title: commas(b.deliveries) + " deliveries to one receiver", conns: b.busiest(), contenders: []contender{
			{name: "orderd", trial: b.deliver(sqlite)},
			{name: "orderd on PostgreSQL", trial: b.deliver(postgres)},
		}},
	)
}

// fallDue starts orderd on orders that are all overdue, and times it from its start until none of them is left.
func (b *bench) fallDue(e engine) trial {
	return func(conns int) (figures, error) {
		return b.within(e, func(at *site) (figures, error) {
			orderd, err := b.orderdWithTimeout(at)
			if err != nil {
				return nil, err
			}
			if err := seedOverdue(at, orderd, b.due); err != nil {
				return nil, err
			}
			return at.measure(orderd, func(s *server) (figures, error) {
				c := dial(s.addr)
				defer c.close()
				noneLeft := func() bool {
					c.start("GET /orders?limit=1&status=pending_payment&customer_id="+overdueCustomer).send(200, nil)
					return strings.HasPrefix(string(c.member("data")), "[]")
				}
				var took time.Duration
				beside, err := b.load(s, conns, lifecycle, func() error {
					err := c.until(250*time.Millisecond, noneLeft)
					took = time.Since(s.began)
					return err
				})
				return slices.Concat(figures{{"seconds to cancel", took.Seconds()}}, beside), err
			})
		})
	}
}

// orderdWithTimeout serves the built-in workflow, with an hour to pay.
func (b *bench) orderdWithTimeout(at *site) (program, error) {
	builtIn, err := os.ReadFile(filepath.Join(b.root, "workflow", "builtin.yaml"))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(at.dir, "workflow.yaml")
	changed := strings.Replace(string(builtIn), "pending_payment: {}", "pending_payment: {timeout: {after: 1h, apply: cancel}}", 1)
	return b.orderd("--workflow", path), os.WriteFile(path, []byte(changed), 0o600)
}

// until asks again and again, for work that the server does in the background.
func (c *conn) until(interval time.Duration, done func() bool) error {
	for deadline := time.Now().Add(jobTimeout); c.err == nil && !done(); time.Sleep(interval) {
		if time.Now().After(deadline) {
			c.err = fmt.Errorf("after %s the answer is still %.500s", jobTimeout, c.body)
		}
	}
	return c.err
}

// deliver writes a burst of events, and times it from the first write until the receiver has had each of them.
func (b *bench) deliver(e engine) trial {
	return b.fresh(e, b.orderd(allowLoopback...), func(s *server, conns int) (figures, error) {
		each := max(1, b.deliveries/conns)
		receiver, complete := receive(each * conns)
		defer receiver.Close()
		c := dial(s.addr)
		defer c.close()
		if c.start("POST /webhooks").send(201, fmt.Appendf(nil, `{"url":%q}`, receiver.URL)); c.err != nil {
			return nil, c.err
		}
		began := time.Now()
		if err := burst(s, conns, each, lifecycle); err != nil {
			return nil, err
		}
		select {
		case <-complete:
			return figures{{"deliveries/s", float64(each*conns) / time.Since(began).Seconds()}}, nil
		case <-time.After(jobTimeout):
			return nil, fmt.Errorf("deliveries are missing after %s", jobTimeout)
		}
	})
}

// receive starts a receiver that signals when it has had so many different deliveries.
func receive(want int) (*httptest.Server, <-chan struct{}) {
	var mu sync.Mutex
	seen, complete := map[string]bool{}, make(chan struct{})
	signal := sync.OnceFunc(func() { close(complete) })
	return httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if seen[r.Header.Get("Webhook-Id")] = true; len(seen) == want {
			signal()
		}
	})), complete
}
