package kv_test

import (
	"context"
	"encoding/binary"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/kv"
	"orderd/kv/file"
	"orderd/kv/memcached"
	"orderd/kv/redis"
	"orderd/ratelimit"
)

// patience bounds waits for what should take milliseconds, on a very busy machine.
const patience = 30 * time.Second

// stores opens each kind of store twice on the same place, as two nodes would.
var stores = map[string]func(*testing.T) [2]kv.Store{
	"memory": func(*testing.T) [2]kv.Store {
		m := kv.NewMemory()
		return [2]kv.Store{m, m}
	},
	"file": func(t *testing.T) [2]kv.Store { return twice(t, file.Open, t.TempDir()) },
	"redis": func(t *testing.T) [2]kv.Store {
		return twice(t, redis.Open, testservers.NewRedis(t, testservers.RedisOptions{}).URL)
	},
	"memcached": func(t *testing.T) [2]kv.Store { return twice(t, memcached.Open, testservers.NewMemcached(t).URL) },
	"sqlite":    onSQLite,
	"postgres":  onPostgres,
}

func TestEveryStore(t *testing.T) {
	t.Parallel()
	promises := map[string]func(*testing.T, [2]kv.Store){
		"keeps and deletes any bytes under any key": keepsAnything,
		"writes nothing for a refusal":              refusalWritesNothing,
		"tells the time":                            tellsTheTime,
		"keeps a record until it expires":           keepsUntilExpiry,
		"loses no update in a race":                 losesNoUpdate,
		"shares a limit exactly":                    sharesALimit,
	}
	for name, open := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			nodes := open(t)
			require.NoError(t, nodes[0].Ping(t.Context()))
			for promise, check := range promises {
				t.Run(promise, func(t *testing.T) { check(t, nodes) })
			}
		})
	}
}

func keepsAnything(t *testing.T, nodes [2]kv.Store) {
	long := strings.Repeat("k", 2000)
	keys := []string{"", "a", "A", "a b\r\nflush_all", "../a", "\x00\xff", "ü", long + "1", long + "2"}
	for _, key := range keys {
		require.Empty(t, get(t, nodes[0], key))
		put(t, nodes[0], key, "\x00\xff\r\n"+key, time.Hour)
	}
	for _, key := range keys {
		require.Equal(t, "\x00\xff\r\n"+key, get(t, nodes[1], key))
		put(t, nodes[1], key, "", 0)
		require.Empty(t, get(t, nodes[0], key))
		put(t, nodes[1], key, "", 0)
		put(t, nodes[0], key, "again", time.Hour)
		require.Equal(t, "again", get(t, nodes[1], key))
	}
}

func refusalWritesNothing(t *testing.T, nodes [2]kv.Store) {
	put(t, nodes[0], "kept", "before", time.Hour)
	for key, want := range map[string]string{"kept": "before", "absent": ""} {
		require.NoError(t, nodes[0].Update(t.Context(), key, func(_ []byte, now time.Time) (kv.Record, bool) {
			return kv.Record{Value: []byte("after"), Expires: now.Add(time.Hour)}, false
		}))
		require.Equal(t, want, get(t, nodes[1], key))
	}
}

func tellsTheTime(t *testing.T, nodes [2]kv.Store) {
	var told time.Time
	before := time.Now()
	require.NoError(t, nodes[0].Update(t.Context(), "clock", func(_ []byte, now time.Time) (kv.Record, bool) {
		told = now
		return kv.Record{}, false
	}))
	require.WithinRange(t, told, before.Add(-time.Second), time.Now().Add(time.Second))
}

func keepsUntilExpiry(t *testing.T, nodes [2]kv.Store) {
	for _, lifetime := range []time.Duration{time.Minute, 31 * 24 * time.Hour, 20 * 365 * 24 * time.Hour} {
		put(t, nodes[0], "lasting", lifetime.String(), lifetime)
		require.Equal(t, lifetime.String(), get(t, nodes[1], "lasting"))
	}
	put(t, nodes[0], "lasting", "already expired", -time.Second)
	put(t, nodes[1], "lasting", "replaced", time.Hour)
	require.Equal(t, "replaced", get(t, nodes[0], "lasting"))
}

func losesNoUpdate(t *testing.T, nodes [2]kv.Store) {
	const callers, rounds = 32, 25
	var seen sync.Map
	var wg sync.WaitGroup
	for caller := range callers {
		wg.Go(func() {
			for range rounds {
				n, err := increment(t.Context(), nodes[caller%2], "counter")
				_, repeated := seen.LoadOrStore(n, true)
				assert.False(t, repeated, "two callers were given %d", n)
				assert.NoError(t, err)
			}
		})
	}
	wg.Wait()
	n, err := increment(t.Context(), nodes[0], "counter")
	require.NoError(t, err)
	require.EqualValues(t, callers*rounds+1, n)
}

func sharesALimit(t *testing.T, nodes [2]kv.Store) {
	for _, config := range []ratelimit.Config{
		{Policy: ratelimit.FixedWindow, Limit: 60, Interval: time.Hour},
		{Policy: ratelimit.SlidingWindow, Limit: 60, Interval: time.Hour},
		{Policy: ratelimit.TokenBucket, Limit: 60, Refill: 1, Interval: time.Hour},
	} {
		var passed atomic.Int64
		var wg sync.WaitGroup
		for call := range 300 {
			limiter, err := ratelimit.New(nodes[call%2], "shared", config)
			require.NoError(t, err)
			wg.Go(func() {
				decision, err := limiter.Consume(t.Context(), "key", 1)
				if assert.NoError(t, err) && decision.Allowed {
					passed.Add(1)
				}
			})
		}
		wg.Wait()
		require.EqualValues(t, 60, passed.Load(), config.Policy)
	}
}

func twice(t *testing.T, open func(string) (kv.Store, error), address string) (nodes [2]kv.Store) {
	t.Helper()
	for i := range nodes {
		store, err := open(address)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, store.Close()) })
		nodes[i] = store
	}
	return nodes
}

func get(t *testing.T, store kv.Store, key string) (value string) {
	t.Helper()
	require.NoError(t, store.Update(t.Context(), key, func(old []byte, _ time.Time) (kv.Record, bool) {
		value = string(old)
		return kv.Record{}, false
	}))
	return value
}

func put(t *testing.T, store kv.Store, key, value string, lifetime time.Duration) {
	t.Helper()
	require.NoError(t, store.Update(t.Context(), key, func(_ []byte, now time.Time) (kv.Record, bool) {
		return kv.Record{Value: []byte(value), Expires: now.Add(lifetime)}, true
	}))
}

func increment(ctx context.Context, store kv.Store, key string) (n uint64, err error) {
	err = store.Update(ctx, key, func(old []byte, now time.Time) (kv.Record, bool) {
		n, _ = binary.Uvarint(old)
		n++
		return kv.Record{Value: binary.AppendUvarint(nil, n), Expires: now.Add(time.Hour)}, true
	})
	return n, err
}
