package lockmgr

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"orderd/kv"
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
	// Every order write takes a lock, and making a grant's timer and closures would be half the cost of that.
	grants sync.Pool
}

// NewManager returns a manager whose locks exclude those of every other manager on the same store.
// With a nil store they exclude only this manager's own callers.
func NewManager(store kv.Store) *Manager {
	m := &Manager{store: store}
	rand.Read(m.owner[:])
	m.grants.New = func() any {
		g := &grant{manager: m}
		g.change = g.decide
		g.lapse = time.AfterFunc(time.Hour, g.leave)
		g.lapse.Stop()
		return g
	}
	return m
}

// Acquire waits at most wait for the lock, which then lasts for ttl.
// Its error is [ErrLocked], ctx's, or wraps [kv.ErrUnavailable].
func (m *Manager) Acquire(ctx context.Context, name string, ttl, wait time.Duration) (*Held, error) {
	wait, err := m.queue.Enter(ctx, name, wait)
	if err != nil {
		return nil, err
	}
	g := m.grants.Get().(*grant) //nolint:forcetypeassert // The pool holds nothing else.
	g.name, g.ttl, g.local = name, ttl, false
	if err := g.take(ctx, wait); err != nil {
		if !m.FailOpen || !errors.Is(err, kv.ErrUnavailable) {
			g.end()
			return nil, err
		}
		g.local = true
	}
	// The timer starts after the store's TTL did, so the turn never passes on while the record is live.
	g.lapse.Reset(ttl)
	return &Held{grant: g}, nil
}

// Held is a lock from a [Manager]. It is for one goroutine at a time.
type Held struct {
	grant *grant // nil once the lock has ended, for the grant may then be another caller's
}

// Local reports whether the lock is held without the store; see [Manager.FailOpen].
func (h *Held) Local() bool { return h.grant != nil && h.grant.local }

// Refresh makes the lock last for ttl from now, or returns [ErrLost]. After another error, try again.
func (h *Held) Refresh(ctx context.Context, ttl time.Duration) error {
	g := h.seize()
	if g == nil {
		return ErrLost
	}
	before := g.ttl
	g.ttl = ttl
	err := g.update(ctx, refresh)
	if errors.Is(err, ErrLost) {
		g.end()
		return err
	}
	if err != nil {
		g.ttl = max(ttl, before) // The store may hold either deadline, and the turn must outlast both.
	}
	g.lapse.Reset(g.ttl)
	h.grant = g
	return err
}

// Release frees the lock, or returns [ErrLost]. If the store fails, other processes wait for the TTL to end.
func (h *Held) Release(ctx context.Context) error {
	g := h.seize()
	if g == nil {
		return ErrLost
	}
	defer g.end()
	return g.update(ctx, release)
}

// seize takes the grant out of h and keeps it from lapsing. It returns nil if it is too late for that.
func (h *Held) seize() *grant {
	g := h.grant
	h.grant = nil
	if g == nil || !g.lapse.Stop() {
		return nil
	}
	return g
}
