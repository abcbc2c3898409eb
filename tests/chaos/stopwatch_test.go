package chaos

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// stopwatch adds up the time for which it has run. The zero value is stopped.
type stopwatch struct {
	mu    sync.Mutex
	total time.Duration
	since time.Time // zero while it is stopped
}

func (w *stopwatch) start() { w.set(time.Now()) }
func (w *stopwatch) stop()  { w.set(time.Time{}) }

func (w *stopwatch) set(since time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.total, w.since = w.elapsed(), since
}

func (w *stopwatch) read() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.elapsed()
}

func (w *stopwatch) elapsed() time.Duration {
	if w.since.IsZero() {
		return w.total
	}
	return w.total + time.Since(w.since)
}

// If it never ran, no write could be found to have stalled.
func TestAStopwatchCountsOnlyWhileItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w stopwatch
		for _, press := range []func(){w.start, w.stop, w.start, w.start} {
			press()
			time.Sleep(time.Second)
		}
		assert.Equal(t, 3*time.Second, w.read())
	})
}
