package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"orderd/internal/events"
)

const quadraticWorkflow = `initial: cart
states: {cart: {editable: true}, placed: {}}
transitions:
  checkout:
    from: [cart]
    to: placed
    guards: [{code: twice, require: "all(lines, let sku = .sku; count(lines, .sku == sku) == 1) && total < 0", message: No.}]
`

func (b *bench) greeds() []greed {
	ledger := func(at *site) error { return b.seedLedger(at, max(b.entries/5, 1)) }
	shop := func(at *site) error { return b.seedShop(at, max(b.entries*2/5, 2)) }
	return []greed{
		{name: "nobody", start: func(*greedyCaller, *conn) {}},
		{name: "49 stalled uploads, no credential", start: stalledUploads(false)},
		{name: "49 stalled uploads, one token", start: stalledUploads(true)},
		{name: "40 streams from 0, one token", seed: ledger, start: streamsFromTheStart},
		{name: "100 lists whose callers hang up", seed: shop, start: abandonedLists},
		{name: "290 unread exports, one token", seed: b.seedLongOrders, start: unreadExports(290, "ndjson", true)},
		{name: "1,000 unread exports, one key", seed: b.seedLongOrders, start: unreadExports(1000, "ndjson", false)},
		{name: "100 unread spreadsheets, one key", seed: b.seedLongOrders, start: unreadExports(100, "xlsx", false)},
		{name: "48 debits of a held row, PostgreSQL", engine: postgres, start: debitsOfAHeldRow},
		{name: "cancelling orders of 1,000 payments", start: cancelsOfManyPayments},
		{name: "10 checkouts under a quadratic guard", workflow: quadraticWorkflow, start: costlyCheckouts},
		{name: "every set of types on the feed", start: everySetOfTypes},
		{name: "keyed PATCHes of a 550 KB order", start: patchesOfALargeOrder},
	}
}

// noisyOrder has lines of about 550 bytes that do not compress.
func noisyOrder(customer string, count int) []byte {
	lines := make([]string, count)
	for i := range lines {
		var noise strings.Builder
		for range 14 {
			noise.WriteString(rand.Text())
		}
		lines[i] = fmt.Sprintf(`{"sku":%q,"name":%q,"quantity":1,"unit_price":1}`, noise.String()[:180], noise.String()[180:])
	}
	return fmt.Appendf(nil, `{"currency":"EUR","customer_id":%q,"lines":[%s]}`, customer, strings.Join(lines, ","))
}

// seedLongOrders stores more than a socket's buffers take.
func (b *bench) seedLongOrders(at *site) error {
	return seed(at, b.orderd(), func(c *conn) {
		for range 150 {
			c.createOrder(noisyOrder(commonCustomer, 200))
		}
	})
}

func stalledUploads(withToken bool) func(*greedyCaller, *conn) {
	return func(g *greedyCaller, c *conn) {
		line, credential := "POST /hooks/stripe", ""
		if withToken {
			line, credential = fmt.Sprint("POST /orders/", c.createOrder(orderBody("eve")), "/apply/checkout"), c.createToken("eve")
		}
		whole := requestText(line, credential, strings.Repeat(" ", 1<<20))
		g.stall(49, whole[:len(whole)-100])
	}
}

func streamsFromTheStart(g *greedyCaller, c *conn) {
	request := requestText("GET /events/stream?after=0", c.createToken(deepCustomer), "")
	g.each(40, func(c *conn) {
		_, _ = io.WriteString(c.socket, request)
		_, _ = io.Copy(io.Discard, c.socket)
	})
}

func abandonedLists(g *greedyCaller, _ *conn) {
	request := requestText("GET /orders?status=paid&customer_id="+commonCustomer, adminKey, "")
	g.each(100, func(c *conn) {
		_, _ = io.WriteString(c.socket, request)
		time.Sleep(100 * time.Millisecond)
	})
}

func unreadExports(n int, format string, withToken bool) func(*greedyCaller, *conn) {
	return func(g *greedyCaller, c *conn) {
		credential := adminKey
		if withToken {
			credential = c.createToken(commonCustomer)
		}
		g.stall(n, requestText("GET /orders?format="+format, credential, ""))
	}
}

func newKeyHeader() string { return "Idempotency-Key: " + rand.Text() }

func (c *conn) fundedWallet(customer string) int64 {
	wallet := c.createWallet(customer)
	c.start("POST /wallets/").number(wallet).text("/credits").send(201, []byte(`{"amount":1000000}`), newKeyHeader())
	return wallet
}

func debitsOfAHeldRow(g *greedyCaller, c *conn) {
	wallet := c.fundedWallet("eve")
	db, err := openSQL(g.database)
	if err != nil {
		c.err = err
		return
	}
	context.AfterFunc(g.ctx, func() { db.Close() })
	tx, err := db.BeginTx(g.ctx, nil) // it is rolled back as the load ends
	if err == nil {
		_, err = tx.Exec(`SELECT 1 FROM wallets WHERE id = $1 FOR UPDATE`, wallet)
	}
	c.err = cmp.Or(c.err, err)
	g.repeat(48, func() string {
		return requestText(fmt.Sprint("POST /wallets/", wallet, "/debits"), adminKey, `{"amount":1}`, newKeyHeader())
	})
}

// cancelsOfManyPayments has as many payments on each order as a request may make.
func cancelsOfManyPayments(g *greedyCaller, c *conn) {
	payment := fmt.Appendf(nil, `{"wallet_id":%d,"amount":1}`, c.fundedWallet("eve"))
	var cancels []string
	for range 3 {
		order := c.unpaidOrder("eve")
		for range 1000 {
			c.start("POST /orders/").number(order).text("/payments").send(201, payment, newKeyHeader())
		}
		cancels = append(cancels, requestText(fmt.Sprint("POST /orders/", order, "/apply/cancel"), adminKey, ""))
	}
	g.each(1, func(c *conn) {
		for _, cancel := range cancels {
			time.Sleep(100 * time.Millisecond) // so that the bystander is there for each
			c.exchange(cancel)
		}
		<-g.ctx.Done()
	})
}

func costlyCheckouts(g *greedyCaller, c *conn) {
	for range 10 {
		request := requestText(fmt.Sprint("POST /orders/", c.createOrder(noisyOrder("eve", 1000)), "/apply/checkout"), adminKey, "")
		g.repeat(1, func() string { return request })
	}
}

func everySetOfTypes(g *greedyCaller, _ *conn) {
	var sets atomic.Int64
	g.repeat(4, func() string {
		set, types := sets.Add(1), []string{events.ArticleDeleted}
		for i, kind := range events.Types {
			if set&(1<<i) != 0 {
				types = append(types, kind)
			}
		}
		return requestText("GET /events?type="+strings.Join(types, ","), adminKey, "")
	})
}

func patchesOfALargeOrder(g *greedyCaller, c *conn) {
	line, version := fmt.Sprint("PATCH /orders/", c.createOrder(noisyOrder("eve", 1000))), 0
	g.repeat(1, func() string {
		version++
		return requestText(line, adminKey, fmt.Sprintf(`{"version":%d,"reference":"r%[1]d"}`, version), newKeyHeader())
	})
}
