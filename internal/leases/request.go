package leases

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"orderd/internal/store"
	"orderd/lockmgr"
	"orderd/problem"
)

// requestTTL is far longer than a commit, and is how long a node that dies in one keeps other nodes from that order.
const requestTTL = 10 * time.Second

// Column selects the record that Admit takes. Its ? is the lock's name. Use it in a statement after tx.Lock.
const Column = `(SELECT record FROM leases WHERE leases.name = ?)`

// leasedError is how Admit tells Hold, through the write's transaction, that a lease is in the way.
type leasedError struct{ token string }

func (*leasedError) Error() string { return "a lease holds the lock" }

// Admit decides whether a write with this Lock-Token, or with none, may pass the leases in stored.
// The write must return Admit's error to Hold.
//
// A token lets its own lease be passed, and no other: one of several shared holders waits as a stranger does.
func Admit(stored []byte, token string, now time.Time) error {
	record, _, err := Live(stored, now)
	if err != nil {
		return err
	}
	return admit(&record, token)
}

func admit(record *lockmgr.Record, token string) error {
	others := len(record.Holders)
	if token != "" {
		if !record.Holds(OwnerOf(token)) {
			return lockLost("this order")
		}
		others--
	}
	if others > 0 {
		return &leasedError{token}
	}
	return nil
}

// Hold runs write under the request's lock of that name, and gives it what is left of the wait for tx.Lock.
// While a lease keeps write out, Hold waits without the lock, so that the lease's holder never queues behind
// its own waiters, and then runs write again.
func (s *Service) Hold(ctx context.Context, name string, write func(wait time.Duration) error) error {
	start := time.Now()
	for wait := s.wait; ; wait = max(0, s.wait-time.Since(start)) {
		lock, err := s.requests.Acquire(ctx, name, requestTTL, wait)
		if err != nil {
			return refuse(name, start, err)
		}
		waited, result := time.Since(start), acquired
		if lock.Local() {
			result = degraded
		}
		err = runAndRelease(ctx, lock, write, max(0, s.wait-waited))
		if busy(err, name) {
			return refuse(name, start, err)
		}
		leased, ok := errors.AsType[*leasedError](err)
		if !ok {
			count(result, waited)
			heldFor.Observe((time.Since(start) - waited).Seconds())
			return err
		}
		if err := s.awaitAdmission(ctx, name, leased.token, start.Add(s.wait)); err != nil {
			return refuse(name, start, err)
		}
	}
}

func runAndRelease(ctx context.Context, lock *lockmgr.Held, write func(time.Duration) error, wait time.Duration) error {
	defer func() {
		// The write's outcome stands whatever becomes of the lock.
		if errors.Is(lock.Release(context.WithoutCancel(ctx)), lockmgr.ErrLost) {
			lapses.Inc()
		}
	}()
	return write(wait)
}

// awaitAdmission returns nil once Admit would no longer tell the write to wait.
func (s *Service) awaitAdmission(ctx context.Context, name, token string, deadline time.Time) error {
	// Writes with one token wait for the same thing. With another, they must not stand in each other's way.
	line := name + " " + token
	wait, err := s.writers.Enter(ctx, line, time.Until(deadline))
	if err != nil {
		return err
	}
	defer s.writers.Leave(line)
	if wait <= 0 {
		return lockmgr.ErrLocked
	}
	return s.watch(ctx, name, deadline, func(record *lockmgr.Record, _ time.Time) bool {
		_, leased := errors.AsType[*leasedError](admit(record, token))
		return !leased
	})
}

func busy(err error, name string) bool {
	cause, ok := errors.AsType[*store.BusyError](err)
	return ok && cause.Name == name
}

// refuse counts a lock that was not acquired, and returns the error for the client.
func refuse(name string, start time.Time, err error) error {
	if !errors.Is(err, lockmgr.ErrLocked) && !busy(err, name) {
		count(failed, time.Since(start))
		return err
	}
	count(refused, time.Since(start))
	return problem.Locked.New("Someone else holds the lock %s.", name)
}

func count(result prometheus.Counter, waited time.Duration) {
	result.Inc()
	latency.Observe(waited.Seconds())
}
