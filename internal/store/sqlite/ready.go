package sqlite

import (
	"context"
	"errors"
	"time"

	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
)

const (
	// stuckAfter is far longer than a batch takes on a disk that works.
	stuckAfter = 10 * time.Second
	// trialSize is more than a usual batch writes, so a disk with room for only a few pages still counts as full.
	trialSize = 256 << 10
)

// Ready returns nil if writes can succeed. It takes no connection and waits in no queue, so load does not show in it.
// Only after a batch has failed does it try a write, as a load balancer sends no other to a node that is not ready.
func (e *DB) Ready(ctx context.Context) error {
	w := e.writer
	if err := w.checkFiles(); err != nil {
		return err
	}
	if started := w.busySince.Load(); started != nil && time.Since(*started) > stuckAfter {
		return errors.New("a commit is stuck")
	}
	if !w.failing.Swap(false) {
		return nil
	}
	// In one transaction the row's pages would never be written. Its time has passed, so kv's sweep finds one that is left.
	err := w.write(ctx, func(tx engine.Tx) error {
		return tx.Exec(context.WithoutCancel(ctx), `REPLACE INTO kv (name, record, expires_at) VALUES ('trial', randomblob(?), 0)`, trialSize)
	})
	if err == nil {
		err = w.write(ctx, func(tx engine.Tx) error {
			return tx.Exec(context.WithoutCancel(ctx), `DELETE FROM kv WHERE name = 'trial'`)
		})
	}
	if err != nil {
		w.failing.Store(true)
	}
	return err
}

// noteFailure leaves out a mistake in a query, which says nothing about other writes.
func (w *writer) noteFailure() {
	if w.broken != nil && codeOf(w.broken) != sqlite3.ErrError {
		w.failing.Store(true)
	}
}
