package lockmgr

import (
	"context"
	"crypto/rand"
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

// Manager grants exclusive locks that live in a kv store. They carry no fence, because a store may be emptied.
//
// Its callers queue in the process, and only the one whose turn it is speaks to the store. So the store needs to know
// no more than which manager holds a lock, and a record that a failed release left behind never blocks its own manager.
type Manager struct {
	// FailOpen makes Acquire succeed while the store is unavailable, with a lock that excludes only this manager's other
	// callers. It is for work that something else also serialises. Set it before the first Acquire.
	FailOpen bool

	store kv.Store
	owner Owner
	queue Queue
}

// NewManager returns a manager whose locks exclude those of every other manager on the same store.
func NewManager(store kv.Store) *Manager {
	m := &Manager{store: store}
	rand.Read(m.owner[:])
	return m
}

// Held is a lock from a [Manager]. It is for one goroutine at a time.
type Held struct {
	manager   *Manager
	name, key string
	local     bool
	// lapse passes the turn on when the TTL ends. Whoever stops it in time still has the turn.
	lapse *time.Timer

	// The state of the update in progress is here and not in closures, because every order write pays for allocations.
	rule    rule
	ttl     time.Duration
	passed  bool
	record  Record
	holders [1]Holder
}

type rule uint8

const (
	acquire rule = iota
	refresh
	release
)

// Acquire waits at most wait for the lock, which then lasts for ttl.
// Its error is [ErrLocked], ctx's, or wraps [kv.ErrUnavailable].
func (m *Manager) Acquire(ctx context.Context, name string, ttl, wait time.Duration) (*Held, error) {
	deadline := time.Now().Add(wait)
	if err := m.queue.Enter(ctx, name, wait); err != nil {
		return nil, err
	}
	h := &Held{manager: m, key: "lock:" + name, name: name, ttl: ttl}
	h.record.Holders = h.holders[:0]
	err := h.take(ctx, deadline)
	h.local = m.FailOpen && errors.Is(err, kv.ErrUnavailable)
	if err != nil && !h.local {
		m.queue.Leave(name)
		return nil, err
	}
	h.lapse = time.AfterFunc(ttl, h.leave)
	return h, nil
}

// Local reports whether the lock was granted without the store; see [Manager.FailOpen].
func (h *Held) Local() bool { return h.local }

// Refresh makes the lock last for ttl from now, or returns [ErrLost]. After another error, try again.
func (h *Held) Refresh(ctx context.Context, ttl time.Duration) error {
	if !h.lapse.Stop() {
		return ErrLost
	}
	before := h.ttl
	h.ttl = ttl
	err := h.update(ctx, refresh)
	if errors.Is(err, ErrLost) {
		h.leave()
		return err
	}
	// After a failure the store may hold either deadline, and the turn must outlast both.
	if err != nil {
		h.ttl = max(ttl, before)
	}
	h.lapse.Reset(h.ttl)
	return err
}

// Release frees the lock, or returns [ErrLost]. If the store fails, other processes wait for the TTL to end.
func (h *Held) Release(ctx context.Context) error {
	if !h.lapse.Stop() {
		return ErrLost
	}
	defer h.leave()
	return h.update(ctx, release)
}

func (h *Held) leave() { h.manager.queue.Leave(h.name) }

func (h *Held) take(ctx context.Context, deadline time.Time) error {
	// An update that the caller cut short could leave a lock that nobody releases. The store bounds its own calls.
	whole := context.WithoutCancel(ctx)
	for pause := firstPoll; ; pause = min(2*pause, lastPoll) {
		if err := h.update(whole, acquire); !errors.Is(err, ErrLocked) {
			return err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return ErrLocked
		}
		select {
		case <-time.After(min(pause, left)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (h *Held) update(ctx context.Context, r rule) error {
	if h.local {
		return nil
	}
	h.rule = r
	switch err := h.manager.store.Update(ctx, h.key, h.change); {
	case err != nil || h.passed:
		return err
	case r == acquire:
		return ErrLocked
	default:
		return ErrLost
	}
}

func (h *Held) change(old []byte, now time.Time) (kv.Record, bool) {
	r, owner := &h.record, h.manager.owner
	if r.Decode(old) != nil {
		*r = Record{} // A store may lose a record at any time, and a damaged one is no worse.
	}
	r.Expire(now)
	switch h.rule {
	case acquire:
		r.Release(owner)
		h.passed = r.Acquire(Holder{Owner: owner, Granted: now, Expires: now.Add(h.ttl)})
	case refresh:
		_, h.passed = r.Refresh(owner, now.Add(h.ttl))
	case release:
		_, h.passed = r.Release(owner)
	}
	return kv.Record{Value: r.Encode(), Expires: r.Ends(), Pinned: true}, h.passed
}
