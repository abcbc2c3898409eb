package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mattn/go-sqlite3"
)

// control runs one of the writer's own statements. Any failure of these ends the batch.
func (w *writer) control(ctx context.Context, query string) {
	if w.broken == nil {
		w.broken = w.use(ctx, query, func(s *direct) error { return s.exec(ctx, nil) })
	}
}

func (w *writer) use(ctx context.Context, query string, use func(*direct) error) error {
	s, err := w.statement(ctx, query)
	if err != nil {
		return err
	}
	w.wrote = w.wrote || !s.readOnly
	return use(s)
}

func (w *writer) run(ctx context.Context, query string, use func(context.Context, statement) error) error {
	return w.attempt(ctx, query, func(s *direct) error { return use(ctx, s) })
}

// attempt refuses every statement after an unexpected error. A full disk, for one, ends the transaction,
// and whatever ran next would be committed on its own.
func (w *writer) attempt(ctx context.Context, query string, use func(*direct) error) error {
	if w.broken != nil {
		return w.broken
	}
	err := w.use(ctx, query, use)
	cause, fromSQLite := errors.AsType[sqlite3.Error](err)
	switch {
	case !fromSQLite:
	case cause.Code != sqlite3.ErrConstraint || w.raw.AutoCommit():
		w.broken = err
	case cause.ExtendedCode == sqlite3.ErrConstraintUnique || cause.ExtendedCode == sqlite3.ErrConstraintPrimaryKey:
		return fmt.Errorf("%w: %w", errRaced, err)
	}
	return err
}

// vetoStrayCommit is SQLite's commit hook. It turns any commit but the batch's own into a rollback.
func (w *writer) vetoStrayCommit() int {
	if w.committing {
		return 0
	}
	return 1
}

func (w *writer) guarded(ctx context.Context, query string, args []any) error {
	return w.attempt(ctx, query, func(s *direct) error {
		result, err := s.result(ctx, args)
		if err != nil {
			return err
		}
		if n, _ := result.RowsAffected(); n != 1 {
			return errRaced
		}
		return nil
	})
}

// insert does without RETURNING, for which SQLite builds a temporary table.
func (w *writer) insert(ctx context.Context, id *int64, query string, args []any) error {
	return w.attempt(ctx, query, func(s *direct) error {
		result, err := s.result(ctx, args)
		if err == nil {
			*id, err = result.LastInsertId()
		}
		return err
	})
}

// lock has nothing to do: writes run one at a time.
func (w *writer) lock(context.Context, string, time.Duration) error { return nil }
