// Package store is orderd's database, on SQLite or PostgreSQL.
//
// Queries are written once, with ? placeholders, in the SQL that both engines share. DB.Write is the only way to write.
// A write checks, then changes; version guards and unique indexes catch whatever slips between the two,
// and the loser is run again to meet the winner's row in its check.
//
// On SQLite one goroutine runs all writes and commits them in groups (sqlite/writer.go).
// On PostgreSQL each write is a transaction whose statements travel together (postgres/pipeline.go).
package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"orderd/internal/pace"
	"orderd/internal/store/engine"
	"orderd/internal/store/postgres"
	"orderd/internal/store/sqlite"
	"orderd/problem"
)

// maxAttempts bounds the reruns of a write that keeps losing races. A second run nearly always settles it.
const maxAttempts = 5

// ErrNoRows is what Get returns when the query matches nothing.
var ErrNoRows = sql.ErrNoRows

// notAPath matches a mistyped connection string, which would otherwise start an empty shop in a file of that name.
var notAPath = regexp.MustCompile(`(?i)^(postgres|postgresql|sqlite3?|file):|^:memory:|(^|[\s;])(host|dbname|user|password)\s*=`)

//go:embed postgres.sql
var postgresSchema string

// Options says which database to open, and how.
type Options struct {
	// Source is a SQLite path or a postgres:// URL.
	Source string
	// Schema is the text of schema.sql.
	Schema string
	// Create allows making the database's file and tables, and upgrading an older format.
	Create bool
	// Exclusive refuses a SQLite file that a server has open, and keeps servers off it until Close.
	Exclusive bool
	// ReadOnly is the caller's word that it will not write. A SQLite file is then not switched to WAL,
	// in which mode even a reader must create files beside it.
	ReadOnly bool
	// AnyFormat opens an older format as it is, for a caller that only copies the file.
	AnyFormat bool
	// Upgrade is for what an upgrade cannot do in SQL. Each function runs once, in the upgrade's transaction, after all
	// of its SQL. To keep memory constant, read a table in pages (WHERE id > ? ORDER BY id LIMIT 1000), and write after each.
	Upgrade []func(*Tx) error
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	engine    engine.Engine
	committed pace.Signal
}

// IsPostgres reports whether source names a PostgreSQL database.
func IsPostgres(source string) bool {
	return strings.HasPrefix(source, "postgres://") || strings.HasPrefix(source, "postgresql://")
}

// Open opens the database and checks that this build can use it.
func Open(ctx context.Context, opts Options) (*DB, error) {
	var (
		db  DB
		err error
	)
	config := engine.Config{
		Source: opts.Source, Create: opts.Create, Exclusive: opts.Exclusive, ReadOnly: opts.ReadOnly, AnyFormat: opts.AnyFormat,
		Upgrade: func(e engine.Engine, session engine.Tx) error {
			for _, step := range opts.Upgrade {
				if err := step(newTx(context.WithoutCancel(ctx), e, session)); err != nil {
					return err
				}
			}
			return nil
		},
	}
	switch scheme, _, isURL := strings.Cut(opts.Source, "://"); {
	case IsPostgres(opts.Source):
		config.Schema = postgresSchema
		db.engine, err = postgres.Open(ctx, config)
	case isURL:
		err = fmt.Errorf("the database must be a SQLite path or a postgres:// URL, not %s://", scheme)
	case notAPath.MatchString(opts.Source): // it may hold a password, so it is not repeated
		err = errors.New("the database must be a SQLite file's path, or a URL like postgres://user@host/database")
	default:
		config.Schema = opts.Schema
		db.engine, err = sqlite.Open(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return &db, nil
}

// Read returns a reader whose queries each see all that was committed before them.
func (db *DB) Read(ctx context.Context) Reader { return Reader{ctx, db.engine.Reads()} }

// List is Read for a query that may take long, such as a list's or a report's. It never makes a Read or a Write wait.
// Its queries wait for the caller's share of the connections, and stop when ctx ends.
func (db *DB) List(ctx context.Context) Reader {
	return Reader{ctx, inTurn{db.engine.Lists()}}
}

// Snapshot runs fn with a reader that sees one moment of the database. It takes as long as ctx allows.
func (db *DB) Snapshot(ctx context.Context, fn func(Reader) error) error {
	return db.engine.Snapshot(ctx, func(session engine.Session) error { return fn(Reader{ctx, session}) })
}

// Write runs fn atomically and returns nil once its changes are on disk. If fn fails, nothing is changed.
//
// fn must not wait or touch anything outside tx, and may be run again, though never after a failed COMMIT.
// Once fn has started, Write sees it through even if ctx ends, so a lock held around Write outlasts the commit.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	if err := writeShares.Take(ctx); err != nil {
		return err
	}
	defer writeShares.Give(ctx, 1)
	for attempt := 1; ; attempt++ {
		ran, err := db.writeOnce(ctx, fn)
		switch {
		case err == nil:
			for _, after := range ran.after {
				after()
			}
			db.committed.Wake()
			return nil
		case !errors.Is(err, engine.ErrRaced):
			return err
		case attempt == maxAttempts:
			return problem.Unavailable.New("Too many writes compete for the same rows.").Because(err)
		}
	}
}

// writeOnce does not run fn again after a lost race, and tells nobody of the commit.
func (db *DB) writeOnce(ctx context.Context, fn func(*Tx) error) (ran *Tx, err error) {
	// Cancelling a statement would end the transaction, which other writes may share.
	uncancelled := context.WithoutCancel(ctx)
	err = db.engine.Write(ctx, func(session engine.Tx) error {
		ran = newTx(uncancelled, db.engine, session)
		return fn(ran)
	})
	return ran, err
}

// Committed returns a channel that is closed after this process's next write. Call it before reading, then wait on it.
func (db *DB) Committed() <-chan struct{} { return db.committed.Next() }

// Shared reports whether other nodes may be serving the same database. Committed says nothing of their writes.
func (db *DB) Shared() bool { return db.engine.Shared() }

// Sequence gives a position to every event that was committed before the call. Call it before reading events by position.
func (db *DB) Sequence(ctx context.Context) error { return db.engine.Sequence(ctx) }

// Now is the time on the database's clock, which all nodes share.
func (db *DB) Now() Time { return TimeOf(db.engine.Now()) }

// Close finishes the writes that are queued, then closes the database.
func (db *DB) Close() error { return db.engine.Close() }
