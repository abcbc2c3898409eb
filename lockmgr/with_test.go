package lockmgr

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/kv"
)

const ttl = 30 * time.Second

func TestWithHoldsUntilTheWorkHasCleanedUp(t *testing.T) {
	withRivals(t, func(t *testing.T, m, rival *Manager) {
		t.Helper()
		mustAcquire(t, rival, 2*ttl, 0)
		failed := errors.New("the work failed")
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		err := With(ctx, m, "a", ttl, 3*ttl, func(ctx context.Context, _ *Held) error {
			<-ctx.Done()
			assert.Equal(t, context.DeadlineExceeded, context.Cause(ctx))
			time.Sleep(5 * ttl)
			_, err := rival.Acquire(ctx, "a", ttl, 0)
			require.ErrorIs(t, err, ErrLocked)
			return failed
		})
		assert.Equal(t, failed, err)
		mustAcquire(t, rival, ttl, 0)
	})
}

func TestWithReleasesAfterAPanic(t *testing.T) {
	m := NewManager(kv.NewMemory())
	assert.Panics(t, func() {
		_ = With(t.Context(), m, "a", ttl, 0, func(context.Context, *Held) error { panic("the work") })
	})
	mustAcquire(t, m, ttl, 0)
}

func TestWithStopsTheWorkInTimeWhenTheStoreHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, start := &switched{Store: kv.NewMemory()}, time.Now()
		err := With(t.Context(), NewManager(store), "a", ttl, 0, func(ctx context.Context, _ *Held) error {
			store.hung.Store(true)
			<-ctx.Done()
			assert.Equal(t, ttl-ttl/10, time.Since(start))
			return nil
		})
		require.ErrorIs(t, err, ErrLost)
		assert.LessOrEqual(t, time.Since(start), ttl+releaseTimeout)
	})
}

func TestWithWhenTheStoreFails(t *testing.T) {
	empty := func(s *switched) {
		_ = s.Update(t.Context(), "lock:a", func([]byte, time.Time) (kv.Record, bool) { return kv.Record{}, true })
	}
	for name, c := range map[string]struct {
		fault     func(*switched)
		work, ran time.Duration
		want      error
	}{
		"emptied":                  {empty, time.Hour, ttl / 3, ErrLost},
		"emptied before a refresh": {empty, time.Second, time.Second, ErrLost},
		"down":                     {func(s *switched) { s.down.Store(true) }, time.Hour, ttl - ttl/10, ErrLost},
		"down for a while": {func(s *switched) {
			s.down.Store(true)
			time.AfterFunc(ttl*3/4, func() { s.down.Store(false) })
		}, time.Hour, time.Hour, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store, start := &switched{Store: kv.NewMemory()}, time.Now()
				err := With(t.Context(), NewManager(store), "a", ttl, 0, func(ctx context.Context, _ *Held) error {
					c.fault(store)
					select {
					case <-ctx.Done():
						require.ErrorIs(t, context.Cause(ctx), ErrLost)
					case <-time.After(c.work):
					}
					return nil
				})
				require.ErrorIs(t, err, c.want)
				assert.Equal(t, c.ran, time.Since(start))
			})
		})
	}
}
