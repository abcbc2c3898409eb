// Package store is orderd's database, on SQLite or PostgreSQL.
//
// Queries are written once, with ? placeholders, in the SQL that both engines share. DB.Write is the only way to write.
// A write checks, then changes; version guards and unique indexes catch whatever slips between the two,
// and the loser is run again to meet the winner's row in its check.
//
// On SQLite one goroutine runs all writes and commits them in groups (writer.go).
// On PostgreSQL each write is a transaction whose statements travel together (pipeline.go).
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/pace"
	"orderd/problem"
)

const (
	// format is the version of the database's layout that this build reads and writes.
	format = 1
	// maxAttempts bounds the reruns of a write that keeps losing races. A second run nearly always settles it.
	maxAttempts = 5
)

var (
	// ErrNoRows is what Get returns when the query matches nothing.
	ErrNoRows = sql.ErrNoRows
	// errRaced marks a write that was rolled back because another got there first.
	errRaced = errors.New("lost a race with another write")

	// notAPath matches what names a database elsewhere, and would otherwise start an empty shop in a file of that name.
	notAPath = regexp.MustCompile(`(?i)^(postgres|postgresql|sqlite3?|file):|^:memory:|(^|[\s;])(host|dbname|user|password)\s*=`)

	commitSize = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_commit_size", Help: "Writes in one commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 10),
	})
	commitDuration = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_commit_duration_seconds", Help: "Time that a COMMIT took.", Buckets: prometheus.ExponentialBuckets(0.0001, 3, 10),
	})
)

// Options says which database to open, and how.
type Options struct {
	// Source is a SQLite path or a postgres:// URL.
	Source string
	// Schema is the text of schema.sql.
	Schema string
	// Create allows making the database's file and tables.
	Create bool
	// Exclusive refuses a SQLite file that a server has open, and keeps servers off it until Close.
	Exclusive bool
	// ReadOnly is the caller's word that it will not write. A SQLite file is then not switched to WAL,
	// in which mode even a reader must create files beside it.
	ReadOnly bool
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	engine    engine
	committed pace.Signal
}

type engine interface {
	reads() session
	snapshot(ctx context.Context, fn func(Reader) error) error
	write(ctx context.Context, fn func(*Tx) error) error
	sequence(ctx context.Context) error
	shared() bool
	now() Time
	close() error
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
	switch scheme, _, isURL := strings.Cut(opts.Source, "://"); {
	case IsPostgres(opts.Source):
		db.engine, err = openPostgres(ctx, opts)
	case isURL:
		err = fmt.Errorf("the database must be a SQLite path or a postgres:// URL, not %s://", scheme)
	case notAPath.MatchString(opts.Source): // it may hold a password, so it is not repeated
		err = errors.New("the database must be a SQLite file's path, or a URL like postgres://user@host/database")
	default:
		db.engine, err = openSQLite(ctx, opts)
	}
	if err != nil {
		return nil, err
	}
	return &db, nil
}

func checkFormat(name string, found int) error {
	if found > format {
		return fmt.Errorf("%s was written by a newer orderd (format %d; this build knows %d): upgrade orderd", name, found, format)
	}
	return nil
}

// Read returns a reader whose queries each see all that was committed before them.
func (db *DB) Read(ctx context.Context) Reader { return Reader{ctx, db.engine.reads()} }

// Snapshot runs fn with a reader that sees one moment of the database. It takes as long as ctx allows.
func (db *DB) Snapshot(ctx context.Context, fn func(Reader) error) error {
	return db.engine.snapshot(ctx, fn)
}

// Write runs fn atomically and returns nil once its changes are on disk. If fn fails, nothing is changed.
//
// fn must not wait or touch anything outside tx, and may be run again, though never after a failed COMMIT.
// Once fn has started, Write sees it through even if ctx ends, so a lock held around Write outlasts the commit.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	for attempt := 1; ; attempt++ {
		var ran *Tx
		err := db.engine.write(ctx, func(tx *Tx) error {
			ran = tx
			return fn(tx)
		})
		switch {
		case err == nil:
			for _, after := range ran.after {
				after()
			}
			db.committed.Wake()
			return nil
		case !errors.Is(err, errRaced):
			return err
		case attempt == maxAttempts:
			return problem.Unavailable.New("Too many writes compete for the same rows.").Because(err)
		}
	}
}

// Committed returns a channel that is closed after this process's next write. Call it before reading, then wait on it.
func (db *DB) Committed() <-chan struct{} { return db.committed.Next() }

// Shared reports whether other nodes may be serving the same database. Committed says nothing of their writes.
func (db *DB) Shared() bool { return db.engine.shared() }

// Sequence gives a position to every event that was committed before the call. Call it before reading events by position.
func (db *DB) Sequence(ctx context.Context) error { return db.engine.sequence(ctx) }

// Now is the time on the database's clock, which all nodes share.
func (db *DB) Now() Time { return db.engine.now() }

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return db.Read(ctx).Get(new(int), `SELECT version FROM schema_format`)
}

// Close finishes the writes that are queued, then closes the database.
func (db *DB) Close() error { return db.engine.close() }

func unavailable(cause error) error {
	return problem.Unavailable.New("The database cannot be used right now.").Because(cause)
}
