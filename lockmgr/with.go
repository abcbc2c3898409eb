package lockmgr

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// The work is over by then, and a lock that cannot be released lapses by itself.
const releaseTimeout = 5 * time.Second

// Lock is a granted lock: a [Held] or a [Lease].
type Lock interface {
	Refresh(ctx context.Context, ttl time.Duration) error
	Release(ctx context.Context) error
}

// Locker grants locks: a [Manager] or a [Client].
type Locker[L Lock] interface {
	Acquire(ctx context.Context, name string, ttl, wait time.Duration) (L, error)
}

// With waits at most wait for a lock, runs fn, and releases the lock. It refreshes the lock every third of ttl until
// fn returns, even after ctx has ended, so that fn can clean up under it.
//
// If the lock is lost, or no refresh has succeeded by the time a tenth of ttl is left, With cancels fn's context with
// a cause that wraps [ErrLost]. It returns fn's error, joined with that cause if the lock did not last to the end.
func With[L Lock](
	ctx context.Context, locker Locker[L], name string, ttl, wait time.Duration, fn func(context.Context, L) error,
) (err error) {
	asked := time.Now()
	lock, err := locker.Acquire(ctx, name, ttl, wait)
	if err != nil {
		return err
	}
	detached := context.WithoutCancel(ctx)
	defer func() {
		limited, cancel := context.WithTimeout(detached, releaseTimeout)
		defer cancel()
		if released := lock.Release(limited); errors.Is(released, ErrLost) && !errors.Is(err, ErrLost) {
			err = errors.Join(err, released)
		}
	}()

	// The TTL began at some time during the wait. Only a refresh tells for certain how much of it is left.
	if time.Since(asked) > ttl/3 {
		if asked, err = renew(detached, lock, ttl, time.Now()); err != nil {
			return err
		}
	}

	work, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	keeping, stop := context.WithCancel(detached)
	lost := make(chan error, 1)
	go func() {
		cause := keep(keeping, lock, ttl, asked)
		cancel(cause)
		lost <- cause
	}()
	defer func() {
		stop()
		if cause := <-lost; cause != nil && !errors.Is(err, cause) {
			err = errors.Join(err, cause)
		}
	}()
	return fn(work, lock)
}

// keep refreshes a lock whose TTL began no earlier than since, until ctx ends or the lock is lost.
func keep(ctx context.Context, lock Lock, ttl time.Duration, since time.Time) error {
	for {
		select {
		case <-time.After(time.Until(since.Add(ttl / 3))):
		case <-ctx.Done():
			return nil
		}
		var err error
		if since, err = renew(ctx, lock, ttl, since); err != nil && ctx.Err() == nil {
			return err
		}
	}
}

// renew tries to refresh for as long as the lock is certain to last, and returns when the successful try began.
// It gives up a tenth of the TTL early, which is the holder's time to stop before anyone else can start.
func renew(ctx context.Context, lock Lock, ttl time.Duration, since time.Time) (time.Time, error) {
	ctx, cancel := context.WithDeadline(ctx, since.Add(ttl-ttl/10))
	defer cancel()
	for {
		began := time.Now()
		// One dead connection must not use up all the time there is.
		try, cancelTry := context.WithTimeout(ctx, ttl/3)
		err := lock.Refresh(try, ttl)
		cancelTry()
		if err == nil || errors.Is(err, ErrLost) {
			return began, err
		}
		select {
		case <-time.After(ttl / 20):
		case <-ctx.Done():
			return began, fmt.Errorf("%w: it could not be refreshed in time: %w", ErrLost, err)
		}
	}
}
