//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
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
