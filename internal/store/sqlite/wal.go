package sqlite

import (
	"context"
	"io"
	"log/slog"
	"os"
	"time"
)

const (
	// maxWAL is the size at which the writer waits for readers, so that the WAL can start over.
	maxWAL = 64 << 20
	// readerWait bounds that wait.
	readerWait = 250 * time.Millisecond
	// walBackoff follows a checkpoint that readers defeated, as each try stalls all writes.
	walBackoff = 5 * time.Second
	// The WAL grows by walStep, in writes of walPiece.
	walStep  = 2 << 20
	walPiece = 64 << 10
)

var zeros [walPiece]byte

// tendWAL runs after each batch.
func (w *writer) tendWAL(ctx context.Context) {
	if w.lost.Load() != nil {
		return // the name may be another database's by now
	}
	if w.wal == nil { // not sooner, as a database that is only read may have no WAL
		// Unlike the database's file, this one is safe to open: SQLite holds no lock on it, and keeps it while a connection lasts.
		w.wal, _ = os.OpenFile(w.path+"-wal", os.O_WRONLY|os.O_APPEND, 0)
	}
	// It seeks to learn the size: after a stat, Linux would give the next fsync an inode to write.
	switch size, err := w.wal.Seek(0, io.SeekEnd); {
	case err != nil: // the next batch tries again
	case size > maxWAL:
		w.trimWAL(ctx)
	default:
		w.padWAL(size)
	}
}

// padWAL appends zeros for SQLite to overwrite. A commit then allocates no blocks, and the kernel keeps the file in large
// pieces of memory, which it flushes faster than the single pages that SQLite's own small writes get.
//
// Zeros are no valid frame, so recovery stops at them. The file is open to append only, so they cannot land on a frame,
// even one of another process.
func (w *writer) padWAL(size int64) {
	for size%walStep != 0 {
		n, err := w.wal.Write(zeros[size%walPiece:])
		if err != nil {
			return // a commit that lacks room says so itself
		}
		size += int64(n)
	}
}

// trimWAL bounds the WAL. Readers that overlap without a gap keep SQLite's own checkpoints from ever finishing.
func (w *writer) trimWAL(ctx context.Context) {
	if time.Now().Before(w.nextTrim) {
		return
	}
	w.waitForLocks(ctx, readerWait)
	defer w.waitForLocks(ctx, lockPoll)
	var busy, frames, copied int
	if err := w.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil || busy != 0 {
		w.nextTrim = time.Now().Add(walBackoff)
		slog.WarnContext(ctx, "the WAL is large and cannot be cut back yet", "long_reader", busy != 0, "error", err)
	}
}
