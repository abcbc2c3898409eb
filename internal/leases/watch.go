package leases

import (
	"context"
	"hash/maphash"
	"time"

	"orderd/internal/pace"
	"orderd/lockmgr"
	"orderd/problem"
)

// pollInterval is how soon a waiter sees a lapse, or a release on another node. Each look is one indexed read.
const pollInterval = 20 * time.Millisecond

// watch returns nil once the lease's record is ready, or lockmgr.ErrLocked at the deadline.
// It only reads, so waiting costs the database's writer nothing.
func (s *Service) watch(ctx context.Context, name string, deadline time.Time, ready func(*lockmgr.Record, time.Time) bool) error {
	for {
		changed := s.changes.of(name).Next()
		stored, err := Read(s.db.Read(ctx), name)
		if err != nil {
			return err
		}
		now := s.db.Now().Time()
		record, _, err := Live(stored, now)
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
type signals [256]pace.Signal

var seed = maphash.MakeSeed()

func (s *signals) of(name string) *pace.Signal { return &s[maphash.String(seed, name)%uint64(len(s))] }
