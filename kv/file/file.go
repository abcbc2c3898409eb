// Package file keeps kv records in a folder, for the processes of one machine.
//
// A record is a file whose modification time is its expiry. Records outlive a process, but are not synced, so a power
// cut may lose the latest.
package file

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"orderd/kv"
)

const (
	// A busy disk stalls for longer than a network does.
	timeout = 3 * time.Second
	// A folder's lock is held for a few system calls.
	lockPoll = time.Millisecond
	// Expired records cost only disk space, and a sweep reads a whole folder.
	sweepInterval = time.Minute
)

type backend struct {
	root  string
	swept sync.Map // folder to time.Time
}

// Open returns a store in the folder root, which it creates if need be.
func Open(root string) (kv.Store, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	return kv.NewShared(&backend{root: root}, timeout), nil
}

func (b *backend) Try(ctx context.Context, key string, change kv.Change) error {
	// Records share 256 locks that are never removed: removing a lock's file would let two processes hold it.
	name := kv.Digest(key)
	folder := filepath.Join(b.root, "orderd-"+name[:2])
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()

	path := filepath.Join(folder, name)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	now := time.Now()
	next, write := change(old, now)
	if !write {
		return nil
	}
	b.sweep(folder, now)
	if len(next.Value) == 0 {
		return os.RemoveAll(path)
	}
	return replace(path, next)
}

func (*backend) Close() error { return nil }

// replace renames a whole file into place, so that a process that dies leaves the old record or the new.
func replace(path string, r kv.Record) error {
	draft := path + ".draft"
	if err := os.WriteFile(draft, r.Value, 0o600); err != nil {
		return err
	}
	if err := os.Chtimes(draft, time.Time{}, r.Expires); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// sweep removes a locked folder's expired records. What it fails to remove is left for the next one.
func (b *backend) sweep(folder string, now time.Time) {
	last, _ := b.swept.Load(folder)
	if at, ok := last.(time.Time); ok && now.Sub(at) < sweepInterval {
		return
	}
	b.swept.Store(folder, now)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(now) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
