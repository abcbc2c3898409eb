// Package pace is how background work waits: for a time, at intervals, or for a signal.
package pace

import (
	"context"
	"sync/atomic"
	"time"
)

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Every calls fn now, and again that long after each call, until ctx ends.
func Every(ctx context.Context, interval time.Duration, fn func()) {
	for ; ctx.Err() == nil; Sleep(ctx, interval) {
		fn()
	}
}

// Signal wakes all who wait for it. While nobody does, waking costs one atomic swap. Its zero value is ready.
type Signal struct{ waiting atomic.Pointer[chan struct{}] }

// Next returns a channel that the next Wake closes. Call it before looking at what may change, then wait on it.
func (s *Signal) Next() <-chan struct{} {
	for ; ; s.waiting.CompareAndSwap(nil, new(make(chan struct{}))) {
		if waiting := s.waiting.Load(); waiting != nil {
			return *waiting
		}
	}
}

// Wake ends the waits that have begun.
func (s *Signal) Wake() {
	if waiting := s.waiting.Swap(nil); waiting != nil {
		close(*waiting)
	}
}
