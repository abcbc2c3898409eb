// Package kv keeps the small records behind locks and rate limits.
//
// A store offers one operation: replace a record atomically, given its old value and the store's time. The rules of
// locks and limits are functions over such records, so they are written once and hold on every store.
//
// [NewMemory] serves one process. The packages below this one serve several.
package kv

import (
	"context"
	"errors"
	"time"
)

// ErrUnavailable is wrapped by every error that means the store gave no decision: it is down, too slow or full.
// A refusal is never an error here; it is a [Change] that writes nothing.
var ErrUnavailable = errors.New("the kv store is unavailable")

// Record is what a [Change] writes.
type Record struct {
	// Value belongs to the store once it is returned. An empty one deletes the record.
	Value []byte
	// Expires is when the store may forget the record. It only collects garbage, and may do so late:
	// a deadline that matters belongs in Value.
	Expires time.Time
	// Pinned forbids the memory store to evict the record before it expires. Locks are pinned.
	Pinned bool
}

// Change decides a record's next state from its value (empty if there is none) and the store's time.
// It refuses, or only looks, by returning false.
//
// It may run several times and on another goroutine, but never after Update has returned, and only its last run
// counts. So it must be quick, must not modify or keep old, and must set afresh whatever it hands to its caller.
type Change func(old []byte, now time.Time) (next Record, write bool)

// Store holds records by key. It is safe for concurrent use.
type Store interface {
	// Update runs change on the record under key, atomically with respect to every user of the store.
	// Its error is ctx's or wraps [ErrUnavailable]; after one, the change was written once or not at all.
	Update(ctx context.Context, key string, change Change) error
	// Ping reports whether the store answers now.
	Ping(ctx context.Context) error
	// Close frees the store's connections.
	Close() error
}
