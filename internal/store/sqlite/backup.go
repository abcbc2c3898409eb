package sqlite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
)

// RestoreMark names the counter that tells a backup from a database that was served.
const RestoreMark = "restored_from"

const markAsBackup = `INSERT INTO counters (name, value) VALUES ('` + RestoreMark + `', ?) ON CONFLICT DO NOTHING`

// Backup writes one moment of the database to a new, private file, has SQLite test that file's pages and indexes, and marks it.
func (e *DB) Backup(ctx context.Context, path string) error {
	began := time.Now().UnixMicro()
	if err := copyInto(ctx, e.pool, path); err != nil {
		return err
	}
	backup, err := sqlx.Open("sqlite3", dsn(path, "mode=rw"))
	if err != nil {
		return err
	}
	_, err = backup.ExecContext(ctx, markAsBackup, began)
	return errors.Join(err, backup.Close())
}

// copyInto writes and tests the copy. It does not sync it.
func copyInto(ctx context.Context, source sqlx.ExecerContext, path string) error {
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return err
	}
	if _, err := source.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
		return err
	}
	backup, err := sqlx.Open("sqlite3", dsn(path, "mode=ro"))
	if err != nil {
		return err
	}
	defer backup.Close()
	var verdict string
	if err := backup.GetContext(ctx, &verdict, `PRAGMA integrity_check(1)`); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("the file is damaged: %s", verdict)
}

// backupBeside leaves a backup next to the database, and returns its name. The name has a hash of the content in it.
// So an upgrade that is tried again and again leaves one backup, and a backup of other data is never replaced.
func (e *DB) backupBeside(ctx context.Context, format int) (string, error) {
	partial := e.writer.path + ".partial"
	discard := func() { _, _ = os.Remove(partial), os.Remove(partial+"-journal") }
	discard() // an earlier try may have been killed
	defer discard()
	if err := copyInto(ctx, e.pool, partial); err != nil {
		return "", err
	}
	file, err := os.OpenFile(partial, os.O_RDWR, 0)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s.format%d-%x.bak", e.writer.path, format, hash.Sum(nil)[:4])
	if err := os.Rename(partial, name); err != nil {
		return "", err
	}
	return name, syncPath(filepath.Dir(name))
}

func syncWithFolder(path string) error {
	return errors.Join(syncPath(path), syncPath(filepath.Dir(path)))
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
