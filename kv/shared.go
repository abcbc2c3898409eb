package kv

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// Each lost race is another node's progress, and one of n nodes wins about one race in n. So this many losses in a
	// row do not happen by chance, even among dozens of nodes.
	maxAttempts = 1000
	// Attempts in flight, and so connections. A flood of keys waits here, where waiting is not taken for an outage.
	maxInFlight = 32
)

// ErrRaced is how a [Backend] says that the record changed between its read and its write, and that it wrote nothing.
var ErrRaced = errors.New("another process changed the record first")

// Backend is a place where several processes keep records. [NewShared] makes a [Store] of it.
type Backend interface {
	// Try reads the record under key and runs change once. If change writes, Try stores the result unless the record
	// has changed since the read, which is [ErrRaced]. It never repeats a write whose outcome it does not know.
	Try(ctx context.Context, key string, change Change) error
	Close() error
}

// Digest turns any key into 64 hexadecimal digits, for backends that restrict the length or the bytes of a name.
func Digest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// waiter is one call of Update.
type waiter struct {
	mu     sync.Mutex
	change Change // nil once the caller has left
	done   chan error
}

type shared struct {
	backend  Backend
	timeout  time.Duration
	breaker  *breaker
	inFlight chan struct{}

	mu sync.Mutex
	// A key is here while a goroutine serves it. Its queue is emptied by every batch, so it holds no more than the
	// callers of one round trip.
	queues map[string][]*waiter
}

// NewShared returns a store on backend, which is taken to be down when one attempt lasts longer than timeout.
//
// Callers of one key queue first in, first out, and all who queued during one round trip share the next, so a process
// never races with itself and a hot key costs less per update than a cold one. While the backend is down, Update
// fails at once.
func NewShared(backend Backend, timeout time.Duration) Store {
	s := &shared{
		backend:  backend,
		timeout:  timeout,
		inFlight: make(chan struct{}, maxInFlight),
		queues:   map[string][]*waiter{},
	}
	s.breaker = newBreaker(s.probe)
	return s
}

func (s *shared) Update(ctx context.Context, key string, change Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.breaker.outage(); err != nil {
		return unavailable(err)
	}
	w := &waiter{change: change, done: make(chan error, 1)}
	s.mu.Lock()
	queue, served := s.queues[key]
	s.queues[key] = append(queue, w)
	s.mu.Unlock()
	if !served {
		go s.serve(key) //nolint:contextcheck // A batch serves many callers, so none of them may cancel it.
	}

	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		w.mu.Lock()
		defer w.mu.Unlock()
		w.change = nil
		return ctx.Err()
	}
}

func (s *shared) Ping(ctx context.Context) error {
	return s.Update(ctx, "ping", func([]byte, time.Time) (Record, bool) { return Record{}, false })
}

func (s *shared) Close() error {
	s.breaker.stop()
	return s.backend.Close()
}

func (s *shared) serve(key string) {
	for batch := s.take(key); len(batch) > 0; batch = s.take(key) {
		err := s.commit(key, inTurn(batch))
		if err != nil {
			err = unavailable(err)
		}
		for _, w := range batch {
			w.done <- err
		}
	}
}

// take empties key's queue. If it is empty already, the next caller has to start a new goroutine.
func (s *shared) take(key string) []*waiter {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := s.queues[key]
	if len(batch) == 0 {
		delete(s.queues, key)
	} else {
		s.queues[key] = nil
	}
	return batch
}

// inTurn makes one change of a batch's: each sees what the one before it wrote.
func inTurn(batch []*waiter) Change {
	return func(value []byte, now time.Time) (last Record, written bool) {
		for _, w := range batch {
			w.mu.Lock()
			if w.change != nil {
				if next, write := w.change(value, now); write {
					value, last, written = next.Value, next, true
				}
			}
			w.mu.Unlock()
		}
		return last, written
	}
}

func (s *shared) commit(key string, change Change) error {
	s.inFlight <- struct{}{}
	defer func() { <-s.inFlight }()
	for range maxAttempts {
		if err := s.breaker.outage(); err != nil {
			return err
		}
		err := s.try(key, change)
		if !errors.Is(err, ErrRaced) {
			s.breaker.record(err)
			return err
		}
	}
	return ErrRaced
}

func (s *shared) try(key string, change Change) error {
	deadline := time.Now().Add(s.timeout)
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	err := s.backend.Try(ctx, key, change)
	if err != nil && !errors.Is(err, ErrRaced) && !time.Now().Before(deadline) {
		return errNoAnswer
	}
	return err
}

// probe writes, because a full or read-only store still answers reads.
func (s *shared) probe() error {
	err := s.try("probe", func(_ []byte, now time.Time) (Record, bool) {
		return Record{Value: []byte{1}, Expires: now.Add(time.Second)}, true
	})
	if errors.Is(err, ErrRaced) {
		return nil
	}
	return err
}

// unavailable keeps only the cause's text, so that a backend's own timeout is never taken for the caller's.
func unavailable(cause error) error {
	return fmt.Errorf("%w: %s", ErrUnavailable, cause.Error())
}
