package store

import (
	"context"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
)

// session is somewhere to run statements: a pool, or a transaction, of either engine.
type session interface {
	// run hands use the statement for query, and translates the driver's errors.
	run(ctx context.Context, query string, use func(context.Context, statement) error) error
}

type txSession interface {
	session
	guarded(ctx context.Context, query string, args []any) error
	insert(ctx context.Context, id *int64, query string, args []any) error
	lock(ctx context.Context, name string, wait time.Duration) error
}

// statement is the part of *sqlx.Stmt that is used here, and ways to read a Row or nothing.
type statement interface {
	GetContext(ctx context.Context, dest any, args ...any) error
	SelectContext(ctx context.Context, dest any, args ...any) error
	QueryxContext(ctx context.Context, args ...any) (*sqlx.Rows, error)
	exec(ctx context.Context, args []any) error
	scanRow(ctx context.Context, row Row, args []any) error
}

// Reader runs queries. Each distinct query is prepared once and kept, so values belong in args, never in its text.
type Reader struct {
	ctx     context.Context //nolint:containedctx // a Reader lives no longer than the call that made it
	session session
}

// Row is a pointer for each column of a query. Hot queries use one, as finding fields by name costs as much as the query.
type Row []any

// Get scans one row into dest, or returns ErrNoRows. dest is a Row, or points to a struct or a single value.
func (r Reader) Get(dest any, query string, args ...any) error {
	return r.session.run(r.ctx, query, func(ctx context.Context, s statement) error {
		if row, ok := dest.(Row); ok {
			return s.scanRow(ctx, row, args)
		}
		return s.GetContext(ctx, dest, args...)
	})
}

// Find is Get for a row that may well be missing.
func (r Reader) Find(dest any, query string, args ...any) (found bool, err error) {
	if err = r.Get(dest, query, args...); errors.Is(err, ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Select scans all rows into the slice that dest points to.
func (r Reader) Select(dest any, query string, args ...any) error {
	return r.session.run(r.ctx, query, func(ctx context.Context, s statement) error { return s.SelectContext(ctx, dest, args...) })
}

// Each scans rows into structs one at a time, until fn returns false. It holds a connection, so fn must not wait or query.
func Each[T any](r Reader, query string, args []any, fn func(*T) bool) error {
	return r.session.run(r.ctx, query, func(ctx context.Context, s statement) error {
		rows, err := s.QueryxContext(ctx, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var row T
			if err := rows.StructScan(&row); err != nil {
				return err
			}
			if !fn(&row) {
				return nil
			}
		}
		return rows.Err()
	})
}

// Tx is one write. On PostgreSQL, Exec, Update and Lock only queue their statement:
// its error surfaces from the next query, or from Write. So return every error, and act on none.
type Tx struct {
	Reader

	engine engine
	tx     txSession
	now    Time
	after  []func()
}

func newTx(ctx context.Context, e engine, s txSession) Tx {
	return Tx{Reader: Reader{ctx, s}, engine: e, tx: s}
}

// Now is the write's one timestamp. It is taken at first use, and so after any wait for a lock that was followed by a read.
func (tx *Tx) Now() Time {
	if tx.now == 0 {
		tx.now = tx.engine.now()
	}
	return tx.now
}

// OnCommit has fn called once this write is on disk, and never if it is not.
func (tx *Tx) OnCommit(fn func()) { tx.after = append(tx.after, fn) }

// Exec runs a statement whose result is not needed. To learn what a statement did, use RETURNING with Get or Select.
func (tx *Tx) Exec(query string, args ...any) error {
	return tx.tx.run(tx.ctx, query, func(ctx context.Context, s statement) error { return s.exec(ctx, args) })
}

// Update runs a guarded statement, which must match exactly one row. If it does not, the write is undone and run again.
func (tx *Tx) Update(query string, args ...any) error { return tx.tx.guarded(tx.ctx, query, args) }

// Insert runs an INSERT of one row, and sets id to the row's.
func (tx *Tx) Insert(id *int64, query string, args ...any) error {
	return tx.tx.insert(tx.ctx, id, query, args)
}

// Lock makes this write wait for every other write that has locked name, on any node.
// Queries after it see what those writes committed. If the wait runs out, the write fails with a BusyError.
func (tx *Tx) Lock(name string, wait time.Duration) error { return tx.tx.lock(tx.ctx, name, wait) }

// BusyError is the cause inside the 503 of a write that did not get a named lock in time.
type BusyError struct{ Name string }

func (e *BusyError) Error() string { return "another transaction holds the lock " + e.Name }
