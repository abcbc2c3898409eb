// Package commit makes one request one commit. The idempotency key, the lock, the check for leases, the change itself
// and the stored response all share one transaction, so there is no "in progress" state for a crash to leave behind,
// and a refusal leaves the key unused.
package commit

import (
	"context"
	"time"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/lockmgr"
	"orderd/problem"
)

const (
	// repeatWait is how long a repeat waits for the first request to finish, before it is told to come back.
	repeatWait = 5 * time.Second
	// turnTTL frees the key of a node that died. A turn that lapses early costs nothing but order among repeats.
	turnTTL = 10 * time.Second
)

// Call is who asks for a write, and on what terms.
type Call struct {
	Caller    *access.Caller
	RequestID string
	LockToken string
	Key       Key
	// Respond gives the response to store under Key. It is called inside the transaction, once the change is complete.
	Respond func() (Response, error)
}

// System returns a call of orderd's own, such as a timer's.
func System(actor, requestID string) *Call {
	return &Call{Caller: &access.Caller{Actor: actor, Role: access.System}, RequestID: requestID}
}

// Source is what the call's events say of where they came from.
func (c *Call) Source() events.Source {
	return events.Source{Actor: c.Caller.Actor, RequestID: c.RequestID}
}

// Write is one change. Read and Change follow the rules of store.DB.Write, and so may run more than once.
type Write struct {
	// Lock, unless empty, names the lock to hold from before Read until the commit is on disk.
	Lock string
	// Read goes with Lock. It reads the thing that is locked, and returns the lock's leases.Column from the same statement,
	// which saves PostgreSQL a round trip.
	Read   func(*store.Tx) (leaseRecord []byte, err error)
	Change func(*store.Tx) error
}

// Service runs writes.
type Service struct {
	db    *store.DB
	locks *leases.Service
	turns *lockmgr.Manager
}

// New returns the service. records is where requests' locks live.
func New(db *store.DB, locks *leases.Service, records kv.Store) *Service {
	turns := lockmgr.NewManager(records)
	turns.FailOpen = true // the transaction locks the key too
	return &Service{db: db, locks: locks, turns: turns}
}

// Run commits w. If the call's key has a stored response, it changes nothing and returns a *RepeatError.
func (s *Service) Run(ctx context.Context, call *Call, w Write) error {
	if w.Lock == "" {
		return s.transact(ctx, call, w, 0)
	}
	// A repeat is never refused for the lock. It waits for the first request here, so as not to compete with it.
	if call.Key.Given() {
		turn, err := s.turns.Acquire(ctx, call.Key.lockName(), turnTTL, repeatWait)
		if err != nil {
			return problem.Unavailable.New("The first request with this Idempotency-Key is still running.").Because(err)
		}
		defer turn.Release(context.WithoutCancel(ctx)) //nolint:errcheck // it lapses by itself
	}
	err := s.locks.Hold(ctx, w.Lock, func(wait time.Duration) error { return s.transact(ctx, call, w, wait) })
	if call.Key.Given() && problem.Locked.Matches(err) {
		// If someone else has the lock, a stored response still counts for more than that refusal.
		return s.transact(ctx, call, Write{Change: func(*store.Tx) error { return err }}, 0)
	}
	return err
}

func (s *Service) transact(ctx context.Context, call *Call, w Write, lockWait time.Duration) error {
	var stored *Response
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if stored, err = call.Key.claim(tx); stored != nil || err != nil {
			return err
		}
		if err := w.lockAndRead(tx, call.LockToken, lockWait); err != nil {
			return err
		}
		if err := w.Change(tx); err != nil {
			return err
		}
		return call.Key.remember(tx, w.Lock, call.Respond)
	})
	if err == nil && stored != nil {
		replays.Inc()
		return &RepeatError{*stored}
	}
	return err
}

func (w Write) lockAndRead(tx *store.Tx, token string, wait time.Duration) error {
	if w.Lock == "" {
		return nil
	}
	if err := tx.Lock(w.Lock, wait); err != nil { // holds across nodes, whatever becomes of --kv
		return err
	}
	leaseRecord, err := w.Read(tx)
	if err != nil {
		return err
	}
	return leases.Admit(leaseRecord, token, tx.Now().Time())
}
