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
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// keptQueries is several times as many as orderd's own code has. Only the combinations of a list's filters can pass it.
const keptQueries = 2048

// PostgreSQL's error codes.
const (
	lockNotAvailable    = "55P03"
	readOnlyTransaction = "25006"
)

// rebound maps a query to its $1 form, which is too costly to work out at every use. It starts afresh when it is full.
var rebound struct {
	sync.Map

	added atomic.Int64
}

// handle is a pool, a connection or a transaction.
type handle interface {
	sqlx.QueryerContext
	sqlx.ExecerContext
}

// statement leaves preparing to pgx, which keeps the 512 that each connection has used last.
type statement struct {
	on   handle
	text string
}

func bind(on handle, query string) statement {
	text, ok := rebound.Load(query)
	if !ok {
		if rebound.added.Add(1)%keptQueries == 0 {
			rebound.Clear()
		}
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

type poolSession struct {
	pool *sqlx.DB
	lane lane
}

func (p poolSession) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := p.lane.enter(ctx); err != nil {
		return err
	}
	defer p.lane.leave()
	return explain(use(ctx, bind(p.pool, query)))
}

// readSession is a transaction that only reads.
type readSession struct{ tx handle }

func (t readSession) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	return explain(use(ctx, bind(t.tx, query)))
}

// txSession is a write's transaction.
type txSession struct {
	readSession

	pipeline *pipeline
}

func (t txSession) Exec(ctx context.Context, query string, args ...any) error {
	_, err := t.tx.ExecContext(ctx, bind(t.tx, query).text, args...)
	return explain(err)
}

// Update has the server fail the transaction if the guard misses, so the statement needs no round trip of its own.
func (t txSession) Update(ctx context.Context, query string, args ...any) error {
	t.pipeline.changed = true
	return t.Exec(ctx, `WITH hit AS (`+query+` RETURNING 1) SELECT orderd_stale() WHERE (SELECT 1 FROM hit) IS NULL`, args...)
}

func (t txSession) Insert(ctx context.Context, id *int64, query string, args ...any) error {
	err := engine.Get(ctx, t, id, query+` RETURNING id`, args...)
	if err == nil {
		t.pipeline.changed = true
	}
	return err
}

func (t txSession) Lock(ctx context.Context, name string, wait time.Duration) error {
	t.pipeline.locks = append(t.pipeline.locks, namedLock{name, wait})
	// To PostgreSQL a timeout of 0 means none.
	ms := max(min(wait, t.pipeline.lockWait).Milliseconds(), 1)
	_, err := t.tx.ExecContext(ctx, `SELECT orderd_wait($1, $2) WHERE NOT pg_try_advisory_xact_lock(hashtextextended($1, 0))`, name, ms)
	return explain(err)
}

func hasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == code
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
		case refusal.Code == lockNotAvailable && refusal.ConstraintName != "":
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
