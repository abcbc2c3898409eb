// Package ratelimit decides whether a key may spend tokens now: by fixed window, sliding window or token bucket.
//
// A decision is one atomic change of the key's record in a [kv.Store], so all processes that share the store share the
// limit exactly. A refusal is a [Decision], not an error, and consumes nothing. When the store is down, the error wraps
// [kv.ErrUnavailable], and the caller chooses whether to let the work through.
package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"orderd/kv"
)

// Keys as long as a digest are replaced by theirs, so that a record's size is bounded whatever callers send.
const digestLength = 64

var (
	// ErrTokens is returned for a number of tokens that no wait could grant.
	ErrTokens = errors.New("tokens must be from 1 to the limit")
	// ErrNotBucket is returned by Reserve on a window, which has no future tokens to book.
	ErrNotBucket = errors.New("only a token bucket takes reservations")
)

// Decision is a limiter's answer.
type Decision struct {
	Allowed bool
	// At is when the decision was made, on the store's clock.
	At time.Time
	// Remaining is how many tokens the key could still take now.
	Remaining int64
	// ResetAfter is how long until Remaining next rises, or 0 if it is the whole limit.
	ResetAfter time.Duration
	// RetryAfter is, for a refusal, the shortest wait after which the same call passes if no other comes first.
	RetryAfter time.Duration
	// Wait is, for a reservation, how long to wait before using its tokens.
	Wait time.Duration
}

// Limiter applies one limit to any number of keys. It is safe for concurrent use.
type Limiter struct {
	store  kv.Store
	config Config
	rule   rule
	prefix string
}

// New returns a limiter. Those of the same name and policy on one store count together.
func New(store kv.Store, name string, config Config) (*Limiter, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	// Quoted, a name cannot run into a key. The policy's initial keeps one policy from reading another's record.
	prefix := fmt.Sprintf("limit:%q:%c:", name, config.Policy[0])
	return &Limiter{store: store, config: config, rule: config.rule(), prefix: prefix}, nil
}

// Config returns what l was made with.
func (l *Limiter) Config() Config { return l.config }

// Consume takes tokens from key if it has them all now.
func (l *Limiter) Consume(ctx context.Context, key string, tokens int64) (Decision, error) {
	return l.decide(ctx, key, request{tokens: tokens})
}

// Look reports whether key could take one token now, and takes none.
func (l *Limiter) Look(ctx context.Context, key string) (Decision, error) {
	return l.decide(ctx, key, request{tokens: 1, look: true})
}

// Reserve books tokens that a bucket has now or will have within maxWait. Reservations are served in order, and one
// that is not used is not returned.
func (l *Limiter) Reserve(ctx context.Context, key string, tokens int64, maxWait time.Duration) (Decision, error) {
	if l.config.Policy != TokenBucket {
		return Decision{}, ErrNotBucket
	}
	return l.decide(ctx, key, request{tokens: tokens, maxWait: min(max(maxWait, 0), maxRefill)})
}

// Refund returns tokens that were taken at a [Decision.At] for work that was then refused, as by a second limit.
// Once their window has ended they stay spent, for the next window has not counted them.
func (l *Limiter) Refund(ctx context.Context, key string, tokens int64, at time.Time) error {
	if tokens < 1 {
		return ErrTokens
	}
	return l.store.Update(ctx, l.recordName(key), func(old []byte, now time.Time) (kv.Record, bool) {
		u := l.rule.advance(decode(old), now.UnixNano())
		if u.start > at.UnixNano() || u.used < tokens {
			return kv.Record{}, false
		}
		if u.used -= tokens; u.used == 0 && u.previous == 0 {
			return kv.Record{}, true
		}
		return l.record(u), true
	})
}

// Reset gives key its whole limit back.
func (l *Limiter) Reset(ctx context.Context, key string) error {
	return l.store.Update(ctx, l.recordName(key), func(old []byte, _ time.Time) (kv.Record, bool) {
		return kv.Record{}, len(old) > 0
	})
}

type request struct {
	tokens  int64
	maxWait time.Duration
	look    bool
}

// call is a decision in progress. Calls are reused, because allocating a closure and its result is a third of the cost
// of a decision in memory.
type call struct {
	limiter  *Limiter
	request  request
	decision Decision
	change   kv.Change
}

var calls = sync.Pool{New: func() any {
	c := new(call)
	c.change = c.run
	return c
}}

func (l *Limiter) decide(ctx context.Context, key string, r request) (Decision, error) {
	if r.tokens < 1 || r.tokens > l.config.Limit {
		return Decision{}, ErrTokens
	}
	c := calls.Get().(*call) //nolint:forcetypeassert // The pool holds nothing else.
	defer calls.Put(c)
	c.limiter, c.request = l, r
	if err := l.store.Update(ctx, l.recordName(key), c.change); err != nil {
		return Decision{}, err
	}
	return c.decision, nil
}

func (c *call) run(old []byte, now time.Time) (kv.Record, bool) {
	var u usage
	u, c.decision = c.limiter.apply(decode(old), now.UnixNano(), c.request)
	c.decision.At = now
	if !c.decision.Allowed || c.request.look {
		return kv.Record{}, false
	}
	return c.limiter.record(u), true
}

// apply is the whole decision, for every policy, as a pure function.
func (l *Limiter) apply(u usage, now int64, r request) (usage, Decision) {
	u = l.rule.advance(u, now)
	counted := l.rule.counted(u, now)

	var wait time.Duration
	if room := l.config.Limit - r.tokens; counted > room {
		wait = time.Duration(l.rule.fallsTo(u, room) - now)
	}
	d := Decision{Allowed: wait <= r.maxWait}
	if !d.Allowed {
		d.RetryAfter = wait - r.maxWait
	} else if !r.look {
		d.Wait = wait
		u.used += r.tokens
		counted += r.tokens
	}

	spent := min(counted, l.config.Limit)
	d.Remaining = l.config.Limit - spent
	if spent > 0 {
		d.ResetAfter = time.Duration(l.rule.fallsTo(u, spent-1) - now)
	}
	return u, d
}

func (l *Limiter) record(u usage) kv.Record {
	return kv.Record{Value: u.encode(), Expires: time.Unix(0, l.rule.expiry(u))}
}

func (l *Limiter) recordName(key string) string {
	if len(key) >= digestLength {
		key = kv.Digest(key)
	}
	return l.prefix + key
}
