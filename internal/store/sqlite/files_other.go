//go:build !linux

package sqlite

import (
	"io/fs"
	"os"
)

type identity struct{ info fs.FileInfo }

func identify(path string) (identity, error) {
	info, err := os.Stat(path)
	return identity{info}, err
}

func (i identity) is(other identity) bool { return os.SameFile(i.info, other.info) }

// tryLock has no lock here that gets on with SQLite's own. So a server stops writing if it loses its .lock file.
func tryLock(*os.File, bool) (bool, error) { return true, nil }

const locksDatabase = false
