package store_test

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/internal/testservers"
	"orderd/stock"
)

var _ = addWrites(map[string]func(*shop) request{
	"count stock for the first time": func(s *shop) request {
		sku := rand.Text()
		// Reading the history numbers the order's events. Until then the count would read the order again, in one more statement.
		s.must(newRequest("GET", s.orderOf(sku, "checkout")+"/history", ""))
		return countOf(sku, 5)
	},
	"adjust stock": func(s *shop) request {
		return post("/stock/adjustments", `{"external_id": %q, "items": [{"sku": %q, "delta": 2}]}`, rand.Text(), s.stocked(5))
	},
	"stop tracking stock": func(s *shop) request {
		sku := s.stocked(5)
		s.orderOf(sku, "checkout")
		return newRequest("DELETE", "/stock?sku="+sku, "")
	},
	"reserve stock": func(s *shop) request { return post(s.orderOf(s.stocked(5))+"/apply/checkout", "") },
	"ship stock":    func(s *shop) request { return post(s.orderOf(s.stocked(5), "checkout", "pay")+"/apply/ship", "") },
	"put stock back": func(s *shop) request {
		order := s.orderOf(s.stocked(5), "checkout", "pay")
		return post(s.create(post(order+"/shipments", `{"lines": [{"id": 1, "quantity": 1}]}`))+"/reversal", `{"reason": "A mistake."}`)
	},
})

func countOf(sku string, count int) request {
	return post("/stock/adjustments", `{"items": [{"sku": %q, "count": %d}]}`, sku, count)
}

func (s *shop) stocked(count int) string {
	sku := rand.Text()
	s.must(countOf(sku, count))
	return sku
}

// orderOf returns the path of an order of two units that has made these transitions.
func (s *shop) orderOf(sku string, transitions ...string) string {
	order := s.create(post("/orders", `{"currency": "EUR", "lines": [{"sku": %q, "name": "Mug", "quantity": 2, "unit_price": 100}]}`, sku))
	for _, transition := range transitions {
		s.must(post(order+"/apply/"+transition, ""))
	}
	return order
}

func (s *shop) level(sku string) string {
	return s.must(newRequest("GET", "/stock?sku="+sku, "")).Body.String()
}

// interrupted returns another node on db, which calls interrupt just before its first statement that has the text.
func interrupted(t *testing.T, db *store.DB, text string, interrupt func()) *shop {
	t.Helper()
	once := sync.OnceFunc(interrupt)
	return newShop(t, db.Watched(&store.Spy{Saw: func(query string, _ []any) {
		if strings.Contains(query, text) {
			once()
		}
	}}))
}

// No lock stands between two checkouts. Here one commits after the other has seen that the units are there.
func TestTheGuardAloneStopsOverselling(t *testing.T) {
	t.Parallel()
	db := store.OpenForTest(t, testservers.PostgresURL(t))
	fast := newShop(t, db)
	sku := fast.stocked(3)
	first, second := fast.orderOf(sku), fast.orderOf(sku)
	slow := interrupted(t, db, "UPDATE orders SET", func() { fast.must(post(second+"/apply/checkout", "")) })

	refusal := slow.send(t.Context(), post(first+"/apply/checkout", ""))
	assert.Equal(t, 409, refusal.Code)
	assert.Contains(t, refusal.Body.String(), `"wanted":2,"available":1`)
	assert.Contains(t, fast.level(sku), `"reserved":2,`)
}

func TestTheDatabaseItselfRefusesToOversell(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		s := newShop(t, db)
		run := func(statement string) error {
			return db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec(statement) })
		}
		const reserveOneMore, refused = `UPDATE stock SET reserved = reserved + 1`, "(?i)check constraint"
		sku := s.stocked(4)
		order := s.orderOf(sku, "checkout")
		s.orderOf(sku, "checkout")
		assert.Regexp(t, refused, run(reserveOneMore))
		// A count may leave too few, and that makes no room, neither then nor once units are freed.
		s.must(countOf(sku, 1))
		assert.Regexp(t, refused, run(reserveOneMore))
		s.must(post(order+"/apply/cancel", ""))
		assert.Regexp(t, refused, run(reserveOneMore))
		s.must(countOf(sku, 3))
		require.NoError(t, run(reserveOneMore))

		require.ErrorContains(t, run(`UPDATE stock_movements SET delta = 0`), "append-only")
		require.ErrorContains(t, run(`DELETE FROM stock_movements`), "append-only")
	})
}

func TestAFirstCountSeesWhatHappenedSinceItsSurvey(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		s := newShop(t, db)
		fresh, dropped := rand.Text(), s.stocked(9)
		cancelled, placed := s.orderOf(fresh, "checkout"), []string{s.orderOf(fresh), s.orderOf(fresh), s.orderOf(dropped)}
		surveyed := func(sku string) func(*store.Tx) error {
			request := stock.Request{Items: []stock.Item{{SKU: sku, Delta: 5}}}
			survey, err := s.orders.StockSource().Survey(db.List(t.Context()), request.Items)
			require.NoError(t, err)
			return func(tx *store.Tx) error {
				_, err := survey.Adjust(tx, events.Source{}, request)
				return err
			}
		}
		countFresh, countDropped := surveyed(fresh), surveyed(dropped)
		s.must(post(cancelled+"/apply/cancel", ""))
		for _, order := range placed {
			s.must(post(order+"/apply/checkout", ""))
		}
		s.must(newRequest("DELETE", "/stock?sku="+dropped, ""))

		require.NoError(t, db.Write(t.Context(), countFresh))
		require.NoError(t, db.Write(t.Context(), countDropped))
		assert.Contains(t, s.level(fresh), `"on_hand":5,"reserved":4,`)
		assert.Contains(t, s.level(dropped), `"on_hand":5,"reserved":2,`)
	})
}

// The checkout has seen that the SKU is not tracked, and has not committed yet.
func TestAFirstCountWaitsForACheckoutOnAnotherNode(t *testing.T) {
	t.Parallel()
	db := store.OpenForTest(t, testservers.PostgresURL(t))
	counter, sku := newShop(t, db), rand.Text()
	order := counter.orderOf(sku)
	counted, done := context.WithCancel(t.Context())
	defer done()
	buyer := interrupted(t, db, "UPDATE orders SET", func() {
		go func() {
			defer done()
			assert.Equal(t, 201, counter.send(t.Context(), countOf(sku, 5)).Code)
		}()
		require.Eventually(t, func() bool {
			waits, _ := db.Read(t.Context()).Find(new(int), `SELECT 1 FROM pg_stat_activity
				WHERE datname = current_database() AND wait_event = 'advisory'`)
			return waits || counted.Err() != nil
		}, store.Patience, time.Millisecond)
	})
	buyer.must(post(order+"/apply/checkout", ""))
	<-counted.Done()
	assert.Contains(t, counter.level(sku), `"reserved":2,`)
}

func TestAFirstCountReadsEveryPageOfOrders(t *testing.T) {
	store.OnBoth(t, func(t *testing.T, db *store.DB) {
		// Their lines are as 0.1 stored them, with no kind.
		require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error {
			return tx.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
				INSERT INTO orders (status, version, currency, total, created_at, updated_at, metadata, lines)
				SELECT 'paid', 1, 'EUR', 1, i % 3, 0, '{}',
					'[{"sku":"a","name":"Mug","quantity":2,"unit_price":1},{"sku":"a","name":"Off","quantity":1,"unit_price":-1}]' FROM n`)
		}))
		assert.Contains(t, newShop(t, db).must(countOf("a", 1)).Body.String(), `"reserved":5000,`)
	})
}
