// Package lockmgr provides named locks that lapse.
//
// The rules are methods of [Record], which touch nothing but the record and are told the time. A [Manager] applies
// them to a kv store, for locks that last milliseconds. An orderd server applies them to its database, for leases that
// outlive a restart; a [Client] takes those. [With] keeps either kind alive while a function runs.
//
// A lock can lapse under a holder that is paused, so nothing is safe because of a lock alone: whatever the holder
// writes to must also check a version or the lease's fence.
package lockmgr

import (
	"errors"
	"slices"
	"time"
)

const (
	// MaxHolders bounds the holders of a shared lock, because every change rewrites the whole record.
	MaxHolders = 1000
	// ClaimTTL is how long a waiter that has left goes on barring shared holders. A live one renews its claim.
	ClaimTTL = time.Second
)

var (
	// ErrLocked means that others held the lock for the whole of the wait.
	ErrLocked = errors.New("the lock is held by someone else")
	// ErrLost means that the lock has lapsed or was released, whether or not anyone has taken it since.
	ErrLost = errors.New("the lock was lost")
)

// Owner tells one holder from every other.
type Owner [16]byte

// Holder is one grant of a lock.
type Holder struct {
	Owner   Owner
	Actor   string
	Shared  bool
	Fence   int64
	Granted time.Time
	Expires time.Time
}

// Record is the state of one lock. The zero value is a free lock.
// Call [Record.Expire] first: the other rules take every holder for a live one.
type Record struct {
	// Holders is one exclusive holder or any shared ones, oldest first.
	Holders []Holder
	// Claimed is until when an exclusive waiter bars new shared holders.
	Claimed time.Time
}

// Expire drops the holders whose time is up, and says how many there were.
func (r *Record) Expire(now time.Time) int {
	before := len(r.Holders)
	r.Holders = slices.DeleteFunc(r.Holders, func(h Holder) bool { return !h.Expires.After(now) })
	if !r.Claimed.After(now) {
		r.Claimed = time.Time{}
	}
	return before - len(r.Holders)
}

// Open reports whether a holder of the given mode may come in.
func (r *Record) Open(shared bool) bool {
	if !shared {
		return len(r.Holders) == 0
	}
	return r.Claimed.IsZero() && len(r.Holders) < MaxHolders && (len(r.Holders) == 0 || r.Holders[0].Shared)
}

// Acquire adds h if the lock is open to it.
func (r *Record) Acquire(h Holder) bool {
	if !r.Open(h.Shared) {
		return false
	}
	r.Holders, r.Claimed = append(r.Holders, h), time.Time{}
	return true
}

// Claim is how an exclusive waiter keeps a stream of shared holders from starving it: those inside may finish, and no
// more come in. It reports whether the record changed, which is seldom, so a waiter calls it each time it looks.
// Nobody claims against an exclusive holder, or shared waiters would starve in turn.
//
// A claim outlasts the last look by half of [ClaimTTL] or more, which carries a long wait from one request to the next.
func (r *Record) Claim(now time.Time) bool {
	if len(r.Holders) == 0 || !r.Holders[0].Shared || r.Claimed.After(now.Add(ClaimTTL/2)) {
		return false
	}
	r.Claimed = now.Add(ClaimTTL)
	return true
}

// Refresh moves the end of owner's hold, sooner or later.
func (r *Record) Refresh(owner Owner, expires time.Time) (Holder, bool) {
	i := r.index(owner)
	if i < 0 {
		return Holder{}, false
	}
	r.Holders[i].Expires = expires
	return r.Holders[i], true
}

// Release ends owner's hold.
func (r *Record) Release(owner Owner) (Holder, bool) {
	i := r.index(owner)
	if i < 0 {
		return Holder{}, false
	}
	h := r.Holders[i]
	r.Holders = slices.Delete(r.Holders, i, i+1)
	return h, true
}

// Holds reports whether owner is among the holders.
func (r *Record) Holds(owner Owner) bool { return r.index(owner) >= 0 }

// Ends is the time from which the record says nothing, and may be deleted.
func (r *Record) Ends() time.Time {
	end := r.Claimed
	for i := range r.Holders {
		if r.Holders[i].Expires.After(end) {
			end = r.Holders[i].Expires
		}
	}
	return end
}

func (r *Record) index(owner Owner) int {
	return slices.IndexFunc(r.Holders, func(h Holder) bool { return h.Owner == owner })
}
