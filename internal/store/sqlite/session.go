package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
)

// control runs one of the writer's own statements, such as BEGIN. Any failure of these ends the batch.
func (w *writer) control(ctx context.Context, query string) {
	if err := w.Exec(ctx, query); w.broken == nil {
		w.broken = err
	}
}

// attempt refuses every statement after an unexpected error. A full disk, for one, ends the transaction,
// and whatever ran next would be committed on its own.
func (w *writer) attempt(ctx context.Context, query string, use func(*statement) error) error {
	if w.broken != nil {
		return w.broken
	}
	s, err := w.prepare(ctx, query)
	if err == nil {
		w.wrote = w.wrote || !s.readOnly
		err = use(s)
	}
	cause, fromSQLite := errors.AsType[sqlite3.Error](err)
	switch {
	case !fromSQLite:
	case cause.Code != sqlite3.ErrConstraint || w.raw.AutoCommit():
		w.broken = err
	case cause.ExtendedCode == sqlite3.ErrConstraintUnique || cause.ExtendedCode == sqlite3.ErrConstraintPrimaryKey:
		return fmt.Errorf("%w: %w", engine.ErrRaced, err)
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

func (w *writer) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	return w.attempt(ctx, query, func(s *statement) error { return use(ctx, s.Stmt) })
}

func (w *writer) exec(ctx context.Context, query string, args []any) (result sql.Result, err error) {
	err = w.attempt(ctx, query, func(s *statement) error {
		result, err = s.ExecContext(ctx, args...)
		return err
	})
	return result, err
}

func (w *writer) Exec(ctx context.Context, query string, args ...any) error {
	_, err := w.exec(ctx, query, args)
	return err
}

func (w *writer) Update(ctx context.Context, query string, args ...any) error {
	result, err := w.exec(ctx, query, args)
	if err != nil {
		return err
	}
	if n, _ := result.RowsAffected(); n != 1 {
		return engine.ErrRaced
	}
	return nil
}

// Insert does without RETURNING, for which SQLite builds a temporary table.
func (w *writer) Insert(ctx context.Context, id *int64, query string, args ...any) error {
	result, err := w.exec(ctx, query, args)
	if err == nil {
		*id, err = result.LastInsertId()
	}
	return err
}

// Lock has nothing to do: writes run one at a time.
func (*writer) Lock(context.Context, string, time.Duration) error { return nil }
