package store

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"orderd/internal/pace"
	"orderd/internal/store/parts"
)

//go:embed postgres.sql
var postgresHead string

var postgresSchema = postgresHead + parts.Of("postgres")

const (
	lockSchema = `SELECT pg_advisory_xact_lock(hashtextextended('orderd schema', 0))`
	// defaultPool leaves room for five nodes under PostgreSQL's default of 100 connections.
	defaultPool = "16"
	// requestTimeout bounds a read or a write, the wait for a connection included, when the server does not answer.
	requestTimeout = 15 * time.Second
	// connectTimeout is short so that an unreachable server shows as 503 promptly.
	connectTimeout = 3 * time.Second
	// upkeepInterval is how often a node compares clocks and numbers the events that nobody has asked for.
	upkeepInterval = time.Second
)

type postgres struct {
	pool       *sqlx.DB
	skew       atomic.Int64 // the server's clock less ours, in microseconds
	sequencing chan struct{}
	stopUpkeep func()
}

func openPostgres(ctx context.Context, opts Options) (*postgres, error) {
	config, size, err := parsePostgres(opts.Source)
	if err != nil {
		return nil, err
	}
	e := &postgres{
		pool:       sqlx.NewDb(sql.OpenDB(pipelineConnector{stdlib.GetConnector(*config)}), "pgx"),
		sequencing: make(chan struct{}, 1),
	}
	e.pool.SetMaxOpenConns(size)
	e.pool.SetMaxIdleConns(size)
	if err := e.migrate(ctx, "the PostgreSQL database "+config.Database, opts.Create); err != nil {
		return nil, errors.Join(err, e.pool.Close())
	}
	e.compareClocks(ctx)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	e.stopUpkeep = cancel
	go e.upkeep(ctx)
	return e, nil
}

func parsePostgres(source string) (_ *pgx.ConnConfig, poolSize int, _ error) {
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

func (e *postgres) migrate(ctx context.Context, name string, create bool) error {
	tx, err := e.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only after Commit
	if _, err := tx.ExecContext(ctx, `SET LOCAL lock_timeout = '1min'`); err != nil {
		return err
	}
	// Nodes that start together on an empty database take turns; the later ones find the tables.
	if _, err := tx.ExecContext(ctx, lockSchema); err != nil {
		return err
	}
	var found struct {
		Ours     bool   `db:"ours"`
		Encoding string `db:"encoding"`
	}
	if err := tx.GetContext(ctx, &found, `SELECT current_setting('server_encoding') AS encoding, EXISTS (
		SELECT FROM pg_tables WHERE tablename = 'schema_format' AND schemaname = ANY (current_schemas(false))) AS ours`); err != nil {
		return err
	}
	switch {
	case found.Encoding != "UTF8" && found.Encoding != "SQL_ASCII":
		return fmt.Errorf("%s is encoded as %s and cannot hold all text: create it with ENCODING 'UTF8'", name, found.Encoding)
	case !found.Ours && !create:
		return fmt.Errorf("%s is not an orderd database: `orderd serve` sets one up", name)
	case !found.Ours:
		if _, err := tx.ExecContext(ctx, postgresSchema); err != nil {
			return fmt.Errorf("creating tables in %s: %w", name, err)
		}
	}
	var version int
	if err := tx.GetContext(ctx, &version, `SELECT version FROM schema_format`); err != nil {
		return err
	}
	if err := checkFormat(name, version); err != nil {
		return err
	}
	return tx.Commit()
}

func (e *postgres) upkeep(ctx context.Context) {
	pace.Sleep(ctx, upkeepInterval)
	pace.Every(ctx, upkeepInterval, func() {
		e.compareClocks(ctx)
		_ = e.sequence(ctx) // whoever reads events tries again, and reports the error
	})
}

// compareClocks makes leases and timers run on the server's clock without asking it the time in every write.
// The server read its clock between our two readings, so the skew moves only as far as it provably must.
func (e *postgres) compareClocks(ctx context.Context) {
	var theirs int64
	before := time.Now().UnixMicro()
	if (Reader{ctx, e.reads()}).Get(&theirs, `SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::BIGINT`) == nil {
		e.skew.Store(min(max(e.skew.Load(), theirs-time.Now().UnixMicro()), theirs-before))
	}
}

func (e *postgres) shared() bool { return true }

func (e *postgres) now() Time { return Time(time.Now().UnixMicro() + e.skew.Load()) }

func (e *postgres) reads() session { return postgresPool{e.pool} }

func (e *postgres) snapshot(ctx context.Context, fn func(Reader) error) error {
	tx, err := e.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	// A snapshot blocks no write, so it may wait for its reader for as long as that likes.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_user_timeout = 0`); err != nil {
		return err
	}
	return fn(Reader{ctx, postgresTx{tx}})
}

func (e *postgres) write(ctx context.Context, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Past this point nothing watches a context, which would cost goroutines. The socket's deadline bounds the write.
	ctx = context.WithoutCancel(ctx)
	deadline := time.Now().Add(requestTimeout)
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	conn, err := e.pool.Connx(waiting)
	if err != nil {
		return unavailable(err)
	}
	defer conn.Close()
	var p *pipeline
	if err := conn.Raw(func(raw any) error {
		p = raw.(*pipeline) //nolint:forcetypeassert // the connector makes nothing else
		return p.begin(deadline)
	}); err != nil {
		return unavailable(err)
	}
	defer p.end(ctx)
	if err := call(fn, new(newTx(ctx, e, postgresTx{conn}))); err != nil {
		return err
	}
	started := time.Now()
	if err := p.commit(ctx); err != nil {
		return explainPostgres(err)
	}
	commitSize.Observe(1)
	commitDuration.Observe(time.Since(started).Seconds())
	return nil
}

func (e *postgres) close() error {
	e.stopUpkeep()
	return e.pool.Close()
}
