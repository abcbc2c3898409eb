package store_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/app/admin"
	"orderd/internal/store"
	"orderd/internal/testservers"
)

// A fault is SQL that fails, run in the middle of a request's write.
type fault struct {
	sql string
	// status is what the request must get; 0 means that it is run again, and succeeds.
	status int
	// fatal says that the writes before it in its batch go down with it.
	fatal bool
}

var (
	brokenConstraint = fault{sql: `UPDATE counters SET value = NULL`, status: 500}
	lostRace         = fault{sql: `INSERT INTO counters VALUES ('fence', 0)`}
)

func TestEveryStatementOfEveryWriteMayFail(t *testing.T) {
	t.Parallel()
	for name, f := range map[string]fault{
		"a broken constraint":                brokenConstraint,
		"a lost race":                        lostRace,
		"an unexpected error":                {`SELECT abs(-9223372036854775807 - 1)`, 503, true},
		"an error that ends the transaction": {`INSERT OR ROLLBACK INTO counters VALUES ('fence', 0)`, 503, true},
	} {
		t.Run("sqlite/"+name, func(t *testing.T) {
			t.Parallel()
			// With the clock stopped, a batch holds exactly the writes that were queued for it.
			synctest.Test(t, func(t *testing.T) { failEach(t, store.SQLitePath(t), f, synctest.Wait) })
		})
	}
	for name, f := range map[string]fault{
		"a broken constraint": brokenConstraint,
		"a lost connection":   {sql: `SELECT pg_terminate_backend(pg_backend_pid())`, status: 503},
	} {
		t.Run("postgres/"+name, func(t *testing.T) {
			t.Parallel()
			failEach(t, testservers.PostgresURL(t), f, func() {})
		})
	}
}

// saboteur plants a fault in one request, the victim, and surrounds each of its writes with those of two neighbours.
type saboteur struct {
	fault

	shop   *shop
	db     *store.DB
	queued func() // returns once the writes that were started are waiting for the writer

	countdown  int // the victim's statements until the fault; below 0 once it has struck
	neighbours int // how many of their writes were acknowledged
}

type victimMark struct{}

// An attempt tries one and the same write each time, and returns its status.
type attempt func(context.Context) int

func failEach(t *testing.T, source string, f fault, queued func()) {
	t.Helper()
	db := store.OpenForTest(t, source)
	s := &saboteur{fault: f, db: db, queued: queued}
	s.shop = newShop(t, db.Watched(&store.Spy{Around: s.surround, Before: s.strike}))
	kinds := maps.Clone(otherWrites)
	for kind, prepare := range writes {
		kinds[kind] = func(s *saboteur) attempt { return s.sending(prepare(s.shop)) }
	}
	for kind, prepare := range kinds {
		// An undisturbed run shows how many statements there are, and what a whole write adds.
		const plenty = 1000
		r := prepare(s)
		before := s.state()
		require.Less(t, s.send(r, plenty), 300, kind)
		statements, whole := plenty-s.countdown, s.state().growthSince(before)
		require.Greater(t, statements, 1, kind)
		require.NotEmpty(t, whole, kind)

		r, before = prepare(s), nil
		for n := range statements {
			if before == nil {
				before = s.state()
			}
			status, where := s.send(r, n), fmt.Sprintf("%s, before statement %d of %d", kind, n+1, statements)
			require.Negative(t, s.countdown, where)
			// The fault strikes once, so a write that was run again, as when the writer turns savepoints on, is whole.
			if runAgain := s.countdown < -1 && status < 300; f.status != 0 && (!runAgain || f != brokenConstraint) {
				require.Equal(t, f.status, status, where)
				require.Equal(t, before, s.state(), where)
				continue
			}
			require.Less(t, status, 300, where)
			require.Equal(t, whole, s.state().growthSince(before), where)
			r, before = prepare(s), nil
		}
		before = s.state()
		require.Less(t, r(t.Context()), 300, kind) // under the same key as all its failures
		require.Equal(t, whole, s.state().growthSince(before), kind)
	}
	var mismatches strings.Builder
	require.NoError(t, admin.Verify(t.Context(), db, &mismatches, io.Discard), &mismatches)
	var stored int
	require.NoError(t, db.Read(t.Context()).Get(&stored, `SELECT count(*) FROM wallets WHERE currency = 'CHF'`))
	assert.Equal(t, s.neighbours, stored, "the neighbours' writes that were acknowledged, and no others")
}

func (s *saboteur) sending(r request) attempt {
	return func(ctx context.Context) int { return s.shop.send(ctx, r).Code }
}

func (s *saboteur) send(try attempt, countdown int) (status int) {
	s.countdown = countdown
	return try(context.WithValue(s.shop.t.Context(), victimMark{}, true))
}

func (s *saboteur) exec(statement string) {
	require.NoError(s.shop.t, s.db.Write(s.shop.t.Context(), func(tx *store.Tx) error { return tx.Exec(statement) }))
}

func (s *saboteur) strike(ctx context.Context, tx *store.Tx) error {
	if ctx.Value(victimMark{}) == nil {
		return nil
	}
	if s.countdown--; s.countdown == -1 {
		return tx.Exec(s.sql)
	}
	return nil
}

func (s *saboteur) surround(ctx context.Context, write func()) {
	if ctx.Value(victimMark{}) == nil {
		write()
		return
	}
	t, start, armed := s.shop.t, make(chan struct{}), s.countdown >= 0
	neighbour := func() int {
		return s.shop.send(t.Context(), post("/wallets", `{"customer_id": %q, "currency": "CHF"}`, rand.Text()).with("Idempotency-Key", "")).Code
	}
	var (
		batch         sync.WaitGroup
		ahead, behind int
	)
	for _, member := range []func(){
		func() { _ = s.db.Write(ctx, func(*store.Tx) error { <-start; return nil }) },
		func() { ahead = neighbour() }, write, func() { behind = neighbour() },
	} {
		batch.Go(member)
		s.queued()
	}
	close(start)
	batch.Wait()
	if s.neighbours += 2; s.fatal && armed && s.countdown < 0 {
		s.neighbours--
		assert.Equal(t, http.StatusServiceUnavailable, ahead)
	} else {
		assert.Equal(t, http.StatusCreated, ahead)
	}
	assert.Equal(t, http.StatusCreated, behind)
}

// state has three numbers for each table: its rows, a sum that a write of one kind always changes by as much,
// and a sum that also depends on ids or on the clock. The neighbours' rows are left out.
type state map[string][3]int64

var stateQuery = func() string {
	var parts []string
	for rows, sums := range map[string][2]string{
		"orders":                          {"version + length(status || lines || metadata) + amount_paid + amount_refunded", "id * version"},
		"articles":                        {"version + length(title)", "id * version"},
		"wallets WHERE currency <> 'CHF'": {"balance * balance", "id * balance"}, // squared, or a transfer would cancel out
		"payments":                        {"amount + refunded + CASE WHEN order_id IS NULL THEN 0 ELSE 1 END", "order_id"},
		"stock":                           {"on_hand + 100 * reserved", "version"},
		"stock_reservations":              {"quantity", "0"},
		"stock_movements":                 {"delta", "0"},
		"stock_adjustments":               {"0", "id"},
		"fulfillment_records":             {"amount + CASE WHEN reversed_at IS NULL THEN 0 ELSE 1 END", "COALESCE(corrected_at, 0) % 1000000"},
		"line_units":                      {"shipped + 10 * cancelled + 100 * returned", "0"},
		"reversals":                       {"0", "0"},
		"pending_payments":                {"amount", "0"},
		"stripe_statements":               {"0", "0"},
		"refunds":                         {"amount", "payment_id"},
		"transfers":                       {"amount", "0"},
		"entries":                         {"abs(amount) + COALESCE(balance_after, 0)", "wallet_id"},
		"events":                          {"version + length(type || changed)", "0"},
		"counters":                        {"value", "0"},
		"leases":                          {"CASE WHEN expires_at > ? THEN 1 ELSE 0 END", "expires_at"}, // a refresh passes that time
		"idempotency_keys":                {"status", "0"},
		"api_keys":                        {"0", "id"},
		"tokens":                          {"0", "0"},
		"webhooks":                        {"length(url)", "id"},
		"deliveries":                      {"length(status)", "expires_at"},
	} {
		const part = "SELECT '%s', count(*), CAST(COALESCE(sum(%s), 0) AS BIGINT), CAST(COALESCE(sum(%s), 0) AS BIGINT) FROM %s"
		parts = append(parts, fmt.Sprintf(part, strings.Fields(rows)[0], sums[0], sums[1], rows))
	}
	return strings.Join(parts, " UNION ALL ")
}()

func (s *saboteur) state() state {
	rows, err := s.db.Read(s.shop.t.Context()).Rows(stateQuery, s.db.Now().Add(30*time.Minute))
	require.NoError(s.shop.t, err)
	all := state{}
	for _, row := range rows {
		all[row[0].(string)] = [3]int64{row[1].(int64), row[2].(int64), row[3].(int64)}
	}
	return all
}

func (now state) growthSince(before state) map[string][2]int64 {
	growth := map[string][2]int64{}
	for table := range now {
		if now[table] != before[table] {
			growth[table] = [2]int64{now[table][0] - before[table][0], now[table][1] - before[table][1]}
		}
	}
	return growth
}
