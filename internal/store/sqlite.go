package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// readConnections is small because reads are short and compete with the writer for cores.
const readConnections = 4

type sqlite struct {
	*writer

	pool  *sqlx.DB
	read  sqliteReads
	guard *flock.Flock
}

func openSQLite(ctx context.Context, opts Options) (_ *sqlite, err error) {
	path, err := sqliteFile(opts)
	if err != nil {
		return nil, err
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
	if e.pool, err = sqlx.Open("sqlite3", sqliteDSN(path, "mode=ro&_busy_timeout=5000")); err != nil {
		return nil, err
	}
	e.pool.SetMaxOpenConns(readConnections)
	e.pool.SetMaxIdleConns(readConnections)
	e.read.prepare = e.pool.PreparexContext
	if e.writer, err = openWriter(ctx, e, path, opts); err != nil {
		return nil, errors.Join(err, e.pool.Close())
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

func (e *sqlite) reads() session { return &e.read }

func (e *sqlite) snapshot(ctx context.Context, fn func(Reader) error) error {
	tx, err := e.pool.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	return fn(Reader{ctx, &sqliteReads{prepare: tx.PreparexContext, long: true}})
}

// sequence has nothing to do: with one writer, a row's id is its position.
func (e *sqlite) sequence(context.Context) error { return nil }

func (e *sqlite) now() Time { return TimeOf(time.Now()) }

func (e *sqlite) close() error {
	// The writer closes last, so that it can fold the WAL into the database.
	return errors.Join(e.pool.Close(), e.stop(), e.guard.Close())
}

// sqliteReads keeps its statements by their text.
type sqliteReads struct {
	prepare    func(context.Context, string) (*sqlx.Stmt, error)
	statements sync.Map
	long       bool
}

type readStatement struct{ *sqlx.Stmt }

func (s readStatement) scanRow(ctx context.Context, row Row, args []any) error {
	return s.QueryRowxContext(ctx, args...).Scan(row...)
}

func (s *sqliteReads) use(ctx context.Context, query string, use func(context.Context, statement) error) error {
	kept, ok := s.statements.Load(query)
	if !ok {
		fresh, err := s.prepare(ctx, query)
		if err != nil {
			return err
		}
		if kept, ok = s.statements.LoadOrStore(query, fresh); ok {
			_ = fresh.Close() //nolint:sqlclosecheck // another goroutine prepared it first
		}
	}
	return use(ctx, readStatement{kept.(*sqlx.Stmt)}) //nolint:forcetypeassert // nothing else is stored
}

func (s *sqliteReads) run(ctx context.Context, query string, use func(context.Context, statement) error) error {
	if !s.long {
		// Watching a context costs a goroutine a query, which is more than these queries cost.
		ctx = context.WithoutCancel(ctx)
	}
	err := s.use(ctx, query, use)
	if cause, ok := errors.AsType[sqlite3.Error](err); ok && cause.Code != sqlite3.ErrError {
		return unavailable(err)
	}
	return err
}
