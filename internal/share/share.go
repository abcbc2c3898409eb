// Package share divides what is bounded among callers, so that one who takes all that it can leaves enough for the others.
//
// There are two kinds of caller, and neither can use up the other's part. A shop has a few keys, and all of its work
// may come through one of them. Anyone can come by a customer's token, and so each customer gets little.
// Callers with no credential count as one customer together.
package share

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"orderd/problem"
)

// patience bounds the wait for a share, as the database bounds the wait for a connection.
const patience = 15 * time.Second

// Caller is whose share something is taken from. The zero Caller is those with no credential.
type Caller struct {
	Name  string
	IsKey bool
}

type callerKey struct{}

// For returns a context whose work is the caller's.
func For(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns whose work ctx is. The server's own work is nobody's, and is not limited.
func CallerOf(ctx context.Context) (Caller, bool) {
	caller, ok := ctx.Value(callerKey{}).(Caller)
	return caller, ok
}

// Size is how much one caller may hold, and how much all of its kind may hold together.
type Size struct{ Each, All int64 }

// Pool is a bounded thing. It is safe for concurrent use.
type Pool struct {
	what            string
	keys, customers kind

	mu      sync.Mutex
	holders map[Caller]*holder
}

type kind struct {
	each int64
	all  *semaphore.Weighted
}

// holder lasts as long as its caller holds or awaits something.
type holder struct {
	own, all *semaphore.Weighted
	wanted   int64
}

// New returns a pool. what is a plural, for the refusal: "exports".
func New(what string, keys, customers Size) *Pool {
	return &Pool{
		what: what, holders: map[Caller]*holder{},
		keys: kind{keys.Each, semaphore.NewWeighted(keys.All)}, customers: kind{customers.Each, semaphore.NewWeighted(customers.All)},
	}
}

// TryTake takes n for the caller of ctx, or refuses at once.
func (p *Pool) TryTake(ctx context.Context, n int64) error {
	return p.take(ctx, n, func(from *semaphore.Weighted) bool { return from.TryAcquire(n) })
}

// Take takes one for the caller of ctx. It waits first for the caller's own share and only then among the others,
// so a caller with a long queue of its own stands in the others' queue no more than its share allows.
func (p *Pool) Take(ctx context.Context) error {
	return p.take(ctx, 1, func(from *semaphore.Weighted) bool {
		if from.TryAcquire(1) { // this saves the timer
			return true
		}
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return from.Acquire(waiting, 1) == nil
	})
}

func (p *Pool) take(ctx context.Context, n int64, acquire func(*semaphore.Weighted) bool) error {
	caller, limited := CallerOf(ctx)
	if !limited {
		return nil
	}
	h := p.want(caller, n)
	if !acquire(h.own) {
		p.want(caller, -n)
		return problem.Unavailable.New("You have too many %s in progress.", p.what)
	}
	if !acquire(h.all) {
		h.own.Release(n)
		p.want(caller, -n)
		return problem.Unavailable.New("The server has too many %s in progress.", p.what)
	}
	return nil
}

// Give gives back n that the caller of ctx has taken.
func (p *Pool) Give(ctx context.Context, n int64) {
	if caller, limited := CallerOf(ctx); limited && n > 0 {
		h := p.want(caller, -n)
		h.all.Release(n)
		h.own.Release(n)
	}
}

func (p *Pool) want(caller Caller, n int64) *holder {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.holders[caller]
	if h == nil {
		k := p.customers
		if caller.IsKey {
			k = p.keys
		}
		h = &holder{own: semaphore.NewWeighted(k.each), all: k.all}
		p.holders[caller] = h
	}
	h.wanted += n
	if h.wanted == 0 {
		delete(p.holders, caller)
	}
	return h
}
