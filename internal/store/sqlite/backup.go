package sqlite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
)

// Backup writes one moment of the database to a new, private file, and has SQLite test that file's pages and indexes.
func (e *DB) Backup(ctx context.Context, path string) error {
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return err
	}
	if _, err := e.pool.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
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
	if err := e.Backup(ctx, partial); err != nil {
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
	folder, err := os.Open(filepath.Dir(name))
	if err != nil {
		return "", err
	}
	return name, errors.Join(folder.Sync(), folder.Close())
}
