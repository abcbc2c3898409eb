package sqlite

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
)

func walSize(t *testing.T, db *DB) int64 {
	t.Helper()
	info, err := os.Stat(db.writer.path + "-wal")
	require.NoError(t, err)
	return info.Size()
}

// recovered opens a copy of the files as a crash would leave them, so that SQLite has to read the WAL from its start.
func recovered(t *testing.T, db *DB) *DB {
	t.Helper()
	path := newPath(t)
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(db.writer.path + suffix)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path+suffix, content, 0o600))
	}
	return open(t, path)
}

func TestTheWALGrowsInStepsAndRecoversWhole(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		var names []string
		for i := range 5 {
			names = append(names, fmt.Sprint("row", i))
			bulk := exec(`INSERT INTO kv VALUES (?, ?, 0)`, names[i], make([]byte, walStep/2))
			require.NoError(t, db.Write(t.Context(), steps(bulk, put(names[i]))))
			synctest.Wait()
			assert.EqualValues(t, (i+1)/2*walStep+walStep, walSize(t, db))
			assert.Equal(t, names, stored(t, recovered(t, db)))
		}
	})
}

func TestPaddingNeverLandsOnWhatAnotherConnectionWrote(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		require.NoError(t, db.Write(t.Context(), steps()))
		synctest.Wait()
		command, err := Open(t.Context(), engine.Config{Source: db.writer.path})
		require.NoError(t, err)
		defer command.Close()
		require.NoError(t, command.Write(t.Context(), put("theirs")))
		synctest.Wait()

		db.writer.padWAL(1) // a size from before their write
		require.NoError(t, db.Write(t.Context(), put("ours")))
		synctest.Wait()
		assert.Equal(t, []string{"ours", "theirs"}, stored(t, recovered(t, db)))
	})
}

func TestTheWALIsCutBackUnderReadersThatNeverPause(t *testing.T) {
	t.Parallel()
	db := open(t, newPath(t))
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	// Each reader stays until the next one has begun.
	var read func(begun chan struct{})
	read = func(begun chan struct{}) {
		_ = db.Snapshot(ctx, func(r engine.Session) error {
			err, next := engine.Get(ctx, r, new(int), `SELECT count(*) FROM kv`), make(chan struct{})
			close(begun)
			time.Sleep(5 * time.Millisecond)
			readers.Go(func() { read(next) })
			select {
			case <-next:
			case <-ctx.Done():
			}
			return err
		})
	}
	readers.Go(func() { read(make(chan struct{})) })

	// Write until the WAL has grown to its limit, and shrunk again.
	var size, peak int64
	for i, deadline := 0, time.Now().Add(testPatience); size >= peak || peak < maxWAL-2<<20; i++ {
		require.True(t, time.Now().Before(deadline), "the WAL stays at %d bytes", size)
		record := make([]byte, 1<<20)
		if size > maxWAL { // from here on, only keep the writer awake
			record = record[:1]
			time.Sleep(100 * time.Millisecond)
		}
		require.NoError(t, db.Write(ctx, exec(`INSERT INTO kv VALUES (?, ?, 0)`, fmt.Sprint("row", i), record)))
		size, peak = walSize(t, db), max(peak, size)
	}
}
