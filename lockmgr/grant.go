package lockmgr

import (
	"context"
	"errors"
	"time"

	"orderd/kv"
)

// A store cannot tell one process that another has released, so the first in line asks again: soon at first, because
// most locks last one commit, and then less often.
const (
	firstPoll = 500 * time.Microsecond
	lastPoll  = 8 * time.Millisecond
)

type rule uint8

const (
	acquire rule = iota
	refresh
	release
)

// grant is the caller whose turn it is, as the store sees it. A manager reuses its grants.
type grant struct {
	manager   *Manager
	name, key string
	ttl       time.Duration
	local     bool
	// lapse passes the turn on when the TTL ends. Whoever stops it in time still has the turn.
	lapse *time.Timer

	// The update in progress.
	change kv.Change
	rule   rule
	record Record
	passed bool
}

func (g *grant) leave() { g.manager.queue.Leave(g.name) }

func (g *grant) end() {
	g.leave()
	g.manager.grants.Put(g)
}

func (g *grant) take(ctx context.Context, wait time.Duration) error {
	if g.manager.store == nil {
		return nil
	}
	g.key = "lock:" + g.name
	// An update that the caller cut short could leave a lock that nobody releases. The store bounds its own calls.
	whole := context.WithoutCancel(ctx)
	err := g.update(whole, acquire)
	if err == nil {
		return nil
	}
	deadline := time.Now().Add(wait)
	for pause := firstPoll; errors.Is(err, ErrLocked) && time.Now().Before(deadline); pause = min(2*pause, lastPoll) {
		select {
		case <-time.After(min(pause, time.Until(deadline))):
			err = g.update(whole, acquire)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func (g *grant) update(ctx context.Context, r rule) error {
	if g.local || g.manager.store == nil {
		return nil
	}
	g.rule = r
	switch err := g.manager.store.Update(ctx, g.key, g.change); {
	case err != nil || g.passed:
		return err
	case r == acquire:
		return ErrLocked
	default:
		return ErrLost
	}
}

func (g *grant) decide(old []byte, now time.Time) (kv.Record, bool) {
	r, owner := &g.record, g.manager.owner
	if r.Decode(old) != nil {
		*r = Record{} // A store may lose a record at any time, and a damaged one is no worse.
	}
	r.Expire(now)
	switch g.rule {
	case acquire:
		r.Release(owner) // This caller has the turn, so any hold of its manager's is a leftover.
		g.passed = r.Acquire(Holder{Owner: owner, Granted: now, Expires: now.Add(g.ttl)})
	case refresh:
		_, g.passed = r.Refresh(owner, now.Add(g.ttl))
	case release:
		_, g.passed = r.Release(owner)
	}
	return kv.Record{Value: r.Encode(), Expires: r.Ends(), Pinned: true}, g.passed
}
