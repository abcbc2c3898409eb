package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
)

// inBubble runs test on SQLite with the clock stopped, so that no batch is cut short, however busy the machine.
func inBubble(t *testing.T, test func(*testing.T, *DB)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, open(t, newPath(t))) })
}

// inOneBatch runs the writes in this order, in one transaction, and returns their outcomes.
func inOneBatch(t *testing.T, db *DB, writes ...change) []error {
	t.Helper()
	finish := hold(t, db, steps(), steps())
	outcomes := make([]error, len(writes))
	var all sync.WaitGroup
	for i, write := range writes {
		all.Go(func() { outcomes[i] = db.Write(t.Context(), write) })
		synctest.Wait()
	}
	_ = finish() // it shares the batch's fate
	all.Wait()
	return outcomes
}

func countCommits(db *DB) *atomic.Int64 {
	var commits atomic.Int64
	db.writer.raw.RegisterCommitHook(func() int {
		commits.Add(1)
		return 0
	})
	return &commits
}

func TestWaitingWritesShareOneCommit(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		commits := countCommits(db)
		require.NoError(t, errors.Join(inOneBatch(t, db, put("a"), put("b"), put("c"))...))
		assert.EqualValues(t, 1, commits.Load())
	})
}

func TestAFailureSparesTheRestOfItsBatch(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		outcomes := inOneBatch(t, db,
			put("a"),
			steps(put("refused"), func(engine.Tx) error { return errRefused }),
			steps(put("panicked"), func(engine.Tx) error { panic("boom") }),
			steps(put("forbidden"), exec(`UPDATE counters SET value = NULL`)),
			put("b"))
		require.NoError(t, errors.Join(outcomes[0], outcomes[4]))
		require.ErrorIs(t, outcomes[1], errRefused)
		require.ErrorContains(t, outcomes[2], "boom")
		require.ErrorContains(t, outcomes[3], "NOT NULL")

		finish := hold(t, db, put("c"), steps())
		go func() {
			assert.NoError(t, db.Write(ctx, steps(put("hung up"), func(engine.Tx) error { cancel(); return nil }, flush)))
		}()
		synctest.Wait()
		require.NoError(t, finish())
		synctest.Wait()
		assert.Equal(t, []string{"a", "b", "c", "hung up"}, stored(t, db))
	})
}

func TestAFullDiskFailsTheWholeBatch(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		var pages int
		require.NoError(t, engine.Get(t.Context(), db.Reads(), &pages, `PRAGMA page_count`))
		limit := func(pages int) {
			require.NoError(t, db.Write(t.Context(), exec(fmt.Sprint("PRAGMA max_page_count = ", pages))))
		}
		large := exec(`INSERT INTO kv VALUES ('large', ?, 0)`, make([]byte, 1<<20))
		limit(pages + 10)
		outcomes := inOneBatch(t, db, put("before"), func(engine.Tx) error { return errRefused }, func(tx engine.Tx) error {
			_ = large(tx)
			assert.True(t, db.writer.raw.AutoCommit(), "the test needs an error that ends the transaction")
			assert.ErrorContains(t, put("heedless")(tx), "full", "nothing more is run")
			return nil
		}, put("behind"))
		for _, err := range outcomes[:3] {
			wantUnavailable(t, err)
		}
		require.NoError(t, outcomes[3], "a write that had not begun gets a batch of its own")
		assert.Equal(t, []string{"behind"}, stored(t, db))

		limit(pages + 1000)
		require.NoError(t, db.Write(t.Context(), large))
	})
}

func TestOnlyTheWriterMayCommit(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		for _, stray := range []change{exec("COMMIT"), steps(exec("ROLLBACK"), put("on its own"))} {
			for _, err := range inOneBatch(t, db, put("before"), steps(put("half"), stray)) {
				wantUnavailable(t, err)
			}
			assert.Empty(t, stored(t, db))
		}
	})
}

func TestNoAnswerComesBeforeTheCommit(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		commit, answered := make(chan struct{}), make(chan error, 1)
		db.writer.raw.RegisterCommitHook(func() int {
			<-commit
			return 0
		})
		go func() { answered <- db.Write(t.Context(), put("a")) }()
		synctest.Wait()
		assert.Empty(t, answered)
		close(commit)
		require.NoError(t, <-answered)
	})
}

func TestAFailedCommitFailsItsBatchAndIsNotRunAgain(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		runs := 0
		orphan := steps(exec(`PRAGMA defer_foreign_keys = ON`), exec(`INSERT INTO refunds (payment_id, amount, created_at) VALUES (7, 1, 0)`))
		for _, err := range inOneBatch(t, db, put("before"), steps(orphan, counted(&runs)), put("behind")) {
			wantUnavailable(t, err)
		}
		assert.Equal(t, 1, runs)
		require.NoError(t, db.Write(t.Context(), put("later")))
		assert.Equal(t, []string{"later"}, stored(t, db))
	})
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		finish := hold(t, db, steps(), steps())
		runs := 0
		var queued sync.WaitGroup
		for range maxQueued {
			queued.Go(func() { assert.NoError(t, db.Write(t.Context(), counted(&runs))) })
		}
		synctest.Wait()
		wantUnavailable(t, db.Write(t.Context(), put("one too many")))
		require.NoError(t, finish())
		queued.Wait()
		assert.Equal(t, maxQueued, runs)
		assert.Empty(t, stored(t, db))
	})
}

// If they took turns to wait for the lock, the last of a thousand would be answered after more than an hour.
func TestWritesBehindAnotherProcessGiveUpTogether(t *testing.T) {
	t.Parallel()
	db := open(t, newPath(t))
	w := db.writer
	w.patience = 0
	other := sqlx.MustOpen("sqlite3", dsn(w.path, "_txlock=immediate"))
	defer other.Close()
	blocker := other.MustBegin()
	defer blocker.Rollback() //nolint:errcheck // it wrote nothing

	const writes = 1000
	outcomes := make(chan error, writes)
	for range writes {
		go func() { outcomes <- db.Write(t.Context(), steps()) }()
	}
	deadline := time.After(testPatience)
	for i := range writes {
		select {
		case err := <-outcomes:
			wantUnavailable(t, err)
		case <-deadline:
			t.Fatalf("only %d writes were answered", i)
		}
	}
	require.NoError(t, blocker.Rollback())
	require.NoError(t, db.Write(t.Context(), put("later")))
}

func TestEveryCommitIsSynced(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		for pragma, want := range map[string]string{"synchronous": "2", "fullfsync": "1", "journal_mode": "wal", "foreign_keys": "1"} {
			var got string
			require.NoError(t, db.Write(t.Context(), func(tx engine.Tx) error { return engine.Get(t.Context(), tx, &got, "PRAGMA "+pragma) }))
			assert.Equal(t, want, got, pragma)
		}
		require.ErrorContains(t, engine.Get(t.Context(), db.Reads(), new(int), `DELETE FROM counters RETURNING 1`), "readonly")
	})
}

func TestAfterCloseTheFileAloneHoldsEverything(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		assert.Empty(t, stored(t, db)) // leaves a reader open
		finish, outcomes := hold(t, db, put("running"), steps()), make(chan error, 2)
		go func() { outcomes <- db.Write(t.Context(), put("queued")) }()
		synctest.Wait()
		go func() { outcomes <- db.Close() }()
		synctest.Wait()
		require.NoError(t, errors.Join(finish(), <-outcomes, <-outcomes))

		elsewhere := newPath(t)
		require.NoError(t, os.Rename(db.writer.path, elsewhere))
		assert.Equal(t, []string{"queued", "running"}, stored(t, open(t, elsewhere)))
	})
}
