package kv_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/kv"
)

const roundTrip = 10 * time.Millisecond

// distant is the memory store at the end of a slow line, which shows on a test clock how often and how long it is used.
type distant struct {
	kv.Store
	tries  atomic.Int64
	losses atomic.Int64 // races still to lose
	frozen atomic.Bool
}

func (d *distant) Try(ctx context.Context, key string, change kv.Change) error {
	d.tries.Add(1)
	if d.frozen.Load() {
		<-ctx.Done()
		return ctx.Err()
	}
	time.Sleep(roundTrip)
	if d.losses.Add(-1) >= 0 {
		change(nil, time.Now())
		return kv.ErrRaced
	}
	return d.Update(ctx, key, change)
}

func withDistant(t *testing.T, test func(*testing.T, *distant, kv.Store)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		backend := &distant{Store: kv.NewMemory()}
		store := kv.NewShared(backend, time.Second)
		defer store.Close()
		test(t, backend, store)
	})
}

func TestQueuedUpdatesKeepTheirOrderAndShareARoundTrip(t *testing.T) {
	withDistant(t, func(t *testing.T, backend *distant, store kv.Store) {
		for place := range uint64(50) {
			go func() {
				n, err := increment(t.Context(), store, "key")
				assert.NoError(t, err)
				assert.Equal(t, place+1, n)
			}()
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		require.EqualValues(t, 2, backend.tries.Load(), "one for the first caller, one for all behind it")
	})
}

func TestAChangeDoesNotRunAfterItsCallerLeft(t *testing.T) {
	withDistant(t, func(t *testing.T, _ *distant, store kv.Store) {
		ctx, cancel := context.WithTimeout(t.Context(), roundTrip/2)
		defer cancel()
		_, err := increment(ctx, store, "key")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.Empty(t, get(t, store, "key"))
	})
}

func TestContentionIsNotAnOutage(t *testing.T) {
	withDistant(t, func(t *testing.T, backend *distant, store kv.Store) {
		backend.losses.Store(500)
		n, err := increment(t.Context(), store, "key")
		require.NoError(t, err)
		require.EqualValues(t, 1, n)
	})
}

func TestOnlyTheFirstCallerWaitsForAFrozenStore(t *testing.T) {
	withDistant(t, func(t *testing.T, backend *distant, store kv.Store) {
		backend.frozen.Store(true)
		require.ErrorIs(t, store.Ping(t.Context()), kv.ErrUnavailable)
		for range 100 {
			time.Sleep(100 * time.Millisecond)
			start := time.Now()
			require.ErrorIs(t, store.Ping(t.Context()), kv.ErrUnavailable)
			require.Zero(t, time.Since(start))
		}
		backend.frozen.Store(false)
		time.Sleep(2 * time.Second)
		require.NoError(t, store.Ping(t.Context()))
	})
}
