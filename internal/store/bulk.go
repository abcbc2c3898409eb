package store

import (
	"context"
	"time"

	"orderd/internal/pace"
)

// breather follows a bulk write on SQLite, which has no queue for its write lock: a server gets it only if it is free at a try.
const breather = 2 * time.Millisecond

// WriteBulk is Write for a command that fills tables with one write after another, while a server may be running.
func (db *DB) WriteBulk(ctx context.Context, fn func(*Tx) error) error {
	if !db.Shared() {
		defer pace.Sleep(ctx, breather)
		return db.Write(ctx, fn)
	}
	if err := db.Write(ctx, func(tx *Tx) error {
		// PostgreSQL keeps a plan that it made for an empty table, and would then read all of the table in every write.
		if err := tx.Exec(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`); err != nil {
			return err
		}
		return fn(tx)
	}); err != nil {
		return err
	}
	// Otherwise the first reader of the feed would have to wait while all the new events are numbered.
	return db.Sequence(ctx)
}
