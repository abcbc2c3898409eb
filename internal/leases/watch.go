package leases

import (
	"context"
	"hash/maphash"
	"sync/atomic"
	"time"

	"orderd/lockmgr"
	"orderd/problem"
)

// pollInterval is how soon a waiter sees a lapse, or a release on another node. Each look is one indexed read.
const pollInterval = 20 * time.Millisecond

// watch returns nil once the lease's record is ready, or lockmgr.ErrLocked at the deadline.
// It only reads, so waiting costs the database's writer nothing.
func (s *Service) watch(ctx context.Context, name string, deadline time.Time, ready func(*lockmgr.Record, time.Time) bool) error {
	for {
		changed := s.changes.next(name)
		stored, err := read(s.db.Read(ctx), name)
		if err != nil {
			return err
		}
		now := s.db.Now().Time()
		record, _, err := live(stored, now)
		if err != nil || ready(&record, now) {
			return err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return lockmgr.ErrLocked
		}
		select {
		case <-changed:
		case <-time.After(min(left, pollInterval)):
		case <-ctx.Done():
			return ctx.Err()
		case <-s.stopped:
			return problem.Unavailable.New("The server is stopping.")
		}
	}
}

// signals wakes this node's watchers when it releases a lease. Names share a fixed set of channels,
// so there is nothing to clean up, and a watcher woken for another name merely looks once more.
type signals [256]atomic.Pointer[chan struct{}]

var seed = maphash.MakeSeed()

func (s *signals) slot(name string) *atomic.Pointer[chan struct{}] {
	return &s[maphash.String(seed, name)%uint64(len(s))]
}

// next returns a channel that the next call of wake closes.
func (s *signals) next(name string) <-chan struct{} {
	for slot := s.slot(name); ; slot.CompareAndSwap(nil, new(make(chan struct{}))) {
		if waiting := slot.Load(); waiting != nil {
			return *waiting
		}
	}
}

func (s *signals) wake(name string) {
	if waiting := s.slot(name).Swap(nil); waiting != nil {
		close(*waiting)
	}
}
