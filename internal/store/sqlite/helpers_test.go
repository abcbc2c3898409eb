package sqlite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
	"orderd/problem"
)

// testPatience bounds every wait. It runs out only in a test that fails.
const testPatience = time.Minute

// schema is all that the writer's tests need.
var schema = fmt.Sprintf(`
	CREATE TABLE schema_format (version); INSERT INTO schema_format VALUES (%d);
	CREATE TABLE counters (name TEXT PRIMARY KEY, value NOT NULL); INSERT INTO counters VALUES ('fence', 0);
	CREATE TABLE kv (name TEXT PRIMARY KEY, record, expires_at);
	CREATE TABLE payments (id INTEGER PRIMARY KEY);
	CREATE TABLE refunds (payment_id REFERENCES payments (id), amount, created_at)`, migrations.Format)

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "orderd.db") }

// open opens path as a server does, until the test ends.
func open(t *testing.T, path string) *DB {
	db, err := Open(t.Context(), engine.Config{Source: path, Schema: schema, Create: true, Exclusive: true})
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() }) // some tests have closed it already
	return db
}

type change = func(engine.Tx) error

var errRefused = errors.New("refused")

// put stores a name. The table counters serves as scratch paper.
func put(name string) change {
	return func(tx engine.Tx) error {
		return tx.Exec(context.Background(), `INSERT INTO counters VALUES (?, 0)`, name)
	}
}

func exec(query string, args ...any) change {
	return func(tx engine.Tx) error { return tx.Exec(context.Background(), query, args...) }
}

func flush(tx engine.Tx) error { return engine.Get(context.Background(), tx, new(int), `SELECT 1`) }

func steps(all ...change) change {
	return func(tx engine.Tx) error {
		for _, step := range all {
			if err := step(tx); err != nil {
				return err
			}
		}
		return nil
	}
}

func counted(runs *int) change {
	return func(engine.Tx) error {
		*runs++
		return nil
	}
}

func stored(t *testing.T, db *DB) (names []string) {
	t.Helper()
	require.NoError(t, db.Reads().Run(t.Context(), `SELECT name FROM counters WHERE name <> 'fence' ORDER BY name`,
		func(ctx context.Context, s engine.Statement) error { return s.SelectContext(ctx, &names) }))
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
		outcome <- db.Write(t.Context(), steps(first, flush, func(engine.Tx) error { pause(); return nil }, second))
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
