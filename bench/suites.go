package main

func (b *bench) writes() error {
	orderd := b.orderd()
	withPeers := func(work workload) []contender {
		return []contender{
			{name: "orderd", trial: b.loaded(sqlite, orderd, work)},
			{name: "plain way", trial: b.loaded(sqlite, plainWay, work), baseline: true},
			{name: "stores nothing", trial: b.loaded(sqlite, nothing, work), baseline: true},
		}
	}
	barePostgres := contender{name: "bare PostgreSQL", trial: b.pgbench, baseline: true}
	return b.compare(
		comparison{title: "Order lifecycle", conns: b.conns, contenders: append(withPeers(lifecycle), barePostgres), charted: true},
		comparison{title: "Article PATCH", conns: b.conns, contenders: withPeers(articlePatch)},
		comparison{title: "Lifecycle with idempotency keys", conns: b.busiest(), contenders: []contender{
			{name: "no keys", trial: b.loaded(sqlite, orderd, lifecycle), baseline: true},
			{name: "time-ordered keys", trial: b.loaded(sqlite, orderd, keyed(orderedKey, lifecycle))},
			{name: "random keys", trial: b.loaded(sqlite, orderd, keyed(randomKey, lifecycle))},
		}},
		comparison{title: "Create, then check out and cancel", conns: b.busiest(), contenders: []contender{
			{name: "with a key", trial: b.loaded(sqlite, orderd, b.abandon(false)), baseline: true},
			{name: "with customers' tokens", trial: b.loaded(sqlite, orderd, b.abandon(true))},
		}},
	)
}

// onPostgres reports the memory of the application alone, not of PostgreSQL or Redis.
func (b *bench) onPostgres() error {
	contenders := func(work workload) []contender {
		return []contender{
			{name: "orderd", trial: b.loaded(postgres, b.orderd(), work)},
			{name: "orderd with Redis", trial: b.loaded(postgres, b.orderdWithRedis, work)},
			{name: "plain way", trial: b.loaded(postgres, plainWay, work), baseline: true},
		}
	}
	return b.compare(
		comparison{title: "Order lifecycle on PostgreSQL", conns: b.conns, contenders: contenders(lifecycle)},
		comparison{title: "Article PATCH on PostgreSQL", conns: b.busiest(), contenders: contenders(articlePatch)},
	)
}

func (b *bench) reads() error {
	contenders := func(work workload) []contender {
		return []contender{
			{name: "orderd", trial: b.loaded(sqlite, b.orderd(), work)},
			{name: "orderd on PostgreSQL", trial: b.loaded(postgres, b.orderd(), work)},
			{name: "stores nothing", trial: b.loaded(sqlite, nothing, work), baseline: true},
		}
	}
	return b.compare(
		comparison{title: "Reading an order", conns: b.conns, contenders: contenders(readOrders)},
		comparison{title: "80% reads and 20% writes", conns: b.busiest(), contenders: contenders(mixed)},
	)
}
