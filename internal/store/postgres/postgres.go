// Package postgres is store's engine for a PostgreSQL database, which several nodes may share.
// Each write is a transaction whose statements travel together (pipeline.go).
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"orderd/internal/pace"
	"orderd/internal/store/engine"
)

const (
	// defaultPool leaves room for five nodes under PostgreSQL's default of 100 connections.
	defaultPool = "16"
	// requestTimeout bounds a read or a write, the wait for a connection included, when the server does not answer.
	requestTimeout = 15 * time.Second
	// connectTimeout is short so that an unreachable server shows as 503 promptly.
	connectTimeout = 3 * time.Second
	// upkeepInterval is how often a node compares clocks and numbers the events that nobody has asked for.
	upkeepInterval = time.Second
)

// DB is a pool of connections to one database.
type DB struct {
	// StopUpkeep ends the background queries. Close calls it.
	StopUpkeep func()

	pool       *sqlx.DB
	skew       atomic.Int64 // the server's clock less ours, in microseconds
	sequencing chan struct{}
}

// Open connects. It creates or upgrades the tables, if opts allow that.
func Open(ctx context.Context, opts engine.Config) (*DB, error) {
	config, size, err := parseURL(opts.Source)
	if err != nil {
		return nil, err
	}
	e := &DB{
		pool:       sqlx.NewDb(sql.OpenDB(pipelineConnector{stdlib.GetConnector(*config)}), "pgx"),
		sequencing: make(chan struct{}, 1),
	}
	e.pool.SetMaxOpenConns(size)
	e.pool.SetMaxIdleConns(size)
	if err := e.setUp(ctx, "the PostgreSQL database "+config.Database, opts); err != nil {
		return nil, errors.Join(err, e.pool.Close())
	}
	e.compareClocks(ctx)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	e.StopUpkeep = cancel
	go e.upkeep(ctx)
	return e, nil
}

func parseURL(source string) (_ *pgx.ConnConfig, poolSize int, _ error) {
	config, err := pgx.ParseConfig(source)
	if err != nil {
		// pgx's message quotes the URL, and cannot always find the password in a malformed one.
		return nil, 0, errors.New("the postgres:// URL is malformed: check its port and options, and percent-encode the password")
	}
	size, err := strconv.Atoi(cmp.Or(config.RuntimeParams["pool_max_conns"], defaultPool))
	if err != nil || size < 1 {
		return nil, 0, errors.New("pool_max_conns in the postgres:// URL must be a whole number of 1 or more")
	}
	delete(config.RuntimeParams, "pool_max_conns")
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "orderd")
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, size, nil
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
func (e *DB) Reads() engine.Session { return poolSession{e.pool} }

// Lists implements engine.Engine.
func (e *DB) Lists() engine.Session { return poolSession{e.pool} }

// Snapshot implements engine.Engine.
func (e *DB) Snapshot(ctx context.Context, fn func(engine.Session) error) error {
	tx, err := e.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	// A snapshot blocks no write, so it may wait for its reader for as long as that likes.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_user_timeout = 0`); err != nil {
		return err
	}
	return fn(txSession{tx})
}

// Write implements engine.Engine.
func (e *DB) Write(ctx context.Context, fn func(engine.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Past this point nothing watches a context, which would cost goroutines. The socket's deadline bounds the write.
	ctx = context.WithoutCancel(ctx)
	return e.transact(ctx, time.Now().Add(requestTimeout), func(tx txSession, p *pipeline) error {
		if err := engine.Call(fn, tx); err != nil {
			return err
		}
		started := time.Now()
		if err := p.commit(ctx); err != nil {
			return explain(err)
		}
		engine.ObserveCommit(1, started)
		return nil
	})
}

// transact runs fn in a transaction, and rolls back what fn did not commit. A zero deadline means none.
func (e *DB) transact(ctx context.Context, deadline time.Time, fn func(txSession, *pipeline) error) error {
	waiting, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	conn, err := e.pool.Connx(waiting)
	if err != nil {
		return engine.Unavailable(err)
	}
	defer conn.Close()
	var p *pipeline
	if err := conn.Raw(func(raw any) error {
		p = raw.(*pipeline) //nolint:forcetypeassert // the connector makes nothing else
		return p.begin(deadline)
	}); err != nil {
		return engine.Unavailable(err)
	}
	defer p.end(ctx)
	return fn(txSession{conn}, p)
}

// Close implements engine.Engine.
func (e *DB) Close() error {
	e.StopUpkeep()
	return e.pool.Close()
}
