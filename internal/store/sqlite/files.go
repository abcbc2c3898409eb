package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"
)

const (
	// watchInterval is how soon an idle server notices a lost file, and saves what only its open handles still reach.
	watchInterval = time.Second
	// The byte at modeOffset of a database's header is walMode in WAL mode. No backup is in that mode.
	modeOffset, walMode = 18, 2
)

var (
	errGone        = errors.New("was deleted, moved or replaced")
	errOverwritten = errors.New("was overwritten")
)

// files notices when the database's names stop leading to the files that SQLite has open. SQLite itself would go on
// committing to files that the next start will not find. Its zero value watches nothing.
type files struct {
	known []knownFile // the database comes first
	// header is closed after SQLite's connections, for the same reason as a guard.
	header *os.File
	// firstMode is any byte at all if a power cut tore the header. The WAL then has the page, and the next checkpoint mends it.
	firstMode byte
}

type knownFile struct {
	path string
	identity
}

// watch remembers the files that are at path now.
func (f *files) watch(path string, exclusive bool) (err error) {
	names := []string{path, path + "-wal", path + "-shm"}
	if exclusive && !locksDatabase {
		names = append(names, path+".lock")
	}
	for _, name := range names {
		found, err := identify(name)
		if err != nil {
			return err
		}
		f.known = append(f.known, knownFile{name, found})
	}
	if f.header, err = os.Open(path); err != nil {
		return err
	}
	f.firstMode, err = f.mode()
	return err
}

// mode is 0 for a file that was emptied.
func (f *files) mode() (byte, error) {
	var mode [1]byte
	if _, err := f.header.ReadAt(mode[:], modeOffset); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	return mode[0], nil
}

// check is safe for concurrent use.
func (f *files) check() error {
	for _, file := range f.known {
		if err := file.check(); err != nil {
			return err
		}
	}
	if f.header == nil {
		return nil
	}
	// `cp backup.db orderd.db` keeps the inode.
	if mode, err := f.mode(); err != nil || mode == walMode || mode == f.firstMode {
		return err
	}
	return fmt.Errorf("%s %w", f.header.Name(), errOverwritten)
}

func (file knownFile) check() error {
	found, err := identify(file.path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && !found.is(file.identity)) {
		return fmt.Errorf("%s %w", file.path, errGone)
	}
	return err
}

// checkFiles fails from the moment that a file is lost until the server is restarted.
func (w *writer) checkFiles() error {
	if lost := w.lost.Load(); lost != nil {
		return *lost
	}
	err := w.files.check()
	if errors.Is(err, errGone) || errors.Is(err, errOverwritten) {
		w.lost.Store(&err)
	}
	return err
}

// rescueIfLost saves the acknowledged writes once a file is lost, and tells the operator how to go on.
func (w *writer) rescueIfLost(ctx context.Context) {
	lost := w.lost.Load()
	if lost == nil || w.rescued {
		return
	}
	w.rescued = true
	log := slog.With("error", *lost)
	if errors.Is(*lost, errOverwritten) {
		log.ErrorContext(ctx, "writes are refused, and the database is damaged: stop orderd, and run `orderd restore` on your newest backup")
		return
	}
	// This moves a lost WAL's writes into the database. And a WAL that stays is left empty, and cannot harm a file put beside it.
	var busy, frames, copied int
	err := w.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied)
	if err == nil && busy == 0 && w.files.known[0].check() == nil {
		log.ErrorContext(ctx, "writes are refused, and every acknowledged write is safe in the database's file: restart orderd")
		return
	}
	log.ErrorContext(ctx, "writes are refused: do not stop orderd before it has saved a copy of the database, and logged what to do")
	saved := w.path + ".rescued-" + timestamp()
	if err := w.saveCopy(ctx, saved); err != nil {
		log.ErrorContext(ctx, "no copy could be saved: before you stop orderd, move the files back, or copy them out of /proc/PID/fd",
			"pid", os.Getpid(), "cause", err)
		return
	}
	log.ErrorContext(ctx, "every acknowledged write is in the copy: stop orderd, run `orderd restore` on it, and start again", "copy", saved)
}

// saveCopy uses the writer's connection, because a new one would open the wrong files.
func (w *writer) saveCopy(ctx context.Context, path string) error {
	w.committing = true // VACUUM commits
	defer func() { w.committing = false }()
	if err := copyInto(ctx, w.conn, path); err != nil {
		_ = os.Remove(path) // half a copy must not pass for one
		return err
	}
	return syncWithFolder(path)
}

func timestamp() string { return time.Now().UTC().Format("20060102T150405.000Z") }
