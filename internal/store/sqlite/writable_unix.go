//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// checkWritable comes before SQLite sees the file. That opens a write-protected one without a word, so a server would
// seem ready yet refuse every write, and it leaves write-protected -wal and -shm files behind.
func checkWritable(path string) error {
	for _, name := range []string{path, path + "-wal", path + "-shm", filepath.Dir(path)} {
		if err := unix.Access(name, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("this user must be able to write to %s: %w", name, err)
		}
	}
	return nil
}

// giveToOwnerOf hands files that root has made to the user who owns the database, or else its folder, and so runs the server.
func giveToOwnerOf(database string, files ...string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	var owned unix.Stat_t
	err := unix.Stat(database, &owned)
	if errors.Is(err, fs.ErrNotExist) {
		err = unix.Stat(filepath.Dir(database), &owned)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		err = errors.Join(err, os.Lchown(file, int(owned.Uid), int(owned.Gid)))
	}
	return err
}
