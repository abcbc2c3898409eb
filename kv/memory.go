package kv

import (
	"context"
	"fmt"
	"hash/maphash"
	"sync"
	"time"
)

const (
	// Callers of different keys rarely meet on one of this many mutexes, and a sweep stalls only its own shard.
	shardCount = 64
	// 262,144 records in all: more than a shop has clients in a minute, in some tens of megabytes.
	shardCapacity = 4096
	// A full shard frees a quarter of itself at once, so that a sweep costs each new key a constant amount.
	shardLowWater = shardCapacity * 3 / 4
	// Fewer expired records than this are not worth a sweep.
	smallestSweep = 64
)

var errMemoryFull = fmt.Errorf("%w: its memory is full of live locks and refused keys", ErrUnavailable)

// worth orders records for eviction. A flood of distinct keys is made of records used once, so it evicts itself.
type worth uint8

const (
	usedOnce worth = iota
	usedAgain
	// protected marks a pinned record, or one whose last change was a refusal: forgetting it would grant what it denies.
	protected
)

type entry struct {
	value   []byte
	expires time.Time
	worth   worth
}

type shard struct {
	mu      sync.Mutex
	entries map[string]*entry
	sweepAt int
}

type memory struct {
	seed   maphash.Seed
	start  time.Time
	shards [shardCount]shard
}

// NewMemory returns a store for one process. Its size is bounded: when it is full it evicts the least used records,
// but never a pinned one or one that is being refused. If only those are left, it is unavailable to new keys.
func NewMemory() Store {
	m := &memory{seed: maphash.MakeSeed(), start: time.Now()}
	for i := range m.shards {
		m.shards[i].entries = map[string]*entry{}
	}
	return m
}

func (m *memory) Update(_ context.Context, key string, change Change) error {
	s := &m.shards[maphash.String(m.seed, key)%shardCount]
	s.mu.Lock()
	defer s.mu.Unlock()

	// The monotonic clock: setting the machine's time neither ends a lock nor refills a limit.
	now := m.start.Add(time.Since(m.start))
	e := s.entries[key]
	if e == nil {
		return s.create(key, change, now)
	}
	switch next, write := change(e.value, now); {
	case !write:
		e.worth = protected
	case len(next.Value) == 0:
		delete(s.entries, key)
	default:
		e.set(next, usedAgain)
	}
	return nil
}

func (*memory) Ping(context.Context) error { return nil }

func (*memory) Close() error { return nil }

func (e *entry) set(r Record, w worth) {
	if r.Pinned {
		w = protected
	}
	*e = entry{value: r.Value, expires: r.Expires, worth: w}
}

func (s *shard) create(key string, change Change, now time.Time) error {
	next, write := change(nil, now)
	if !write || len(next.Value) == 0 {
		return nil
	}
	if len(s.entries) >= s.sweepAt {
		s.sweep(now)
	}
	if len(s.entries) >= shardCapacity {
		return errMemoryFull
	}
	e := new(entry)
	e.set(next, usedOnce)
	s.entries[key] = e
	return nil
}

// sweep drops what has expired and, from a full shard, what is worth least.
func (s *shard) sweep(now time.Time) {
	for key, e := range s.entries {
		if !e.expires.After(now) {
			delete(s.entries, key)
		}
	}
	if s.sweepAt == shardCapacity {
		s.evict(usedOnce)
		s.evict(usedAgain)
	}
	s.sweepAt = min(max(2*len(s.entries), smallestSweep), shardCapacity)
}

func (s *shard) evict(w worth) {
	for key, e := range s.entries {
		if len(s.entries) <= shardLowWater {
			return
		}
		if e.worth == w {
			delete(s.entries, key)
		}
	}
}
