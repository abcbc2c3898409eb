package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"orderd/internal/store"
)

// Backup writes one moment of db to a new file, which needs nothing beside it to be served.
// The file gets its name only once it is whole, checked and on disk.
func Backup(ctx context.Context, db *store.DB, path string, out, progress io.Writer) error {
	// A leftover WAL of that name would be replayed into the backup when it is opened.
	for _, name := range []string{path, path + "-wal"} {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s exists, and a backup never overwrites: choose another name", name)
		}
	}
	folder := filepath.Dir(path)
	scratch, err := os.MkdirTemp(folder, ".orderd-backup-")
	if err != nil {
		return fmt.Errorf("cannot write into %s: %w", folder, errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	partial, err := filepath.Abs(filepath.Join(scratch, "partial.db"))
	if err != nil {
		return err
	}
	// A faithful copy of data that does not add up is still worth having, so it is kept, and the command fails.
	verdict, err := checkedCopy(ctx, db, partial, out, progress)
	if err != nil {
		return err
	}
	if err := syncPath(partial); err != nil {
		return err
	}
	if err := errors.Join(claim(partial, path), syncPath(folder)); err != nil {
		return err
	}
	if verdict != nil {
		return fmt.Errorf("%s was written, but %w", path, verdict)
	}
	return nil
}

// checkedCopy copies db to a new file. verdict is what Verify says of the copy.
func checkedCopy(ctx context.Context, db *store.DB, path string, out, progress io.Writer) (verdict, err error) {
	if err := db.Backup(ctx, path); err != nil {
		return nil, err
	}
	backup, err := store.Open(ctx, store.Options{Source: path, ReadOnly: true, AnyFormat: true})
	if err != nil {
		return nil, err
	}
	outdated, verdict := backup.Outdated(ctx)
	if outdated {
		fmt.Fprintln(progress, "The database has an older format, so the copy's pages and indexes were checked, but not its sums.")
	} else if verdict == nil {
		verdict = Verify(ctx, backup, out, progress)
	}
	return verdict, errors.Join(backup.Close(), ctx.Err())
}

// claim renames from to a name that must still be free. A hard link would do that in one step, but backup disks often have none.
func claim(from, to string) error {
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Rename(from, to))
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
