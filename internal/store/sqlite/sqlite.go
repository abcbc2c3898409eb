// Package sqlite is store's engine for one file, which one server owns.
// One goroutine runs all writes and commits them in groups (writer.go). Reads have a few connections of their own.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// DB is an open SQLite file.
type DB struct {
	writer *writer
	schema string
	pool   *sqlx.DB
	reads  *reads
	guard  guard
}

// Open opens the file. It creates or upgrades the database, if opts allow that.
func Open(ctx context.Context, opts engine.Config) (_ *DB, err error) {
	path, err := realPath(opts)
	if err != nil {
		return nil, err
	}
	if !opts.ReadOnly {
		if err := checkWritable(path); err != nil {
			return nil, err
		}
	}
	e := &DB{schema: opts.Schema}
	defer func() {
		if err != nil {
			_ = e.guard.Close()
		}
	}()
	if opts.Exclusive {
		if err := e.guard.take(path, opts.ReadOnly); err != nil {
			return nil, err
		}
	}
	if e.pool, err = sqlx.Open("sqlite3", dsn(path, "mode=ro&_busy_timeout=5000")); err != nil {
		return nil, err
	}
	if err := e.openWriter(ctx, path, opts); err != nil {
		return nil, errors.Join(err, e.pool.Close())
	}
	e.reads = newReads(e.pool)
	return e, nil
}

// realPath returns the database's real path. It creates the file, if allowed, so that it is private from its first byte.
func realPath(opts engine.Config) (string, error) {
	if _, err := os.Lstat(opts.Source + restoring); err == nil {
		return "", fmt.Errorf("a restore of %s did not finish: run `orderd restore FILE` again", opts.Source)
	}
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

// dsn turns SQLite's mutexes off, as database/sql never shares a connection between goroutines.
func dsn(path, params string) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: params + "&_mutex=no"}).String()
}

// Write implements engine.Engine.
func (e *DB) Write(ctx context.Context, fn func(engine.Tx) error) error {
	return e.writer.write(ctx, fn)
}

// Snapshot implements engine.Engine.
func (e *DB) Snapshot(ctx context.Context, fn func(engine.Session) error) error {
	c, err := connect(ctx, e.pool)
	if err != nil {
		return err
	}
	defer c.close()
	if _, err := c.conn.ExecContext(ctx, "BEGIN"); err != nil {
		return err
	}
	defer c.conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK") //nolint:errcheck // it only read
	return fn(c)
}

// Sequence has nothing to do: with one writer, a row's id is its position.
func (e *DB) Sequence(context.Context) error { return nil }

// Shared implements engine.Engine.
func (e *DB) Shared() bool { return false }

// Now implements engine.Engine.
func (e *DB) Now() time.Time { return time.Now() }

// Close implements engine.Engine.
func (e *DB) Close() error {
	// The writer closes last, so that it can fold the WAL into the database.
	return errors.Join(e.reads.close(), e.pool.Close(), e.writer.stop(), e.guard.Close())
}
