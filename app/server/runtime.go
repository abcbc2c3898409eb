package server

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"orderd/internal/pace"
)

const (
	// headroom is how much garbage may pile up between collections. The live heap is usually 2 MB or so,
	// and by Go's own rule a busy server would collect it dozens of times a second.
	headroom = 32 << 20
	// minHeap is the size below which Go never collects, at GOGC=100.
	minHeap    = 4 << 20
	gcInterval = 250 * time.Millisecond
)

// spareProcessors makes up for threads that are inside SQLite, mostly waiting for the disk. Go takes a thread's processor
// away only after it has blocked for a while, and the writer must then queue to get one back.
const spareProcessors = 2

// addProcessors raises Go's number of processors, unless GOMAXPROCS sets it.
func addProcessors() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareProcessors)
	}
}

// paceGC gives a small heap its headroom, and leaves a large one to Go's rule, until ctx ends. GOGC turns it off.
func paceGC(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live, set := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
	pace.Every(ctx, gcInterval, func() {
		metrics.Read(live)
		// Steps of 100 keep it from changing often, as a change stops the world.
		if percent := 100 * max(1, headroom/max(live[0].Value.Uint64(), minHeap)); percent != set {
			set = percent
			debug.SetGCPercent(int(percent)) //nolint:gosec // at most 800
		}
	})
}
