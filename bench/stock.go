package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	spreadSKUs = 4000
	// The first count is of a catalogue of this size, beside the open orders.
	catalogue, openOrders = 15_000, 50_000
	itemsPerRequest       = 1000
	plenty                = 1_000_000_000
)

func (b *bench) stock() error {
	for _, e := range b.engines {
		on := map[engine]string{postgres: " on PostgreSQL"}[e]
		loaded := func(work workload) trial { return b.loaded(e, b.orderd(), work) }
		if err := b.compare(
			comparison{title: "Create and check out" + on, conns: b.busiest(), contenders: []contender{
				{name: commas(spreadSKUs) + " SKUs", trial: loaded(checkouts(spreadSKUs, plenty, 200)), baseline: true},
				{name: "one hot SKU", trial: loaded(checkouts(1, plenty, 200))},
				{name: "one sold-out SKU", trial: loaded(checkouts(1, 0, 409))},
			}},
			comparison{title: "Lifecycle beside stock" + on, conns: b.busiest(), contenders: []contender{
				{name: "no SKU", trial: loaded(lifecycleOf(func(int) string { return "" })), baseline: true},
				{name: "untracked SKUs", trial: loaded(lifecycleOf(func(i int) string { return sku(spreadSKUs + i) }))},
				{name: "tracked SKUs", trial: loaded(lifecycleOf(sku))},
			}},
			comparison{title: "First count" + on, conns: []int{1}, contenders: []contender{
				{name: commas(catalogue) + " SKUs, " + commas(openOrders) + " open orders", trial: b.firstCount(e)},
			}},
		); err != nil {
			return err
		}
	}
	return nil
}

func sku(i int) string { return fmt.Sprint("SKU-", i) }

// skuOrders gives the body of an order for each of so many SKUs. A blank SKU is none.
func skuOrders(skus int, name func(int) string) [][]byte {
	bodies := make([][]byte, skus)
	for i := range bodies {
		bodies[i] = bytes.Replace(orderBody(customerID(0, i%1024)), []byte("MUG-1"), []byte(name(i)), 1)
	}
	return bodies
}

// countStock gives each of the first so many SKUs a count.
func (c *conn) countStock(skus, count int) {
	for first := 0; first < skus; first += itemsPerRequest {
		var items [][]byte
		for i := first; i < min(skus, first+itemsPerRequest); i++ {
			items = append(items, fmt.Appendf(nil, `{"sku":%q,"count":%d}`, sku(i), count))
		}
		c.start("POST /stock/adjustments").send(201, fmt.Appendf(nil, `{"external_id":"%d","items":[%s]}`, first, bytes.Join(items, []byte(","))))
	}
}

// checkouts creates orders for some SKUs, of which so many are on hand, and checks them out.
func checkouts(skus, onHand, status int) workload {
	bodies := skuOrders(spreadSKUs, func(i int) string { return sku(i % skus) })
	return func(c *conn, n int) func() {
		if n == 0 {
			c.countStock(skus, onHand)
		}
		return func() {
			id := c.createOrder(pick(bodies))
			c.start("POST /orders/").number(id).text("/apply/checkout").send(status, emptyObject)
		}
	}
}

// lifecycleOf takes orders from creation to delivery, in a shop that tracks the first SKUs.
func lifecycleOf(name func(int) string) workload {
	bodies := skuOrders(spreadSKUs, name)
	return func(c *conn, n int) func() {
		if n == 0 {
			c.countStock(spreadSKUs, plenty)
		}
		return func() {
			id := c.createOrder(pick(bodies))
			for _, transition := range transitions {
				c.apply(id, transition)
			}
		}
	}
}

// firstCount times the count of a whole catalogue, and the checkouts that go on beside it.
func (b *bench) firstCount(e engine) trial {
	return func(int) (figures, error) {
		return b.within(e, func(at *site) (figures, error) {
			if err := seed(at, b.orderd(), func(c *conn) { c.unpaidOrder(commonCustomer) },
				multiply("orders", "id = 1", openOrders-1, columns{"lines": fmt.Sprintf("replace(lines, 'MUG-1', 'SKU-' || (n %% %d))", catalogue)}),
				multiply("events", "subject = 'order:1'", openOrders-1, columns{"subject": "'order:' || (1 + n)"}),
			); err != nil {
				return nil, err
			}
			return at.measure(b.orderd(), countBesideCheckouts)
		})
	}
}

func countBesideCheckouts(s *server) (figures, error) {
	// The shopper pauses, so as not to add many open orders.
	const pause = 5 * time.Millisecond
	counter, shopper := dial(s.addr), dial(s.addr)
	defer counter.close()
	defer shopper.close()
	var shopping sync.WaitGroup
	counted := make(chan struct{})
	shopping.Go(func() {
		for shopper.err == nil {
			shopper.unpaidOrder(commonCustomer)
			select {
			case <-counted:
				return
			case <-time.After(pause):
			}
		}
	})
	began := time.Now()
	counter.countStock(catalogue, plenty)
	took := time.Since(began)
	close(counted)
	shopping.Wait()
	if err := cmp.Or(counter.err, shopper.err); err != nil {
		return nil, err
	}
	return figures{{"seconds", took.Seconds()}, {"slowest other write, ms", milliseconds(slices.Max(shopper.writes))}}, nil
}
