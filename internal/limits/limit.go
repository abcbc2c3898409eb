package limits

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/kv"
	"orderd/problem"
	"orderd/ratelimit"
)

// The only free label is a limit's name, and those come from the config.
var (
	consumeTotal = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_ratelimit_consume_total", Help: "Calls that asked a limit for tokens.",
	}, []string{"limit", "accepted"})
	remaining = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "orderd_ratelimit_remaining", Help: "Tokens left to the key that last asked a limit for some.",
	}, []string{"limit"})
	waitSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "orderd_ratelimit_wait_seconds", Help: "Waits that refusals and reservations were told.",
		Buckets: prometheus.ExponentialBuckets(0.01, 4, 10),
	}, []string{"limit"})
	storeUnavailable = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_ratelimit_store_unavailable_total", Help: "Calls that a limit could not decide because its store was down.",
	}, []string{"limit"})
)

// limit is a limiter with its name, its metrics, and what it does when the store is down.
type limit struct {
	definition

	name    string
	limiter *ratelimit.Limiter
	policy  string // its item in RateLimit-Policy

	accepted, refused, undecided prometheus.Counter
	remaining                    prometheus.Gauge
	waits                        prometheus.Observer
}

// verdict is one limit's answer to one call.
type verdict struct {
	ratelimit.Decision

	limit *limit
	taken int64
	// blind marks a call that was let through because the store was down.
	blind bool
}

func newLimit(store kv.Store, name string, d definition) (*limit, error) {
	limiter, err := ratelimit.New(store, name, d.Config)
	if err != nil {
		return nil, err
	}
	remaining.WithLabelValues(name).Set(float64(d.Limit))
	return &limit{
		definition: d,
		name:       name,
		limiter:    limiter,
		policy:     fmt.Sprintf("%q;q=%d;w=%d", name, d.Limit, roundUp(d.Window(), time.Second)),
		accepted:   consumeTotal.WithLabelValues(name, "true"),
		refused:    consumeTotal.WithLabelValues(name, "false"),
		undecided:  storeUnavailable.WithLabelValues(name),
		remaining:  remaining.WithLabelValues(name),
		waits:      waitSeconds.WithLabelValues(name),
	}, nil
}

func (l *limit) look(ctx context.Context, key string) (verdict, error) {
	decision, err := l.limiter.Look(ctx, key)
	if err != nil {
		return l.failed(err)
	}
	return verdict{Decision: decision, limit: l}, nil
}

func (l *limit) consume(ctx context.Context, key string, tokens int64) (verdict, error) {
	decision, err := l.limiter.Consume(ctx, key, tokens)
	if err != nil {
		return l.failed(err)
	}
	return l.count(decision, tokens), nil
}

func (l *limit) reserve(ctx context.Context, key string, tokens int64, maxWait time.Duration) (verdict, error) {
	decision, err := l.limiter.Reserve(ctx, key, tokens, maxWait)
	if err != nil {
		return l.failed(err)
	}
	if decision.Allowed {
		l.waits.Observe(decision.Wait.Seconds())
	}
	return l.count(decision, tokens), nil
}

// reset never fails open: that would report as done what was not.
func (l *limit) reset(ctx context.Context, key string) error {
	return l.explain(l.limiter.Reset(ctx, key))
}

func (l *limit) count(decision ratelimit.Decision, tokens int64) verdict {
	l.remaining.Set(float64(decision.Remaining))
	if !decision.Allowed {
		l.refused.Inc()
		l.waits.Observe(decision.RetryAfter.Seconds())
		return verdict{Decision: decision, limit: l}
	}
	l.accepted.Inc()
	return verdict{Decision: decision, limit: l, taken: tokens}
}

// failed lets a call through an outage, unless the limit fails closed. Neither is ever a 429.
func (l *limit) failed(err error) (verdict, error) {
	if err = l.explain(err); problem.Unavailable.Matches(err) && !l.failClosed {
		return verdict{Decision: ratelimit.Decision{Allowed: true, Remaining: l.Limit}, limit: l, blind: true}, nil
	}
	return verdict{}, err
}

func (l *limit) explain(err error) error {
	switch {
	case errors.Is(err, kv.ErrUnavailable):
		l.undecided.Inc()
		return problem.Unavailable.New("The store that counts the limit %s is down.", l.name).Because(err)
	case errors.Is(err, ratelimit.ErrTokens):
		return problem.Invalid("/tokens", "must be from 1 to %d, the size of the limit %s", l.Limit, l.name)
	case errors.Is(err, ratelimit.ErrNotBucket):
		return problem.Invalid("", "The limit %s is a %s; only a token_bucket takes reservations.", l.name, l.Policy)
	}
	return err
}

// refund gives back what v took, even if the client has left. If the store fails, the tokens come back with time.
func (v *verdict) refund(ctx context.Context, key string) {
	if v.taken > 0 && v.limit.limiter.Refund(context.WithoutCancel(ctx), key, v.taken, v.At) == nil {
		v.Remaining += v.taken
	}
}

func roundUp(d, unit time.Duration) int64 { return int64((d + unit - 1) / unit) }
