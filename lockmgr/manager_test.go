package lockmgr

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/kv"
)

// switched is a store that a test can switch off.
type switched struct {
	kv.Store
	down, hung atomic.Bool
}

func (s *switched) Update(ctx context.Context, key string, change kv.Change) error {
	if s.hung.Load() {
		select {
		case <-ctx.Done():
		case <-time.After(time.Hour):
		}
		return kv.ErrUnavailable
	}
	if s.down.Load() {
		return kv.ErrUnavailable
	}
	return s.Store.Update(ctx, key, change)
}

func mustAcquire(t *testing.T, m *Manager, ttl, wait time.Duration) *Held {
	t.Helper()
	h, err := m.Acquire(t.Context(), "a", ttl, wait)
	require.NoError(t, err)
	return h
}

func assertLocked(t *testing.T, m *Manager) {
	t.Helper()
	_, err := m.Acquire(t.Context(), "a", time.Second, 0)
	assert.ErrorIs(t, err, ErrLocked)
}

// withRivals runs a test on a fake clock: with the rival in the holder's process, with and without a store, and in another.
func withRivals(t *testing.T, test func(t *testing.T, m, rival *Manager)) {
	t.Helper()
	for _, name := range []string{"no store", "one manager", "two managers"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := NewManager(kv.NewMemory())
				if name == "no store" {
					m = NewManager(nil)
				}
				rival := m
				if name == "two managers" {
					rival = NewManager(m.store)
				}
				test(t, m, rival)
			})
		})
	}
}

func TestWaitIsBounded(t *testing.T) {
	withRivals(t, func(t *testing.T, m, rival *Manager) {
		t.Helper()
		held := mustAcquire(t, m, time.Minute, 0)
		for _, wait := range []time.Duration{0, time.Second} {
			start := time.Now()
			_, err := rival.Acquire(t.Context(), "a", time.Minute, wait)
			require.ErrorIs(t, err, ErrLocked)
			assert.Equal(t, wait, time.Since(start))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := rival.Acquire(ctx, "a", time.Minute, time.Hour)
		require.ErrorIs(t, err, context.DeadlineExceeded)

		require.NoError(t, held.Release(t.Context()))
		require.NoError(t, mustAcquire(t, rival, time.Minute, 0).Release(t.Context()))
		assert.Empty(t, rival.queue.waiters)
	})
}

func TestLapsedHolderCannotHarmTheNext(t *testing.T) {
	withRivals(t, func(t *testing.T, m, rival *Manager) {
		t.Helper()
		start := time.Now()
		paused := mustAcquire(t, m, time.Second, 0)
		require.NoError(t, paused.Refresh(t.Context(), 2*time.Second))
		next := mustAcquire(t, rival, time.Minute, time.Minute)
		assert.WithinRange(t, time.Now(), start.Add(2*time.Second), start.Add(2*time.Second+lastPoll))

		require.ErrorIs(t, paused.Refresh(t.Context(), time.Second), ErrLost)
		require.ErrorIs(t, paused.Release(t.Context()), ErrLost)
		assertLocked(t, m)
		require.NoError(t, next.Release(t.Context()))
		require.ErrorIs(t, next.Release(t.Context()), ErrLost)
	})
}

func TestWaitersAreServedInOrderAndAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, start := NewManager(kv.NewMemory()), time.Now()
		first := mustAcquire(t, m, time.Minute, 0)
		want, got := make([]int, maxWaiters), []int{}
		for i := range maxWaiters {
			want[i] = i
			go func() {
				if h, err := m.Acquire(t.Context(), "a", time.Minute, time.Minute); assert.NoError(t, err) {
					got = append(got, i)
					assert.NoError(t, h.Release(t.Context()))
				}
			}()
			synctest.Wait()
		}
		_, err := m.Acquire(t.Context(), "a", time.Minute, time.Minute)
		require.ErrorIs(t, err, ErrLocked, "the queue is full")
		require.NoError(t, first.Release(t.Context()))
		synctest.Wait()
		assert.Equal(t, want, got)
		assert.Zero(t, time.Since(start))
	})
}

func TestNeverTwoHoldersWhileWaitersGiveUp(t *testing.T) {
	store := kv.NewMemory()
	managers := []*Manager{NewManager(store), NewManager(store)}
	var inside atomic.Int32
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			for n := range 500 {
				h, err := managers[i%2].Acquire(t.Context(), "a", time.Hour, time.Duration(n)*time.Microsecond/10)
				if err != nil {
					assert.Equal(t, ErrLocked, err)
					continue
				}
				assert.EqualValues(t, 1, inside.Add(1))
				time.Sleep(time.Microsecond)
				inside.Add(-1)
				assert.NoError(t, h.Release(t.Context()))
			}
		})
	}
	wg.Wait()
	for _, m := range managers {
		assert.Empty(t, m.queue.waiters)
	}
}

func TestStoreOutage(t *testing.T) {
	store := &switched{Store: kv.NewMemory()}
	m := NewManager(store)
	held := mustAcquire(t, m, time.Hour, 0)
	store.down.Store(true)
	require.ErrorIs(t, held.Release(t.Context()), kv.ErrUnavailable)
	_, err := m.Acquire(t.Context(), "a", time.Hour, time.Hour)
	require.ErrorIs(t, err, kv.ErrUnavailable)

	m.FailOpen = true
	held = mustAcquire(t, m, time.Hour, 0)
	assert.True(t, held.Local())
	assertLocked(t, m)
	require.NoError(t, held.Release(t.Context()))

	store.down.Store(false)
	assert.False(t, mustAcquire(t, m, time.Hour, 0).Local(), "the record that the failed release left does not block")
}
