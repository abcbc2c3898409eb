package lockmgr

import (
	"context"
	"slices"
	"sync"
	"time"
)

// At a commit each, more callers of one name than this would not be served within any sensible wait.
const maxWaiters = 4096

// Queue gives the callers of each name their turn one at a time, first in first out, within one process.
// It keeps nothing for a name that nobody is using. The zero value is ready.
type Queue struct {
	mu sync.Mutex
	// A name is present while someone has its turn. Closing a waiter's channel hands the turn to it.
	waiters map[string][]chan struct{}
}

// Enter waits at most wait for name's turn, and returns what is left of the wait.
// Its error is [ErrLocked] or ctx's; after nil, call [Queue.Leave] once.
func (q *Queue) Enter(ctx context.Context, name string, wait time.Duration) (time.Duration, error) {
	turn, err := q.join(name, wait > 0)
	if turn == nil {
		return wait, err
	}
	start := time.Now()
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-turn:
		return max(0, wait-time.Since(start)), nil
	case <-timer.C:
		err = ErrLocked
	case <-ctx.Done():
		err = ctx.Err()
	}
	if !q.withdraw(name, turn) {
		q.Leave(name) // The turn came just as the wait ended.
	}
	return 0, err
}

// Leave hands name's turn to the caller that has waited longest.
func (q *Queue) Leave(name string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	line := q.waiters[name]
	if len(line) == 0 {
		delete(q.waiters, name)
		return
	}
	close(line[0])
	q.waiters[name] = line[1:]
}

// join returns a channel to wait on, or none if the turn is taken or refused at once.
func (q *Queue) join(name string, patient bool) (turn chan struct{}, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiters == nil {
		q.waiters = map[string][]chan struct{}{}
	}
	line, taken := q.waiters[name]
	if taken {
		if !patient || len(line) >= maxWaiters {
			return nil, ErrLocked
		}
		turn = make(chan struct{})
		line = append(line, turn)
	}
	q.waiters[name] = line
	return turn, nil
}

func (q *Queue) withdraw(name string, turn chan struct{}) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiters[name], turn)
	if i >= 0 {
		q.waiters[name] = slices.Delete(q.waiters[name], i, i+1)
	}
	return i >= 0
}
