package server

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is how much garbage may pile up between collections. The live heap is usually 2 MB or so,
	// and by Go's own rule a busy server would collect it dozens of times a second.
	headroom = 32 << 20
	// minHeap is the size below which Go never collects, at GOGC=100.
	minHeap = 4 << 20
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
	// Go takes the percentage of the live heap and the stacks together.
	inUse, set := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}, uint64(0)
	collected := make(chan struct{}, 1)
	for {
		metrics.Read(inUse)
		// Steps of 100 keep it from changing often, as a change stops the world.
		if percent := 100 * max(1, headroom/max(inUse[0].Value.Uint64()+inUse[1].Value.Uint64(), minHeap)); percent != set {
			set = percent
			debug.SetGCPercent(int(percent)) //nolint:gosec // at most 800
		}
		// It looks again after each collection. A timer would let a heap that grew meanwhile grow ninefold more.
		runtime.AddCleanup(new([64]byte), func(done chan struct{}) { done <- struct{}{} }, collected)
		select {
		case <-collected:
		case <-ctx.Done():
			return
		}
	}
}
