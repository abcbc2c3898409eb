package ratelimit

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

type grant struct{ at, tokens int64 }

// Each seed draws a limit and a history of calls. The promises are checked against the grants alone.
func TestPoliciesKeepTheirPromises(t *testing.T) {
	for policy, promise := range map[Policy]func(Config, []grant) error{
		FixedWindow:   neverAboveTheLimitInAWindow,
		SlidingWindow: neverAboveTheWeightedLimit,
		TokenBucket:   neverAboveBurstPlusRefill,
	} {
		t.Run(string(policy), func(t *testing.T) {
			refusals := 0
			for seed := range uint64(300) {
				random := rand.New(rand.NewPCG(seed, 0))
				config := Config{Policy: policy, Limit: 1 + random.Int64N(40), Interval: time.Duration(1+random.Int64N(90_000)) * time.Millisecond}
				if policy == TokenBucket {
					config.Refill = 1 + random.Int64N(40)
				}
				const calls = 200
				grants := play(t, config, random, calls)
				require.NoError(t, promise(config, grants), "seed %d: %+v", seed, config)
				refusals += calls - len(grants)
			}
			require.Greater(t, refusals, 5000, "the histories must press on the limit")
		})
	}
}

// play makes random calls, and checks that every wait it is told is exact: enough, and not a nanosecond too long.
func play(t *testing.T, config Config, random *rand.Rand, calls int) (grants []grant) {
	t.Helper()
	limiter, err := New(nil, "test", config)
	require.NoError(t, err)
	var record []byte
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano()
	ask := func(after time.Duration, r request) Decision {
		_, decision := limiter.apply(decode(record), now+int64(after), r)
		return decision
	}
	for range calls {
		window := int64(config.Window())
		now += []int64{0, 0, 0, random.Int64N(window/20 + 1), random.Int64N(window/3 + 1), random.Int64N(3 * window), window}[random.IntN(7)]
		r := request{tokens: 1 + random.Int64N(1+random.Int64N(config.Limit))}
		if config.Policy == TokenBucket && random.IntN(4) == 0 {
			r.maxWait = time.Duration(random.Int64N(window))
		}
		next, decision := limiter.apply(decode(record), now, r)
		if decision.Allowed {
			record = next.encode()
			grants = append(grants, grant{now + int64(decision.Wait), r.tokens})
			require.LessOrEqual(t, decision.Wait, r.maxWait)
			forgotten := limiter.rule.expiry(next)
			require.Equal(t, usage{start: forgotten}, limiter.rule.advance(next, forgotten), "a store may drop an expired record")
		} else {
			require.Less(t, decision.Remaining, r.tokens)
			require.True(t, ask(decision.RetryAfter, r).Allowed)
			require.False(t, ask(decision.RetryAfter-1, r).Allowed)
			inHeader := (decision.RetryAfter + time.Second - 1).Truncate(time.Second)
			require.True(t, ask(inHeader, r).Allowed)
			require.False(t, ask(inHeader-time.Second, r).Allowed)
		}
		look := request{tokens: 1, look: true}
		require.Greater(t, ask(decision.ResetAfter, look).Remaining, decision.Remaining)
		require.Equal(t, decision.Remaining, ask(decision.ResetAfter-1, look).Remaining)
	}
	return grants
}

func neverAboveTheLimitInAWindow(c Config, grants []grant) error {
	var start, sum int64
	for _, g := range grants {
		if g.at >= start+int64(c.Interval) {
			start, sum = g.at, 0
		}
		if sum += g.tokens; sum > c.Limit {
			return fmt.Errorf("%d tokens in the window from %d", sum, start)
		}
	}
	return nil
}

func neverAboveTheWeightedLimit(c Config, grants []grant) error {
	interval := int64(c.Interval)
	var start int64
	for i, g := range grants {
		if start += interval * ((g.at - start) / interval); i == 0 || grants[i-1].at < start-interval {
			start = g.at
		}
		current, previous := between(grants[:i+1], start, g.at), between(grants, start-interval, start-1)
		if weighted := current + previous*(start+interval-g.at)/interval; weighted > c.Limit {
			return fmt.Errorf("%d tokens count at %d", weighted, g.at)
		}
	}
	return nil
}

func neverAboveBurstPlusRefill(c Config, grants []grant) error {
	for i, first := range grants {
		var sum int64
		for _, last := range grants[i:] {
			// A booked token's instant is rounded up to a nanosecond.
			if sum += last.tokens; sum > c.Limit+(last.at-first.at+1)*c.Refill/int64(c.Interval) {
				return fmt.Errorf("%d tokens from %d to %d", sum, first.at, last.at)
			}
		}
	}
	return nil
}

func between(grants []grant, from, to int64) (sum int64) {
	for _, g := range grants {
		if from <= g.at && g.at <= to {
			sum += g.tokens
		}
	}
	return sum
}
