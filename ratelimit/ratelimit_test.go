package ratelimit_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/kv"
	"orderd/ratelimit"
)

const second = time.Second

func fixed(limit int64, interval time.Duration) ratelimit.Config {
	return ratelimit.Config{Policy: ratelimit.FixedWindow, Limit: limit, Interval: interval}
}

func sliding(limit int64, interval time.Duration) ratelimit.Config {
	return ratelimit.Config{Policy: ratelimit.SlidingWindow, Limit: limit, Interval: interval}
}

func bucket(limit, refill int64, interval time.Duration) ratelimit.Config {
	return ratelimit.Config{Policy: ratelimit.TokenBucket, Limit: limit, Refill: refill, Interval: interval}
}

// onTestClock runs test where time passes only by sleeping, and at once.
func onTestClock(t *testing.T, config ratelimit.Config, test func(*testing.T, *ratelimit.Limiter)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		limiter, err := ratelimit.New(kv.NewMemory(), "test", config)
		require.NoError(t, err)
		test(t, limiter)
	})
}

func take(t *testing.T, limiter *ratelimit.Limiter, key string, tokens int64) ratelimit.Decision {
	t.Helper()
	decision, err := limiter.Consume(t.Context(), key, tokens)
	require.NoError(t, err)
	return decision
}

func TestKnownValues(t *testing.T) {
	type step struct {
		at        time.Duration
		take      int64 // 0 looks
		allowed   bool
		remaining int64
		retry     time.Duration
	}
	const trillion, year = 1_000_000_000_000, 366 * 24 * time.Hour
	for name, story := range map[string]struct {
		config ratelimit.Config
		steps  []step
	}{
		"a sliding window weighs the one before": {sliding(10, 12*second), []step{
			{0, 8, true, 2, 0},
			{15 * second, 1, true, 3, 0},
			{15 * second, 5, false, 3, 1500*time.Millisecond + 1},
			{28 * second, 10, true, 0, 0},
		}},
		"hits fade over the next window": {sliding(100, 60*second), []step{
			{0, 20, true, 80, 0}, {60 * second, 0, true, 80, 0}, {90 * second, 0, true, 90, 0}, {120 * second, 0, true, 100, 0},
		}},
		"a fixed window starts at the first hit": {fixed(10, 60*second), []step{
			{7 * second, 1, true, 9, 0},
			{52 * second, 9, true, 0, 0},
			{52 * second, 1, false, 0, 15 * second},
			{67*second - 1, 1, false, 0, 1},
			{67 * second, 1, true, 9, 0},
		}},
		"a bucket refills continuously, up to its size": {bucket(5, 5, 15*time.Minute), []step{
			{0, 5, true, 0, 0}, {time.Minute, 1, false, 0, 2 * time.Minute}, {3 * time.Minute, 1, true, 0, 0}, {year, 0, true, 5, 0},
		}},
		"the largest window does not overflow": {sliding(trillion, year), []step{
			{0, trillion, true, 0, 0}, {year + year/2, 0, true, trillion / 2, 0},
		}},
		"the largest bucket does not overflow": {bucket(trillion, trillion, time.Millisecond), []step{
			{0, trillion, true, 0, 0}, {0, trillion, false, 0, time.Millisecond}, {year, 1, true, trillion - 1, 0},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			onTestClock(t, story.config, func(t *testing.T, limiter *ratelimit.Limiter) {
				start := time.Now()
				for _, want := range story.steps {
					time.Sleep(time.Until(start.Add(want.at)))
					got, err := limiter.Look(t.Context(), "key")
					require.NoError(t, err)
					if want.take > 0 {
						got = take(t, limiter, "key", want.take)
					}
					require.Equal(t, want, step{want.at, want.take, got.Allowed, got.Remaining, got.RetryAfter})
				}
			})
		})
	}
}

func TestFrequentCallsDoNotStopABucketFromRefilling(t *testing.T) {
	for pause, want := range map[time.Duration]int{600 * time.Millisecond: 17, 100 * time.Millisecond: 25} {
		onTestClock(t, bucket(5, 2, second), func(t *testing.T, limiter *ratelimit.Limiter) {
			passed := 0
			for elapsed := time.Duration(0); elapsed <= 10*second; elapsed += pause {
				if take(t, limiter, "key", 1).Allowed {
					passed++
				}
				time.Sleep(pause)
			}
			require.Equal(t, want, passed, "a call every %s", pause)
		})
	}
}

func TestReservationsQueueForFutureTokens(t *testing.T) {
	onTestClock(t, bucket(10, 1, time.Minute), func(t *testing.T, limiter *ratelimit.Limiter) {
		reserve := func(tokens int64, maxWait time.Duration) ratelimit.Decision {
			decision, err := limiter.Reserve(t.Context(), "key", tokens, maxWait)
			require.NoError(t, err)
			decision.At = time.Time{}
			return decision
		}
		require.Equal(t, ratelimit.Decision{Allowed: true, ResetAfter: time.Minute}, reserve(10, time.Hour))
		require.Equal(t, ratelimit.Decision{RetryAfter: 100 * second, ResetAfter: time.Minute}, reserve(5, 200*second))
		require.Equal(t, ratelimit.Decision{Allowed: true, Wait: 300 * second, ResetAfter: 360 * second}, reserve(5, 300*second))
		require.Equal(t, 360*second, take(t, limiter, "key", 1).RetryAfter, "booked tokens are not given away")
	})
}

func TestARefundReachesOnlyTheWindowThatWasCharged(t *testing.T) {
	for _, config := range []ratelimit.Config{fixed(3, time.Minute), sliding(3, time.Minute), bucket(3, 3, time.Minute)} {
		onTestClock(t, config, func(t *testing.T, limiter *ratelimit.Limiter) {
			first, next := take(t, limiter, "key", 1), take(t, limiter, "key", 2)
			require.NoError(t, limiter.Refund(t.Context(), "key", 2, next.At))
			require.EqualValues(t, 1, take(t, limiter, "key", 1).Remaining)

			time.Sleep(2 * time.Minute)
			require.True(t, take(t, limiter, "key", 3).Allowed)
			require.NoError(t, limiter.Refund(t.Context(), "key", 1, first.At))
			require.False(t, take(t, limiter, "key", 1).Allowed)
		})
	}
}

func TestKeysAreCountedAndResetApart(t *testing.T) {
	onTestClock(t, fixed(1, time.Hour), func(t *testing.T, limiter *ratelimit.Limiter) {
		long := strings.Repeat("k", 1000)
		keys := []string{"a", "A", long, long + "!", kv.Digest(long)}
		for _, key := range keys {
			require.True(t, take(t, limiter, key, 1).Allowed, key)
		}
		require.NoError(t, limiter.Reset(t.Context(), long))
		for _, key := range keys {
			require.Equal(t, key == long, take(t, limiter, key, 1).Allowed, key)
		}
	})
}

func TestALoweredLimitAppliesToWhatWasAlreadyTaken(t *testing.T) {
	store := kv.NewMemory()
	for _, configs := range [][2]ratelimit.Config{
		{fixed(100, time.Hour), fixed(5, time.Hour)},
		{sliding(100, time.Hour), sliding(5, time.Hour)},
		{bucket(100, 1, time.Hour), bucket(5, 1, time.Hour)},
	} {
		before, err := ratelimit.New(store, "test", configs[0])
		require.NoError(t, err)
		after, err := ratelimit.New(store, "test", configs[1])
		require.NoError(t, err)
		require.EqualValues(t, 50, take(t, before, "key", 50).Remaining)
		decision := take(t, after, "key", 1)
		require.False(t, decision.Allowed)
		require.Zero(t, decision.Remaining)
	}
}

func TestImpossibleRequestsAreErrors(t *testing.T) {
	onTestClock(t, fixed(10, second), func(t *testing.T, limiter *ratelimit.Limiter) {
		for _, tokens := range []int64{-1, 0, 11} {
			_, err := limiter.Consume(t.Context(), "key", tokens)
			require.ErrorIs(t, err, ratelimit.ErrTokens)
		}
		_, err := limiter.Reserve(t.Context(), "key", 1, second)
		require.ErrorIs(t, err, ratelimit.ErrNotBucket)
	})
	for config, want := range map[ratelimit.Config]string{
		{Limit: 1, Interval: second}: "policy must be",
		fixed(0, second):             "limit must be",
		sliding(1, 0):                "interval must be",
		bucket(1, 0, second):         "refill must be",
		bucket(1e12, 1, time.Hour):   "ten years",
		{Policy: ratelimit.FixedWindow, Limit: 1, Refill: 1, Interval: second}: "refill is only",
	} {
		_, err := ratelimit.New(kv.NewMemory(), "test", config)
		require.ErrorContains(t, err, want)
	}
}
