package store

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
	"orderd/internal/store/postgres"
	"orderd/internal/testservers"
)

// Patience bounds every wait. It runs out only in a test that fails.
const Patience = time.Minute

// Engines maps each engine to a maker of empty databases.
var Engines = map[string]func(testing.TB) string{"sqlite": SQLitePath, "postgres": testservers.PostgresURL}

func SQLitePath(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "orderd.db")
}

// OpenForTest opens source as a server does, until the test ends.
func OpenForTest(tb testing.TB, source string) *DB {
	tb.Helper()
	schema, err := os.ReadFile("../../schema.sql")
	require.NoError(tb, err)
	db, err := Open(tb.Context(), Options{Source: source, Schema: string(schema), Create: true, Exclusive: true})
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() }) // some tests have closed it already
	return db
}

// OnBoth runs test on a new database of each engine.
func OnBoth(t *testing.T, test func(*testing.T, *DB)) {
	t.Helper()
	t.Parallel()
	for name, source := range Engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, OpenForTest(t, source(t)))
		})
	}
}

// Rows returns a result of any shape.
func (r Reader) Rows(query string, args ...any) (all [][]any, err error) {
	err = engine.Rows(r.ctx, r.session, query, args, func(rows *sqlx.Rows) error {
		for rows.Next() {
			row, err := rows.SliceScan()
			if err != nil {
				return err
			}
			all = append(all, row)
		}
		return nil
	})
	return all, err
}

// StopUpkeep silences a PostgreSQL node's background queries.
func (db *DB) StopUpkeep() { db.engine.(*postgres.DB).StopUpkeep() }

// Spy stands between a DB and its engine. Each of its functions is optional.
type Spy struct {
	// Around must call write once. ctx is the one that Write was given.
	Around func(ctx context.Context, write func())
	// Before is called before each statement of a write, and after its last. It may run statements of its own in tx.
	Before func(ctx context.Context, tx *Tx) error
	// Saw is told of every statement, read or write.
	Saw func(query string, args []any)
}

// Watched returns a handle on the same database whose statements pass the spy.
func (db *DB) Watched(spy *Spy) *DB { return &DB{engine: spiedEngine{db.engine, spy}} }

type spiedEngine struct {
	engine.Engine
	spy *Spy
}

func (e spiedEngine) Reads() engine.Session {
	return spiedSession{session: e.Engine.Reads(), spy: e.spy, before: func() error { return nil }}
}

func (e spiedEngine) Lists() engine.Session {
	return spiedSession{session: e.Engine.Lists(), spy: e.spy, before: func() error { return nil }}
}

func (e spiedEngine) Write(ctx context.Context, fn func(engine.Tx) error) (err error) {
	write := func() {
		err = e.Engine.Write(ctx, func(tx engine.Tx) error {
			s := spiedSession{tx, tx, e.spy, func() error {
				if e.spy.Before == nil {
					return nil
				}
				return e.spy.Before(ctx, newTx(context.WithoutCancel(ctx), e.Engine, tx))
			}}
			if err := fn(s); err != nil {
				return err
			}
			return s.before()
		})
	}
	if e.spy.Around == nil {
		write()
	} else {
		e.spy.Around(ctx, write)
	}
	return err
}

type spiedSession struct {
	session engine.Session
	tx      engine.Tx
	spy     *Spy
	before  func() error
}

func (s spiedSession) saw(query string, args []any) []any {
	if s.spy.Saw != nil {
		s.spy.Saw(query, args)
	}
	return args
}

func (s spiedSession) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.session.Run(ctx, query, func(ctx context.Context, plain engine.Statement) error {
		return use(ctx, spiedStatement{plain, s, query})
	})
}

func (s spiedSession) Exec(ctx context.Context, query string, args ...any) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.tx.Exec(ctx, query, s.saw(query, args)...)
}

func (s spiedSession) Update(ctx context.Context, query string, args ...any) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.tx.Update(ctx, query, s.saw(query, args)...)
}

func (s spiedSession) Insert(ctx context.Context, id *int64, query string, args ...any) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.tx.Insert(ctx, id, query, s.saw(query, args)...)
}

func (s spiedSession) Lock(ctx context.Context, name string, wait time.Duration) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.tx.Lock(ctx, name, wait)
}

type spiedStatement struct {
	plain engine.Statement
	in    spiedSession
	query string
}

func (s spiedStatement) GetContext(ctx context.Context, dest any, args ...any) error {
	return s.plain.GetContext(ctx, dest, s.in.saw(s.query, args)...)
}

func (s spiedStatement) SelectContext(ctx context.Context, dest any, args ...any) error {
	return s.plain.SelectContext(ctx, dest, s.in.saw(s.query, args)...)
}

func (s spiedStatement) QueryxContext(ctx context.Context, args ...any) (*sqlx.Rows, error) {
	return s.plain.QueryxContext(ctx, s.in.saw(s.query, args)...)
}
