package store

import (
	"context"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// Reader runs queries. Each distinct query is prepared, and kept while there is room, so values belong in args, never in its text.
type Reader struct {
	ctx     context.Context //nolint:containedctx // a Reader lives no longer than the call that made it
	session engine.Session
}

// Get scans one row into dest, which points to a struct or a single value, or returns ErrNoRows.
func (r Reader) Get(dest any, query string, args ...any) error {
	return engine.Get(r.ctx, r.session, dest, query, args...)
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
	return r.session.Run(r.ctx, query, func(ctx context.Context, s engine.Statement) error { return s.SelectContext(ctx, dest, args...) })
}

// Each scans rows into structs one at a time, until fn returns false. It holds a connection, so fn must not wait or query.
func Each[T any](r Reader, query string, args []any, fn func(*T) bool) error {
	return engine.Rows(r.ctx, r.session, query, args, func(rows *sqlx.Rows) error {
		for rows.Next() {
			var row T
			if err := rows.StructScan(&row); err != nil {
				return err
			}
			if !fn(&row) {
				return nil
			}
		}
		return nil
	})
}

// Tx is one write. On PostgreSQL, Exec, Update and Lock only queue their statement:
// its error surfaces from the next query, or from Write. So return every error, and act on none.
type Tx struct {
	Reader

	engine engine.Engine
	tx     engine.Tx
	now    Time
	after  []func()
}

func newTx(ctx context.Context, e engine.Engine, s engine.Tx) *Tx {
	return &Tx{Reader: Reader{ctx, s}, engine: e, tx: s}
}

// Now is the write's one timestamp. It is taken at first use, and so after any wait for a lock that was followed by a read.
func (tx *Tx) Now() Time {
	if tx.now == 0 {
		tx.now = TimeOf(tx.engine.Now())
	}
	return tx.now
}

// OnCommit has fn called once this write is on disk, and never if it is not.
func (tx *Tx) OnCommit(fn func()) { tx.after = append(tx.after, fn) }

// Exec runs a statement whose result is not needed. To learn what a statement did, use RETURNING with Get or Select.
func (tx *Tx) Exec(query string, args ...any) error {
	return tx.tx.Exec(tx.ctx, query, args...)
}

// Update runs a guarded statement, which must match exactly one row. If it does not, the write is undone and run again.
func (tx *Tx) Update(query string, args ...any) error { return tx.tx.Update(tx.ctx, query, args...) }

// Insert runs an INSERT of one row, and sets id to the row's.
func (tx *Tx) Insert(id *int64, query string, args ...any) error {
	return tx.tx.Insert(tx.ctx, id, query, args...)
}

// Lock makes this write wait for every other write that has locked name, on any node.
// Queries after it see what those writes committed. If the wait runs out, the write fails with a BusyError.
func (tx *Tx) Lock(name string, wait time.Duration) error { return tx.tx.Lock(tx.ctx, name, wait) }

// BusyError is the cause inside the 503 of a write that did not get a named lock in time.
type BusyError = engine.BusyError
