package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// readConnections is small because reads are short and compete with the writer for cores.
const readConnections = 4

type sqlite struct {
	*writer

	pool *sqlx.DB
	// idle holds the read connections that are free. One that is nil is opened when it is first needed.
	idle  chan *connection
	guard *flock.Flock
}

func openSQLite(ctx context.Context, opts Options) (_ *sqlite, err error) {
	path, err := sqliteFile(opts)
	if err != nil {
		return nil, err
	}
	if !opts.ReadOnly {
		if err := checkWritable(path); err != nil {
			return nil, err
		}
	}
	// The lock is on a file of its own: opening and closing the database's would drop SQLite's locks on it.
	e := &sqlite{guard: flock.New(path + ".lock")}
	defer func() {
		if err != nil {
			_ = e.guard.Close()
		}
	}()
	if opts.Exclusive {
		if ours, err := e.guard.TryLock(); err != nil {
			return nil, err
		} else if !ours {
			return nil, fmt.Errorf("%s is in use by another orderd: stop that one first; several nodes need PostgreSQL", path)
		}
	}
	if e.writer, err = openWriter(ctx, e, path, opts); err != nil {
		return nil, err
	}
	if e.pool, err = sqlx.Open("sqlite3", sqliteDSN(path, "mode=ro&_busy_timeout=5000")); err != nil {
		return nil, errors.Join(err, e.stop())
	}
	e.idle = make(chan *connection, readConnections)
	for range readConnections {
		e.idle <- nil
	}
	return e, nil
}

// sqliteFile returns the database's real path. It creates the file, if allowed, so that it is private from its first byte.
func sqliteFile(opts Options) (string, error) {
	if _, err := os.Stat(opts.Source); errors.Is(err, fs.ErrNotExist) {
		if !opts.Create {
			return "", fmt.Errorf("there is no database at %s: name yours with --db, or make one with `orderd serve`", opts.Source)
		}
		if err := createPrivate(opts.Source, 0); err != nil {
			return "", fmt.Errorf("cannot create the database: %w", err)
		}
	}
	path, err := filepath.EvalSymlinks(opts.Source)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func createPrivate(path string, flags int) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// sqliteDSN turns SQLite's mutexes off, as database/sql never shares a connection between goroutines.
func sqliteDSN(path, params string) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: params + "&_mutex=no"}).String()
}

func (e *sqlite) reads() session { return sqliteReads{e} }

func (e *sqlite) snapshot(ctx context.Context, fn func(Reader) error) error {
	c, err := connect(ctx, e.pool)
	if err != nil {
		return err
	}
	defer c.close()
	if _, err := c.conn.ExecContext(ctx, "BEGIN"); err != nil {
		return err
	}
	defer c.conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK") //nolint:errcheck // it only read
	return fn(Reader{ctx, connectionReads{c}})
}

// sequence has nothing to do: with one writer, a row's id is its position.
func (e *sqlite) sequence(context.Context) error { return nil }

func (e *sqlite) shared() bool { return false }

func (e *sqlite) now() Time { return TimeOf(time.Now()) }

func (e *sqlite) close() (err error) {
	for range readConnections {
		if c := <-e.idle; c != nil {
			err = errors.Join(err, c.close())
		}
	}
	// The writer closes last, so that it can fold the WAL into the database.
	err = errors.Join(err, e.pool.Close(), e.stop(), e.guard.Close())
	for range readConnections {
		e.idle <- nil // a late read fails to connect, rather than wait for ever
	}
	return err
}

// sqliteReads reads on whichever connection is free.
type sqliteReads struct{ *sqlite }

func (s sqliteReads) run(ctx context.Context, query string, use func(context.Context, statement) error) (err error) {
	// Watching a context costs a goroutine a query, which is more than these queries cost.
	ctx = context.WithoutCancel(ctx)
	c := <-s.idle
	defer func() { s.idle <- c }()
	if c == nil {
		if c, err = connect(ctx, s.pool); err != nil {
			return unavailable(err)
		}
	}
	return connectionReads{c}.run(ctx, query, use)
}

// connectionReads reads on one connection.
type connectionReads struct{ *connection }

func (s connectionReads) run(ctx context.Context, query string, use func(context.Context, statement) error) error {
	stmt, err := s.statement(ctx, query)
	if err == nil {
		err = use(ctx, stmt)
	}
	if cause, ok := errors.AsType[sqlite3.Error](err); ok && cause.Code != sqlite3.ErrError {
		return unavailable(err)
	}
	return err
}
