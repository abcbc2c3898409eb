package store

import (
	"context"
	"log/slog"
	"time"

	"orderd/internal/pace"
)

const (
	sweepInterval = time.Minute
	// sweepBatch keeps each delete to about a millisecond of the writer's time.
	sweepBatch = 500
)

// Sweep deletes rows once they are older than age, now and every minute until ctx ends.
// query is a DELETE with two parameters: the time before which rows are too old, and how many to delete at most.
func (db *DB) Sweep(ctx context.Context, query string, age time.Duration) {
	pace.Every(ctx, sweepInterval, func() {
		for deleted := make([]int, sweepBatch); len(deleted) == sweepBatch && ctx.Err() == nil; {
			if err := db.Write(ctx, func(tx *Tx) error {
				return tx.Select(&deleted, query+" RETURNING 1", tx.Now().Add(-age), sweepBatch)
			}); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "old rows could not be deleted", "error", err)
				return
			}
		}
	})
}
