package main

import "fmt"

func (b *bench) money() error {
	orderd := b.orderd()
	hotAgainstSpread := func(title string, e engine) comparison {
		return comparison{title: title, conns: b.busiest(), contenders: []contender{
			{name: "spread wallets", trial: b.loaded(e, orderd, transfers(false)), baseline: true},
			{name: "one hot wallet", trial: b.loaded(e, orderd, transfers(true))},
		}}
	}
	return b.compare(
		comparison{title: "Keyed transfers", conns: b.conns, contenders: []contender{
			{name: "orderd", trial: b.loaded(sqlite, orderd, transfers(false))},
			{name: "plain way", trial: b.loaded(sqlite, plainWay, transfers(false)), baseline: true},
		}},
		hotAgainstSpread("Transfers into one wallet", sqlite),
		hotAgainstSpread("Transfers into one wallet on PostgreSQL", postgres),
		comparison{title: "Reading a balance", conns: b.busiest(), contenders: []contender{
			{name: "10 entries", trial: b.readBalance(10), baseline: true},
			{name: commas(b.entries) + " entries", trial: b.readBalance(b.entries)},
		}},
	)
}

func (c *conn) createWallet(customer string) int64 {
	return c.start("POST /wallets").send(201, fmt.Appendf(nil, `{"customer_id":%q,"currency":"EUR"}`, customer)).id()
}

// transfers gives each connection a wallet to pay from. They pay into one each, or all into the first connection's.
func transfers(hot bool) workload {
	var destination int64
	return keyed(orderedKey, func(c *conn, n int) func() {
		source := c.createWallet(customerID(n, 0))
		c.start("POST /wallets/").number(source).text("/credits").send(201, []byte(`{"amount":1000000000}`))
		if n == 0 || !hot {
			destination = c.createWallet(customerID(n, 1))
		}
		body := fmt.Appendf(nil, `{"source":%d,"destination":%d,"amount":1,"currency":"EUR"}`, source, destination)
		return func() { c.start("POST /transfers").send(201, body) }
	})
}

func (b *bench) readBalance(entries int) trial {
	read := func(c *conn, _ int) func() {
		return func() { c.start("GET /wallets/").number(deepWallet).send(200, nil) }
	}
	return func(conns int) (figures, error) {
		return b.within(sqlite, func(at *site) (figures, error) {
			if err := b.seedLedger(at, entries); err != nil {
				return nil, err
			}
			return at.measure(b.orderd(), func(s *server) (figures, error) { return b.load(s, conns, read, b.wait) })
		})
	}
}
