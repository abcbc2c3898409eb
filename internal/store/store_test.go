package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/problem"
)

type change = func(*Tx) error

var errRefused = errors.New("refused")

// put stores a name. The table counters serves as scratch paper.
func put(name string) change {
	return func(tx *Tx) error { return tx.Exec(`INSERT INTO counters VALUES (?, 0)`, name) }
}

func exec(query string, args ...any) change {
	return func(tx *Tx) error { return tx.Exec(query, args...) }
}

// flush has PostgreSQL run the statements that are held back.
func flush(tx *Tx) error { return tx.Get(new(int), `SELECT 1`) }

func steps(all ...change) change {
	return func(tx *Tx) error {
		for _, step := range all {
			if err := step(tx); err != nil {
				return err
			}
		}
		return nil
	}
}

func counted(runs *int) change {
	return func(*Tx) error {
		*runs++
		return nil
	}
}

func stored(t *testing.T, db *DB) (names []string) {
	t.Helper()
	require.NoError(t, db.Read(t.Context()).Select(&names, `SELECT name FROM counters WHERE name <> 'fence' ORDER BY name`))
	return names
}

func wantUnavailable(t *testing.T, err error) {
	t.Helper()
	assert.True(t, problem.Unavailable.Matches(err), "want a 503, got: %v", err)
}

// hold starts a write that stops between two steps. finish lets it go on, and returns its outcome.
func hold(t *testing.T, db *DB, first, second change) (finish func() error) {
	t.Helper()
	reached, resume, outcome := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	pause := sync.OnceFunc(func() {
		close(reached)
		<-resume
	})
	go func() {
		outcome <- db.Write(t.Context(), steps(first, flush, func(*Tx) error { pause(); return nil }, second))
	}()
	select {
	case <-reached:
	case err := <-outcome:
		t.Fatalf("the write ended before it was held: %v", err)
	}
	finish = sync.OnceValue(func() error {
		close(resume)
		return <-outcome
	})
	t.Cleanup(func() { _ = finish() })
	return finish
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		for message, fail := range map[string]change{
			"refused": func(*Tx) error { return errRefused },
			"boom":    func(*Tx) error { panic("boom") },
			"value":   exec(`UPDATE counters SET value = NULL`),
		} {
			announce := func(tx *Tx) error {
				tx.OnCommit(func() { t.Error("a failed write was announced") })
				return nil
			}
			runs := 0
			require.ErrorContains(t, db.Write(t.Context(), steps(counted(&runs), put("lost"), flush, announce, fail)), message)
			assert.LessOrEqual(t, runs, 2, "%s: only turning savepoints on repeats it", message)
		}
		require.NoError(t, db.Write(t.Context(), put("kept")))
		assert.Equal(t, []string{"kept"}, stored(t, db))
	})
}

func TestAWriteThatIgnoresAnErrorCommitsNothing(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		for _, bad := range []string{`SELECT nothing_such FROM nowhere`, `SELECT abs(value - 9223372036854775807 - 1) FROM counters`} {
			err := db.Write(t.Context(), func(tx *Tx) error {
				_ = put("before")(tx)
				_ = tx.Get(new(int), bad)
				_ = steps(put("after"), flush)(tx)
				return nil
			})
			require.Error(t, err, bad)
			require.Empty(t, stored(t, db), bad)
		}
	})
}

func TestAnAnsweredWriteIsThereForEveryReader(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		var writers sync.WaitGroup
		for w := range 8 {
			writers.Go(func() {
				for i := range 20 {
					name := fmt.Sprint(w, "/", i)
					assert.NoError(t, db.Write(t.Context(), put(name)))
					assert.NoError(t, db.Read(t.Context()).Get(new(int), `SELECT 1 FROM counters WHERE name = ?`, name))
				}
			})
		}
		writers.Wait()
	})
}

func TestACancelledContext(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		hangUp := func(*Tx) error {
			cancel()
			return nil
		}
		require.NoError(t, db.Write(ctx, steps(put("a"), flush, hangUp, put("b"), flush)), "a write that has begun is seen through")
		require.ErrorIs(t, db.Write(ctx, put("c")), context.Canceled, "one that has not is dropped")
		assert.Equal(t, []string{"a", "b"}, stored(t, db))
	})
}

func TestALostRaceIsRunAgain(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		for name, lose := range map[string]change{
			"stale guard":      func(tx *Tx) error { return tx.Update(`UPDATE counters SET value = 1 WHERE value = -1`) },
			"guard of two":     func(tx *Tx) error { return tx.Update(`UPDATE counters SET value = 1`) },
			"unique violation": put("fence"),
		} {
			runs, announced := 0, 0
			require.NoError(t, db.Write(t.Context(), steps(counted(&runs), put(name), func(tx *Tx) error {
				if tx.OnCommit(func() { announced++ }); runs < 3 {
					return lose(tx)
				}
				return nil
			})), name)
			assert.Equal(t, []int{3, 1}, []int{runs, announced}, name)

			runs = 0
			wantUnavailable(t, db.Write(t.Context(), steps(counted(&runs), put("never"), lose)))
			assert.Equal(t, maxAttempts, runs, name)
		}
		assert.Equal(t, []string{"guard of two", "stale guard", "unique violation"}, stored(t, db))
	})
}

func TestASnapshotSeesOneMoment(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		require.NoError(t, db.Snapshot(t.Context(), func(r Reader) error {
			var before, after int
			require.NoError(t, r.Get(&before, `SELECT count(*) FROM counters`))
			require.NoError(t, db.Write(t.Context(), put("meanwhile")))
			require.NoError(t, r.Get(&after, `SELECT count(*) FROM counters`))
			assert.Equal(t, before, after)
			return nil
		}))
	})
}

func TestAWriteHasOneTimestamp(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		require.NoError(t, db.Write(t.Context(), func(tx *Tx) error {
			first := tx.Now()
			assert.Eventually(t, func() bool { return db.Now() > first }, Patience, time.Millisecond)
			assert.Equal(t, first, tx.Now())
			return nil
		}))
	})
}

func TestAClosedDatabaseRefusesWrites(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		require.NoError(t, db.Close())
		wantUnavailable(t, db.Write(t.Context(), put("late")))
	})
}

func TestReadersAreWokenOnlyAfterTheCommit(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		committed := db.Committed()
		finish := hold(t, db, put("a"), steps())
		select {
		case <-committed:
			t.Error("readers were woken before the commit")
		default:
		}
		require.NoError(t, finish())
		<-committed
	})
}
