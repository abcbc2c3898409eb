package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// restoring ends the name of the new database while the old files are moved, which takes several steps. Open refuses to start
// beside such a file: it would find a database without its WAL, or none and make an empty one.
const restoring = ".restoring"

// Replace puts a new database at path, where there need not be one, and keeps servers off it meanwhile.
// prepare makes the new database at the name that it is given. The old files go to a new folder, aside, unless there are none.
func Replace(path string, prepare func(staged string) error) (aside string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return "", fmt.Errorf("the database's folder is not there: %w", err)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var g guard
	defer g.Close()
	if err := g.take(path, true); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".orderd-restore-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "staged.db")
	if err := prepare(staged); err != nil {
		return "", err
	}
	if err := errors.Join(giveToOwnerOf(path, staged, path+".lock"), syncWithFolder(staged)); err != nil {
		return "", err
	}
	if err := errors.Join(os.Rename(staged, path+restoring), syncPath(filepath.Dir(path))); err != nil {
		return "", err
	}
	if aside, err = moveAside(path); err != nil {
		return "", err
	}
	if err := os.Rename(path+restoring, path); err != nil {
		return "", fmt.Errorf("the old files are in %s, but the new one is not in place: %w", aside, err)
	}
	return aside, syncPath(filepath.Dir(path))
}

// moveAside keeps the files' names, so that SQLite can still open them together.
func moveAside(path string) (aside string, _ error) {
	folder := path + ".replaced-" + timestamp()
	for _, name := range []string{path + "-shm", path + "-wal", path + "-journal", path} {
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		aside = folder
		if err := errors.Join(os.MkdirAll(aside, 0o700), os.Rename(name, filepath.Join(aside, filepath.Base(name)))); err != nil {
			return "", fmt.Errorf("moving the old files to %s: %w", aside, err)
		}
	}
	if aside == "" {
		return "", nil
	}
	// After a power cut, the new database must not find the old WAL beside it.
	return aside, syncWithFolder(aside)
}
