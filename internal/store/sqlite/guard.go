package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// guard keeps other servers off a database. Its zero value holds nothing.
//
// Close it after SQLite's connections: closing any handle on the database's file drops the locks that SQLite has on it.
type guard struct {
	// beside is a lock on a file of its own, which works even while there is no database.
	beside *flock.Flock
	// file holds a second lock, because someone may take the first for litter, and delete it.
	file *os.File
}

func (g *guard) take(path string, readOnly bool) error {
	g.beside = flock.New(path + ".lock")
	ours, err := g.beside.TryLock()
	if ours {
		ours, err = g.lockFile(path, readOnly)
	}
	if err == nil && !ours {
		err = fmt.Errorf("%s is in use by another orderd: stop that one first; several nodes need PostgreSQL", path)
	}
	return err
}

func (g *guard) lockFile(path string, readOnly bool) (ours bool, err error) {
	mode := os.O_RDWR
	if readOnly {
		mode = os.O_RDONLY
	}
	g.file, err = os.OpenFile(path, mode, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	return tryLock(g.file, readOnly)
}

// Close gives up whatever take got.
func (g *guard) Close() error {
	_ = g.file.Close() // it may never have been opened
	if g.beside == nil {
		return nil
	}
	return g.beside.Close()
}
