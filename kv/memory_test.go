package kv_test

import (
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/kv"
	"orderd/ratelimit"
)

// Not parallel: it weighs the heap.
func TestAMillionKeysEvictNeitherALockNorARefusal(t *testing.T) {
	store := kv.NewMemory()
	limiter, err := ratelimit.New(store, "flood", ratelimit.Config{Policy: ratelimit.FixedWindow, Limit: 1, Interval: time.Hour})
	require.NoError(t, err)
	allowed := func(key string) bool {
		decision, err := limiter.Consume(t.Context(), key, 1)
		return err == nil && decision.Allowed
	}
	require.NoError(t, pin(t, store, "lock"))
	require.True(t, allowed("guesser"))
	require.False(t, allowed("guesser"))
	put(t, store, "regular", "first", time.Hour)
	put(t, store, "regular", "second", time.Hour)

	before, passed := heapInUse(), 0
	for i := range 1_000_000 {
		if allowed(strconv.Itoa(i)) {
			passed++
		}
	}
	require.Equal(t, 1_000_000, passed)
	require.Less(t, heapInUse()-before, int64(64<<20))

	require.Equal(t, "held", get(t, store, "lock"))
	require.Equal(t, "second", get(t, store, "regular"))
	require.False(t, allowed("guesser"))
}

func TestAStoreFullOfLocksTakesNewKeysOnlyWhenTheyExpire(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store := kv.NewMemory()
		var err error
		var last string
		for i := 0; i < 300_000 && err == nil; i++ {
			last = strconv.Itoa(i)
			err = pin(t, store, last)
		}
		require.ErrorIs(t, err, kv.ErrUnavailable)
		require.Equal(t, "held", get(t, store, "0"))

		time.Sleep(time.Hour)
		require.NoError(t, pin(t, store, last))
	})
}

func pin(t *testing.T, store kv.Store, key string) error {
	return store.Update(t.Context(), key, func(_ []byte, now time.Time) (kv.Record, bool) {
		return kv.Record{Value: []byte("held"), Expires: now.Add(time.Hour), Pinned: true}, true
	})
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
