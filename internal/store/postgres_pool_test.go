package store

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/share"
	"orderd/internal/testservers"
)

func TestSlowWorkOfOneKindLeavesConnectionsForTheOthers(t *testing.T) {
	t.Parallel()
	kinds := map[string]func(context.Context, *DB, string) error{
		"read": func(ctx context.Context, db *DB, query string) error { return db.Read(ctx).Get(new(any), query) },
		"list": func(ctx context.Context, db *DB, query string) error { return db.List(ctx).Get(new(any), query) },
		"write": func(ctx context.Context, db *DB, query string) error {
			return db.Write(ctx, func(tx *Tx) error { return tx.Get(new(any), query) })
		},
	}
	for slowKind, slow := range kinds {
		for _, pool := range []string{"2", "16"} {
			t.Run(slowKind+"/"+pool, func(t *testing.T) {
				t.Parallel()
				source := testservers.PostgresURL(t)
				db := OpenForTest(t, source+"&pool_max_conns="+pool)
				db.StopUpkeep()
				observer, err := pgx.Connect(t.Context(), source)
				require.NoError(t, err)
				defer observer.Close(t.Context())
				const sleepers = ` FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`
				count := func(what string) (n int) {
					require.NoError(t, observer.QueryRow(t.Context(), `SELECT count(`+what+`)`+sleepers).Scan(&n))
					return n
				}

				ctx, hangUp := context.WithCancel(t.Context())
				defer hangUp()
				var callers sync.WaitGroup
				for range 40 {
					callers.Go(func() {
						_ = slow(ctx, db, `SELECT pg_sleep(600)`)
						assert.Error(t, ctx.Err(), "the quick work waited until the slow work ran out of time")
					})
				}
				share := map[string]int{"read/16": 8, "list/16": 4, "write/16": 11}[slowKind+"/"+pool]
				require.Eventually(t, func() bool { return count("*") >= max(share, 1) }, Patience, 10*time.Millisecond)
				for kind, quick := range kinds {
					if kind != slowKind {
						require.NoError(t, quick(t.Context(), db, `SELECT 1`), kind)
					}
				}

				// A write is seen through. Any other query ends on the server too when its caller has gone.
				hangUp()
				what := map[bool]string{true: "pg_cancel_backend(pid)", false: "*"}[slowKind == "write"]
				require.Eventually(t, func() bool { return count(what) == 0 }, Patience, 10*time.Millisecond)
				callers.Wait()
			})
		}
	}
}

func TestOneCallersWritesLeaveAConnectionForAnothers(t *testing.T) {
	db := openOnPostgres(t, "&pool_max_conns=4") // two are for writes
	as := func(name string) context.Context {
		return share.For(t.Context(), share.Caller{Name: name, IsKey: true})
	}
	var greedy sync.WaitGroup
	started, finish := make(chan struct{}, 10), make(chan struct{})
	for range cap(started) {
		greedy.Go(func() {
			assert.NoError(t, db.Write(as("greedy"), func(*Tx) error { started <- struct{}{}; <-finish; return nil }))
		})
	}
	defer greedy.Wait()
	defer close(finish)
	<-started
	require.NoError(t, db.Write(as("other"), put("beside")))
	assert.Empty(t, started)
}

func TestASumScansInsideAWrite(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		var sum int64
		require.NoError(t, db.Write(t.Context(), func(tx *Tx) error {
			return tx.Get(&sum, `SELECT sum(value + 7) FROM counters WHERE name = 'fence'`)
		}))
		assert.EqualValues(t, 7, sum)
	})
}

func TestAWriteOutwaitsALockAndGivesUpWhenItsOwnWaitIsOver(t *testing.T) {
	db := openOnPostgres(t, "")
	lock := func(wait time.Duration) change { return func(tx *Tx) error { return tx.Lock("order:1", wait) } }
	finish := hold(t, db, lock(0), steps())

	const wait = 300 * time.Millisecond
	began := time.Now()
	var busy *BusyError
	require.ErrorAs(t, db.Write(t.Context(), steps(lock(wait), put("kept out"))), &busy)
	assert.GreaterOrEqual(t, time.Since(began), wait)

	runs := 0
	require.NoError(t, db.Write(t.Context(), steps(counted(&runs), func(*Tx) error {
		if runs == 2 {
			return finish()
		}
		return nil
	}, put("once"), lock(time.Minute))))
	assert.Equal(t, []string{"once"}, stored(t, db))
}

func TestOnlyAWriteThatMayHaveChangedNothingTouchesTheLog(t *testing.T) {
	db := openOnPostgres(t, "&pool_max_conns=1")
	touches := func() (n int) {
		require.NoError(t, db.Read(t.Context()).Get(&n, `SELECT COALESCE(sum(generic_plans + custom_plans), 0)::INT
			FROM pg_prepared_statements WHERE statement LIKE 'SELECT pg_logical_emit_message%'`))
		return n
	}
	before := touches()
	require.NoError(t, db.Write(t.Context(), func(tx *Tx) error { return tx.Update(`UPDATE counters SET value = 1 WHERE name = 'fence'`) }))
	assert.Equal(t, before, touches())
	require.NoError(t, db.Write(t.Context(), flush))
	require.NoError(t, db.Write(t.Context(), exec(`DELETE FROM counters WHERE name = 'none'`)))
	assert.Equal(t, before+2, touches())
}
