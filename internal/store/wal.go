package store

import (
	"context"
	"log/slog"
	"os"
	"time"
)

const (
	// maxWAL is the size at which the writer waits for readers, so that the WAL can start over.
	maxWAL = 64 << 20
	// The WAL is measured this often; after a checkpoint that readers defeated, less often, as each try stalls all writes.
	walInterval = 100 * time.Millisecond
	walBackoff  = 5 * time.Second
)

// trimWAL bounds the WAL. Readers that overlap without a gap keep SQLite's own checkpoints from ever finishing.
func (w *writer) trimWAL(ctx context.Context) {
	if time.Now().Before(w.nextWALSize) {
		return
	}
	w.nextWALSize = time.Now().Add(walInterval)
	if info, err := os.Stat(w.path + "-wal"); err != nil || info.Size() <= maxWAL {
		return
	}
	var busy, frames, copied int
	if err := w.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil || busy != 0 {
		w.nextWALSize = time.Now().Add(walBackoff)
		slog.WarnContext(ctx, "the WAL is large and cannot be cut back yet", "long_reader", busy != 0, "error", err)
	}
}
