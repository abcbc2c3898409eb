package sqlite

import (
	"errors"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rush shows the writer that many writes at once.
func rush(t *testing.T, db *DB, writers int) {
	t.Helper()
	writes := make([]change, writers-1) // inOneBatch adds one
	for i := range writes {
		writes[i] = put("rush " + strconv.Itoa(i))
	}
	require.NoError(t, errors.Join(inOneBatch(t, db, writes...)...))
}

func timeOfWrite(t *testing.T, db *DB, name string) time.Duration {
	t.Helper()
	started := time.Now()
	assert.NoError(t, db.Write(t.Context(), put(name))) //nolint:testifylint // it runs on other goroutines too
	return time.Since(started)
}

func TestABatchWaitsForHalfOfACrowdAndNoLonger(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		rush(t, db, 40)
		commits := countCommits(db)
		var all sync.WaitGroup
		for i := range 20 {
			assert.Zero(t, commits.Load())
			all.Go(func() { assert.Zero(t, timeOfWrite(t, db, strconv.Itoa(i))) })
			synctest.Wait()
		}
		all.Wait()
		assert.EqualValues(t, 1, commits.Load())
	})
}

func TestACrowdThatHasLeftDelaysOneCommit(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		rush(t, db, 40)
		assert.Equal(t, linger, timeOfWrite(t, db, "first"))
		assert.Zero(t, timeOfWrite(t, db, "second"))
	})
}

func TestATrickleDoesNotKeepABatchOpen(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		rush(t, db, 40)
		var all sync.WaitGroup
		for i := range 20 {
			all.Go(func() { assert.LessOrEqual(t, timeOfWrite(t, db, strconv.Itoa(i)), linger) })
			time.Sleep(linger / 3)
		}
		all.Wait()
	})
}

func TestAFewWritersAreNeverWaitedFor(t *testing.T) {
	inBubble(t, func(t *testing.T, db *DB) {
		rush(t, db, minCrowd-1)
		assert.Zero(t, timeOfWrite(t, db, "alone"))
	})
}

func TestABatchEndsThoughWritesKeepComing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := make(chan *job, 2)
		queue <- new(job)
		queue <- new(job)
		g := gatherer{queue: queue}
		g.open()
		assert.NotNil(t, g.next(maxBatch-1))
		assert.Nil(t, g.next(maxBatch))
		time.Sleep(maxBatchTime + 1)
		assert.Nil(t, g.next(1))
	})
}

func TestACrowdCountsThoseWhoQueueAndIsSlowlyForgotten(t *testing.T) {
	queue := make(chan *job, 1)
	queue <- new(job)
	g := gatherer{queue: queue}
	g.committed(99)
	assert.InDelta(t, 100, g.crowd, 0)
	for range 1000 {
		g.committed(20)
	}
	assert.InDelta(t, 37, g.crowd, 1)
}
