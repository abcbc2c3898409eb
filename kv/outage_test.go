package kv_test

import (
	"context"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/kv"
	"orderd/kv/memcached"
	"orderd/kv/redis"
)

func eachServer(t *testing.T, test func(*testing.T, *testservers.Server, kv.Store)) {
	t.Helper()
	t.Run("redis", func(t *testing.T) {
		t.Parallel()
		server := testservers.NewRedis(t, testservers.RedisOptions{})
		test(t, server.Server, twice(t, redis.Open, server.URL)[0])
	})
	t.Run("memcached", func(t *testing.T) {
		t.Parallel()
		server := testservers.NewMemcached(t)
		test(t, server.Server, twice(t, memcached.Open, server.URL)[0])
	})
}

func TestAStoppedServerIsAnOutageThatEndsUnaided(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, server *testservers.Server, store kv.Store) {
		// Many connections are left idle, to be found dead later.
		var wg sync.WaitGroup
		for i := range 100 {
			wg.Go(func() {
				_, err := increment(t.Context(), store, strconv.Itoa(i))
				assert.NoError(t, err)
			})
		}
		wg.Wait()

		server.Stop()
		for range 10 {
			_, err := increment(t.Context(), store, "key")
			require.ErrorIs(t, err, kv.ErrUnavailable)
		}
		require.ErrorIs(t, store.Ping(t.Context()), kv.ErrUnavailable)

		require.NoError(t, server.Start())
		awaitRecovery(t, store)
		for i := range 100 {
			put(t, store, strconv.Itoa(i), "back", time.Hour)
		}
	})
}

func TestAFrozenServerHoldsNoCaller(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, server *testservers.Server, store kv.Store) {
		put(t, store, "key", "before", time.Hour)
		require.NoError(t, syscall.Kill(server.PID(), syscall.SIGSTOP))
		// The signal takes a moment to stop every thread.
		var err error
		require.Eventually(t, func() bool {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			err = store.Ping(ctx)
			return err != nil
		}, patience, time.Millisecond)
		require.ErrorIs(t, err, context.DeadlineExceeded)

		_, err = increment(t.Context(), store, "key")
		require.ErrorIs(t, err, kv.ErrUnavailable)
		require.NotErrorIs(t, err, context.DeadlineExceeded, "the caller had no deadline")

		require.NoError(t, syscall.Kill(server.PID(), syscall.SIGCONT))
		awaitRecovery(t, store)
		require.Equal(t, "before", get(t, store, "key"))
	})
}

func TestServersForgetExpiredRecords(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, _ *testservers.Server, store kv.Store) {
		put(t, store, "key", "brief", time.Millisecond)
		require.Eventually(t, func() bool { return get(t, store, "key") == "" }, patience, 50*time.Millisecond)
	})
}

func awaitRecovery(t *testing.T, store kv.Store) {
	t.Helper()
	require.Eventually(t, func() bool { return store.Ping(t.Context()) == nil }, patience, 10*time.Millisecond)
}
