package sqlite

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// identity tells one file from another that has taken its name. No other file gets the number of one that is still open.
type identity struct {
	major, minor uint32
	inode        uint64
}

// identify asks for no timestamp. After a stat, Linux gives the file's next fsync an inode to write (BenchmarkFileCheck).
func identify(path string) (identity, error) {
	var file unix.Statx_t
	if err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO, &file); err != nil {
		return identity{}, &fs.PathError{Op: "statx", Path: path, Err: err}
	}
	return identity{file.Dev_major, file.Dev_minor, file.Ino}, nil
}

func (i identity) is(other identity) bool { return i == other }

// tryLock locks the file's first byte, which SQLite never does. The lock belongs to the handle, so SQLite cannot drop it.
func tryLock(file *os.File, shared bool) (ours bool, _ error) {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Len: 1}
	if shared {
		lock.Type = unix.F_RDLCK
	}
	err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &lock)
	if errors.Is(err, unix.EAGAIN) {
		return false, nil
	}
	return err == nil, err
}

// locksDatabase says that tryLock works here.
const locksDatabase = true
