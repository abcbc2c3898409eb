// Package engine is what package store needs from a database, and the little that SQLite's and PostgreSQL's code share.
// Features import store, never this package.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/problem"
)

// ListConnections is how many queries an engine's Lists should be able to run at once. store divides them among callers.
const ListConnections = 8

// Engine is an open database. store.DB says what each method promises.
type Engine interface {
	Reads() Session
	Lists() Session
	Snapshot(ctx context.Context, fn func(Session) error) error
	// Write does not run fn again after a lost race. It returns ErrRaced.
	Write(ctx context.Context, fn func(Tx) error) error
	Sequence(ctx context.Context) error
	Shared() bool
	Now() time.Time
	Close() error
}

// Session is somewhere to run statements: a pool or a transaction.
type Session interface {
	// Run calls use with the prepared statement for query, and translates the driver's errors.
	Run(ctx context.Context, query string, use func(context.Context, Statement) error) error
}

// Tx is the session of one write. store.Tx says what each method promises.
type Tx interface {
	Session
	Exec(ctx context.Context, query string, args ...any) error
	Update(ctx context.Context, query string, args ...any) error
	Insert(ctx context.Context, id *int64, query string, args ...any) error
	Lock(ctx context.Context, name string, wait time.Duration) error
}

// Statement is the part of *sqlx.Stmt that reads.
type Statement interface {
	GetContext(ctx context.Context, dest any, args ...any) error
	SelectContext(ctx context.Context, dest any, args ...any) error
	QueryxContext(ctx context.Context, args ...any) (*sqlx.Rows, error)
}

// Get scans one row into dest, or returns sql.ErrNoRows.
func Get(ctx context.Context, from Session, dest any, query string, args ...any) error {
	return from.Run(ctx, query, func(ctx context.Context, s Statement) error { return s.GetContext(ctx, dest, args...) })
}

// Rows calls use with a query's result, and closes it afterwards.
func Rows(ctx context.Context, from Session, query string, args []any, use func(*sqlx.Rows) error) error {
	return from.Run(ctx, query, func(ctx context.Context, s Statement) error {
		rows, err := s.QueryxContext(ctx, args...) //nolint:sqlclosecheck // closed below
		if err != nil {
			return err
		}
		defer rows.Close()
		if err := use(rows); err != nil {
			return err
		}
		return rows.Err()
	})
}

// Call runs a write, and turns a panic into the error of that write alone.
func Call(write func(Tx) error, tx Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return write(tx)
}

// ErrRaced marks a write that was rolled back because another got there first.
var ErrRaced = errors.New("lost a race with another write")

// BusyError is the cause inside the 503 of a write that did not get a named lock in time.
type BusyError struct{ Name string }

func (e *BusyError) Error() string { return "another transaction holds the lock " + e.Name }

// Unavailable is the 503 for a failure that is not the request's fault, and that may pass.
func Unavailable(cause error) error {
	return problem.Unavailable.New("The database cannot be used right now.").Because(cause)
}

var (
	commitSize = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_commit_size", Help: "Writes in one commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 10),
	})
	commitDuration = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_commit_duration_seconds", Help: "Time that a COMMIT took.", Buckets: prometheus.ExponentialBuckets(0.0001, 3, 10),
	})
)

// ObserveCommit counts a COMMIT that has just succeeded.
func ObserveCommit(writes int, started time.Time) {
	commitSize.Observe(float64(writes))
	commitDuration.Observe(time.Since(started).Seconds())
}
