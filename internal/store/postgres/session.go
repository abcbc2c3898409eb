package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// rebound maps a query to its $1 form, which is too costly to work out at every use.
var rebound sync.Map

// handle is a pool, a connection or a transaction.
type handle interface {
	sqlx.QueryerContext
	sqlx.ExecerContext
}

// statement leaves preparing to pgx, which keeps each connection's statements.
type statement struct {
	on   handle
	text string
}

func bind(on handle, query string) statement {
	text, ok := rebound.Load(query)
	if !ok {
		text, _ = rebound.LoadOrStore(query, sqlx.Rebind(sqlx.DOLLAR, query))
	}
	return statement{on, text.(string)} //nolint:forcetypeassert // nothing else is stored
}

func (s statement) GetContext(ctx context.Context, dest any, args ...any) error {
	return sqlx.GetContext(ctx, s.on, dest, s.text, args...)
}

func (s statement) SelectContext(ctx context.Context, dest any, args ...any) error {
	return sqlx.SelectContext(ctx, s.on, dest, s.text, args...)
}

func (s statement) QueryxContext(ctx context.Context, args ...any) (*sqlx.Rows, error) {
	return s.on.QueryxContext(ctx, s.text, args...)
}

type poolSession struct{ pool *sqlx.DB }

func (p poolSession) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return explain(use(ctx, bind(p.pool, query)))
}

type txSession struct{ tx handle }

func (t txSession) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	return explain(use(ctx, bind(t.tx, query)))
}

func (t txSession) Exec(ctx context.Context, query string, args ...any) error {
	_, err := t.tx.ExecContext(ctx, bind(t.tx, query).text, args...)
	return explain(err)
}

// Update has the server fail the transaction if the guard misses, so the statement needs no round trip of its own.
func (t txSession) Update(ctx context.Context, query string, args ...any) error {
	return t.Exec(ctx, `WITH hit AS (`+query+` RETURNING 1) SELECT orderd_stale() WHERE (SELECT 1 FROM hit) IS NULL`, args...)
}

func (t txSession) Insert(ctx context.Context, id *int64, query string, args ...any) error {
	return engine.Get(ctx, t, id, query+` RETURNING id`, args...)
}

func (t txSession) Lock(ctx context.Context, name string, wait time.Duration) error {
	// To PostgreSQL a timeout of 0 means none.
	ms := max(min(wait, lockTimeout).Milliseconds(), 1)
	_, err := t.tx.ExecContext(ctx, `SELECT orderd_wait($1, $2) WHERE NOT pg_try_advisory_xact_lock(hashtextextended($1, 0))`, name, ms)
	return explain(err)
}

// explain sorts errors into races, which are run again; outages, which are 503; and faults of our own.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch {
		// The server has said that the transaction is aborted, so running it again cannot do anything twice.
		// The codes are a unique violation, a guard that hit no row, one that hit several, and a deadlock.
		case slices.Contains([]string{"23505", "40001", "21000", "40P01"}, refusal.Code):
			return fmt.Errorf("%w: %w", engine.ErrRaced, err)
		case refusal.Code == "55P03" && refusal.ConstraintName != "":
			return engine.Unavailable(&engine.BusyError{Name: refusal.ConstraintName})
		case slices.Contains([]string{"22", "23", "42"}, refusal.Code[:2]): // bad data, a broken constraint, bad SQL
			return err
		}
		return engine.Unavailable(err)
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	lost := []error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed}
	if network || connecting || slices.ContainsFunc(lost, func(target error) bool { return errors.Is(err, target) }) {
		return engine.Unavailable(err)
	}
	return err
}
