package sqlite

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
)

// writerPragmas are set and then read back: SQLite ignores a pragma that it does not know or cannot honour.
var writerPragmas = [][2]string{
	{"busy_timeout", "250"}, // until the writer runs, which sets its own
	{"journal_mode", "wal"},
	{"synchronous", "2"}, // FULL: every commit is fsynced
	{"fullfsync", "1"},   // on macOS a plain fsync leaves the data in the drive's cache
	{"foreign_keys", "1"},
	{"temp_store", "2"},                // savepoints keep their undo pages in memory
	{"cache_size", "-8192"},            // KiB
	{"wal_autocheckpoint", "4096"},     // pages; hot pages repeat in the WAL, so rarer checkpoints copy less
	{"journal_size_limit", "33554432"}, // a WAL that readers made grow is cut back to this when it starts over
}

const (
	// A server gives up early when another process holds the write lock, as requests queue behind it.
	serverPatience = 5 * time.Second
	// A command has to slip in between a busy server's commits.
	commandPatience = time.Minute
)

func (e *DB) openWriter(ctx context.Context, path string, opts engine.Config) error {
	pool, err := sqlx.Open("sqlite3", dsn(path, "mode=rw"))
	if err != nil {
		return err
	}
	w := &writer{path: path, pool: pool, patience: commandPatience, queue: make(chan *job, maxQueued), stopped: make(chan struct{})}
	e.writer = w
	w.gather.queue = w.queue
	if opts.Exclusive {
		w.patience = serverPatience
	}
	if w.connection, err = connect(ctx, pool); err != nil {
		return errors.Join(w.explain(err), pool.Close())
	}
	format, err := w.setUp(ctx, opts)
	if err == nil && format < migrations.Format && opts.Create {
		err = e.upgrade(ctx, format, opts)
	}
	if err == nil && !opts.ReadOnly {
		err = w.watchFiles(ctx, opts.Exclusive)
	}
	if err != nil {
		return errors.Join(err, w.close(), pool.Close())
	}
	go w.loop(context.WithoutCancel(ctx))
	return nil
}

// setUp configures the connection, creates the tables if there are none, and returns the database's format.
func (w *writer) setUp(ctx context.Context, opts engine.Config) (format int, _ error) {
	// Look before touching: a file that is refused must not even be switched to WAL.
	var tables struct {
		Total int `db:"total"`
		Ours  int `db:"ours"`
	}
	const count = `SELECT count(*) AS total, count(*) FILTER (WHERE name = 'schema_format') AS ours FROM sqlite_schema`
	if err := w.conn.GetContext(ctx, &tables, count); err != nil {
		return 0, w.explain(err)
	}
	format = migrations.Format
	if tables.Ours > 0 {
		if err := w.conn.GetContext(ctx, &format, `SELECT version FROM schema_format`); err != nil {
			return 0, w.explain(err)
		}
	} else if tables.Total > 0 || !opts.Create {
		return 0, fmt.Errorf("%s is not an orderd database", w.path)
	}
	if err := opts.CheckFormat(w.path, format); err != nil {
		return 0, err
	}
	if tables.Ours > 0 && !opts.ReadOnly {
		if err := w.markIfBackup(ctx); err != nil {
			return 0, w.explain(err)
		}
	}
	if err := w.setPragmas(ctx, opts.ReadOnly); err != nil {
		return 0, err
	}
	if tables.Ours == 0 {
		if _, err := w.conn.ExecContext(ctx, "BEGIN IMMEDIATE;"+opts.Schema+";COMMIT"); err != nil {
			return 0, fmt.Errorf("creating %s: %w", w.path, err)
		}
	}
	w.raw.RegisterCommitHook(w.vetoStrayCommit)
	return format, nil
}

// markIfBackup knows a backup that lacks the mark, as those of format 1 do, by its journal: every server leaves its file
// in WAL mode, and no backup is in it. The mark must be on disk before the switch to WAL wipes out that sign.
func (w *writer) markIfBackup(ctx context.Context) error {
	var mode string
	if err := w.conn.GetContext(ctx, &mode, `PRAGMA journal_mode`); err != nil || mode == "wal" {
		return err
	}
	_, err := w.conn.ExecContext(ctx, `PRAGMA busy_timeout = 250; PRAGMA synchronous = EXTRA; `+markAsBackup, 0)
	return err
}

func (w *writer) watchFiles(ctx context.Context, exclusive bool) error {
	// A file that was just switched to WAL gets its -wal and -shm with the next read.
	if err := w.conn.GetContext(ctx, new(int), `SELECT version FROM schema_format`); err != nil {
		return w.explain(err)
	}
	return w.files.watch(w.path, exclusive)
}

func (w *writer) setPragmas(ctx context.Context, readOnly bool) error {
	for _, pragma := range writerPragmas {
		if readOnly && pragma[0] == "journal_mode" {
			continue
		}
		var got string
		if _, err := w.conn.ExecContext(ctx, "PRAGMA "+pragma[0]+" = "+pragma[1]); err != nil {
			return w.explain(err)
		}
		if err := w.conn.GetContext(ctx, &got, "PRAGMA "+pragma[0]); err != nil || got != pragma[1] {
			return errors.Join(fmt.Errorf("%s: PRAGMA %s is %q, not %s", w.path, pragma[0], got, pragma[1]), err)
		}
	}
	return nil
}

// explain names the file that could not be set up, and what its owner can do.
func (w *writer) explain(err error) error {
	switch codeOf(err) {
	case sqlite3.ErrBusy:
		return fmt.Errorf("%s: %w: try again when the program that has it open, such as `orderd verify`, has ended", w.path, err)
	case sqlite3.ErrReadonly:
		return fmt.Errorf("%s: %w: this user must be able to write to it, to its folder, and to its -wal and -shm files", w.path, err)
	}
	return fmt.Errorf("%s: %w", w.path, err)
}
