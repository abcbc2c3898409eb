package store_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
)

// seeds give PostgreSQL's planner a shop's proportions. Each runs for i from 1 to 3,000.
var seeds = []string{
	`INSERT INTO orders (status, version, customer_id, reference, currency, total, attention, created_at, updated_at, metadata, lines,
		frequent, fulfillment)
	SELECT CASE i % 20 WHEN 0 THEN 'paid' ELSE 'delivered' END, 1, 'c' || (i / 5), 'r' || i, 'EUR', 0,
		CASE i % 500 WHEN 0 THEN 'underpaid' ELSE '' END, i * 1000000, 0, '{}', '[]', i % 2,
		CASE i % 300 WHEN 1 THEN 'partial' ELSE 'complete' END FROM n`,
	`INSERT INTO order_words (block, order_id, word, source) SELECT i / 1024, i, 'r' || i, '' FROM n`,
	`INSERT INTO articles (version, owner, updated_at, title, body) SELECT 1, 'o', 0, 't', '' FROM n`,
	`INSERT INTO events (position, type, subject, version, changed, actor, request_id, at, data)
	SELECT i, CASE i % 50 WHEN 0 THEN 'payment.recorded' ELSE 'order.transitioned' END,
		'order:' || (i / 5), i % 5, '', '', '', 0, '{}' FROM n`,
	`INSERT INTO wallets (customer_id, currency) SELECT 'c' || i, 'EUR' FROM n`,
	`INSERT INTO transfers (destination, amount, currency, external_id, order_id, executed_at)
	SELECT i, 1, 'EUR', 'x' || i, 1 + i / 3, 0 FROM n`,
	`INSERT INTO entries (transfer_id, wallet_id, amount, created_at) SELECT i, 1 + i % 500, 1, 0 FROM n`,
	`INSERT INTO payments (order_id, provider, external_id, amount, currency, created_at)
	SELECT CASE WHEN i % 500 <> 0 THEN 1 + i / 3 END, 'bank', 'x' || i, 1, 'EUR', 0 FROM n`,
	`INSERT INTO refunds (payment_id, amount, created_at) SELECT 1 + i % 1000, 1, 0 FROM n`,
	`INSERT INTO webhooks (url, types, secret, position, created_at) SELECT '', '', '', 0, 0 FROM n WHERE i = 1`,
	`INSERT INTO deliveries (webhook_id, id, type, status, next_attempt_at, expires_at, created_at)
	SELECT 1, i, '', CASE i % 100 WHEN 0 THEN 'pending' WHEN 1 THEN 'failed' ELSE 'delivered' END,
		CASE i % 100 WHEN 0 THEN 0 END, 0, 0 FROM n`,
}

const (
	since = "created_after=1970-01-01T00:10:00Z"
	until = "created_before=1970-01-01T00:20:00Z"
	// An index that ends in ! finds so few rows that sorting them costs nothing.
	few = "!"
)

// lists gives the index that must find the rows of each list.
var lists = map[string]string{
	"/orders?":                                          "orders_created",
	"/orders?" + since:                                  "orders_created",
	"/orders?" + until:                                  "orders_created",
	"/orders?" + since + "&" + until:                    "orders_created",
	"/orders?status=paid":                               "orders_status",
	"/orders?status=paid&" + since:                      "orders_status",
	"/orders?customer_id=c7":                            "orders_customer",
	"/orders?customer_id=c7&" + until:                   "orders_customer",
	"/orders?customer_id=c7&status=delivered":           "orders_customer",
	"/orders?customer_id=c7&status=paid":                "orders_frequent",
	"/orders?reference=r7":                              "orders_reference" + few,
	"/orders?reference=r7&status=delivered":             "orders_reference" + few,
	"/orders?attention=true":                            "orders_attention",
	"/orders?attention=true&status=paid":                "orders_attention",
	"/orders?attention=true&" + since:                   "orders_attention",
	"/orders?attention=underpaid&status=paid,delivered": "orders_attention",
	"/orders?status=paid,delivered":                     "orders_status",
	"/orders?status=paid,delivered&from=1970-01-01":     "orders_status",
	"/orders?status=paid,delivered&customer_id=c7":      "orders_frequent",
	"/orders?fulfillment=partial":                       "orders_partial",
	"/orders?fulfillment=partial&status=delivered":      "orders_partial",
	"/orders/7/history?":                                "events_subject",
	"/events?after=100&type=payment.recorded":           "events_type",
	"/payments?order_id=7":                              "payments_order",
	"/payments?unmatched=true":                          "payments_order" + few,
	"/payments?external_id=x7":                          "payments_external" + few,
	"/payments/7/refunds?":                              "refunds_payment" + few,
	"/wallets?customer_id=c7":                           "wallets_customer" + few,
	"/wallets/7/entries?":                               "entries_wallet",
	"/webhooks/1/deliveries?status=pending":             "deliveries_pending",
	"/webhooks/1/deliveries?status=failed":              "deliveries_failed",
	"/transfers?order_id=7":                             "transfers_order",
	"/transfers?external_id=x7":                         "transfers_external" + few,
}

var (
	sorts = regexp.MustCompile(`TEMP B-TREE|\bSort  `)
	scans = regexp.MustCompile(`\bSCAN [a-z]|Seq Scan`)
)

// planner explains the queries that real requests run.
type planner struct {
	*shop

	db   *store.DB
	seen []seenQuery
}

type seenQuery struct {
	text string
	args []any
}

func newPlanner(t *testing.T, db *store.DB) *planner {
	t.Helper()
	require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error {
		for _, seed := range seeds {
			if err := tx.Exec(`WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
				` + seed); err != nil {
				return err
			}
		}
		return nil
	}))
	// As autovacuum would; on SQLite nothing ever does. It may meet a lock and run again, which would give the seeds other ids.
	if db.Shared() {
		require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec("ANALYZE") }))
	}
	p := &planner{db: db}
	p.shop = newShop(t, db.Watched(&store.Spy{Saw: func(query string, args []any) { p.seen = append(p.seen, seenQuery{query, args}) }}))
	return p
}

func (p *planner) explain(q seenQuery, maySort bool) string {
	var plan strings.Builder
	require.NoError(p.t, p.db.Write(p.t.Context(), func(tx *store.Tx) error {
		explain := "EXPLAIN QUERY PLAN "
		if p.db.Shared() {
			// On tables this small a scan or a sort may be cheapest. These settings leave them only where nothing else would do.
			explain = "EXPLAIN "
			if err := tx.Exec(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
				set_config('enable_sort', ?, true)`, strconv.FormatBool(maySort)); err != nil {
				return err
			}
		}
		rows, err := tx.Rows(explain+q.text, q.args...)
		for _, row := range rows {
			fmt.Fprintln(&plan, row[len(row)-1])
		}
		return err
	}), q.text)
	return plan.String()
}

func TestEveryListFilterUsesAnIndex(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		p := newPlanner(t, db)
		for list, index := range lists {
			index, maySort := strings.CutSuffix(index, few)
			for page, cursor := 1, ""; page == 1 || (page == 2 && cursor != ""); page++ {
				url := list + "&limit=2"
				if page == 2 {
					url += "&cursor=" + cursor
				}
				cursor = p.member(newRequest("GET", url, ""), "next_cursor")
				plan := p.explain(p.seen[len(p.seen)-1], maySort)
				assert.Regexp(t, `\b`+index+`\b`, plan, url)
				if !maySort {
					assert.NotRegexp(t, sorts, plan, url)
				}
				if page == 2 && !maySort {
					assert.Regexp(t, `(?m)^SEARCH .*[<>]|Index Cond: .*[<>]`, plan, "%s must start at its cursor", url)
				}
			}
		}
	})
}

// A search is several queries. They may sort and scan only what they have already picked by an index.
func TestASearchScansNoTable(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		p := newPlanner(t, db)
		p.seen = nil
		p.must(newRequest("GET", "/orders?q=r7&status=delivered", ""))
		var all strings.Builder
		for _, q := range p.seen {
			all.WriteString(p.explain(q, true))
		}
		plans := all.String()
		assert.NotRegexp(t, `SCAN order|Seq Scan`, plans)
		assert.Equal(t, 2, strings.Count(plans, "orders_block"), "for a block's first time, and for its last: %s", plans)
		assert.Regexp(t, `block=\? AND word>\? AND word<\?|Index Cond: \(\(block = ANY .*word >=.*word <`, plans)
	})
}

func TestTheReportScansNoTable(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		p := newPlanner(t, db)
		p.seen = nil
		p.must(newRequest("GET", "/reports/daily?from=1970-01-01&until=1970-01-02", ""))
		require.Len(t, p.seen, 2, "one query finds the day, and one adds it up")
		for _, q := range p.seen {
			for _, index := range []string{"payments_occurred", "payments_reversed", "refunds_occurred", "refunds_reversed"} {
				assert.Contains(t, p.explain(q, true), index, q.text)
			}
		}
	})
}

func TestNoWriteAndNoTimerScansATable(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		p := newPlanner(t, db)
		for _, prepare := range writes {
			p.must(prepare(p.shop))
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		newShop(t, db.Watched(&store.Spy{Saw: func(query string, args []any) {
			p.seen = append(p.seen, seenQuery{query, args})
			stop()
		}})).orders.Run(ctx)

		explained := map[string]bool{}
		for _, q := range p.seen {
			// SQLite lists, for an inserted row, a scan for orphans that refer to it. That runs only while a foreign key is violated.
			if explained[q.text] || strings.Contains(q.text, "VALUES (") {
				continue
			}
			explained[q.text] = true
			maySort := strings.Contains(q.text, "ORDER BY wallet_id") // a cancellation sorts the payments of its one order
			plan := p.explain(q, maySort)
			if strings.HasPrefix(q.text, "INSERT INTO refunds") {
				plan = strings.TrimSuffix(plan, "SCAN reversals\n") // the same scan for orphans, after an INSERT that selects
			}
			assert.NotRegexp(t, scans, plan, q.text)
			if !maySort {
				assert.NotRegexp(t, sorts, plan, q.text)
			}
		}
		assert.Greater(t, len(explained), len(writes))
	})
}
