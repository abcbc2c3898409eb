// Package postgres is store's engine for a PostgreSQL database, which several nodes may share.
// Each write is a transaction whose statements travel together (pipeline.go).
// Reads, lists and writes each have a share of the pool (lanes.go).
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"

	"orderd/internal/pace"
	"orderd/internal/store/engine"
)

const (
	// requestTimeout bounds a read or a write, the wait for a connection included, when the server does not answer.
	requestTimeout = 15 * time.Second
	// upkeepInterval is how often a node compares clocks and numbers the events that nobody has asked for.
	upkeepInterval = time.Second
)

// DB is a pool of connections to one database.
type DB struct {
	// StopUpkeep ends the background queries. Close calls it.
	StopUpkeep func()

	lanes

	config        *pgx.ConnConfig
	pool          *sqlx.DB
	skew          atomic.Int64 // the server's clock less ours, in microseconds
	blockedWrites atomic.Int64
	sequencing    lane
}

// Open connects. It creates or upgrades the tables, if opts allow that.
func Open(ctx context.Context, opts engine.Config) (*DB, error) {
	config, size, err := parseURL(opts.Source)
	if err != nil {
		return nil, err
	}
	e := &DB{
		config:     config,
		lanes:      newLanes(size),
		pool:       sqlx.NewDb(sql.OpenDB(connector{config: config, anyHost: opts.ReadOnly}), "pgx"),
		sequencing: make(lane, 1),
	}
	e.pool.SetMaxOpenConns(size)
	e.pool.SetMaxIdleConns(size)
	e.pool.SetConnMaxLifetime(connectionLife)
	if err := e.setUp(ctx, "the PostgreSQL database "+config.Database, opts); err != nil {
		return nil, errors.Join(err, e.pool.Close())
	}
	e.compareClocks(ctx)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	e.StopUpkeep = cancel
	go e.upkeep(ctx)
	return e, nil
}

func (e *DB) upkeep(ctx context.Context) {
	pace.Sleep(ctx, upkeepInterval)
	pace.Every(ctx, upkeepInterval, func() {
		e.compareClocks(ctx)
		_ = e.Sequence(ctx) // whoever reads events tries again, and reports the error
	})
}

// compareClocks makes leases and timers run on the server's clock without asking it the time in every write.
// The server read its clock between our two readings, which gives a range for the skew. A skew within that range is kept.
func (e *DB) compareClocks(ctx context.Context) {
	var theirs int64
	before := time.Now().UnixMicro()
	if engine.Get(ctx, e.Reads(), &theirs, `SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::BIGINT`) == nil {
		e.skew.Store(min(max(e.skew.Load(), theirs-time.Now().UnixMicro()), theirs-before))
	}
}

// Shared implements engine.Engine.
func (e *DB) Shared() bool { return true }

// Now implements engine.Engine.
func (e *DB) Now() time.Time { return time.Now().Add(time.Duration(e.skew.Load()) * time.Microsecond) }

// Reads implements engine.Engine.
func (e *DB) Reads() engine.Session { return poolSession{e.pool, e.reads} }

// Lists implements engine.Engine.
func (e *DB) Lists() engine.Session { return poolSession{e.pool, e.lists} }

// Snapshot implements engine.Engine.
func (e *DB) Snapshot(ctx context.Context, fn func(engine.Session) error) error {
	if err := e.lists.enter(ctx); err != nil {
		return err
	}
	defer e.lists.leave()
	tx, err := e.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	// A snapshot blocks no write, so it may wait for its reader for as long as that likes.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_user_timeout = 0`); err != nil {
		return err
	}
	return fn(readSession{tx})
}

// Close implements engine.Engine.
func (e *DB) Close() error {
	e.StopUpkeep()
	return e.pool.Close()
}
