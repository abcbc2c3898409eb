package store

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/share"
)

func TestOneCallersListsHoldUpNobodyElse(t *testing.T) {
	// Shares are the process's, so the engines take turns.
	for name, source := range Engines {
		t.Run(name, func(t *testing.T) {
			db := OpenForTest(t, source(t))
			greedy, hangUp := context.WithCancel(share.For(t.Context(), share.Caller{Name: "greedy", IsKey: true}))
			defer hangUp()
			var lists sync.WaitGroup
			var running atomic.Int64
			for range 100 {
				lists.Go(func() {
					_ = Each(db.List(greedy), `SELECT 1 AS one`, nil, func(*struct{ One int }) bool {
						running.Add(1)
						<-greedy.Done()
						return false
					})
				})
			}
			require.Eventually(t, func() bool { return running.Load() == 3 }, Patience, time.Millisecond)

			for _, caller := range []share.Caller{{Name: "shop", IsKey: true}, {Name: "customer:ada"}} {
				require.NoError(t, db.List(share.For(t.Context(), caller)).Get(new(int), `SELECT 1`))
			}
			require.NoError(t, db.Read(greedy).Get(new(int), `SELECT 1`))
			require.NoError(t, db.Write(greedy, put("beside")))
			hangUp()
			lists.Wait()
			assert.EqualValues(t, 3, running.Load(), "those that were waiting are never run")
		})
	}
}

func TestAListStopsWithItsCaller(t *testing.T) {
	OnBoth(t, func(t *testing.T, db *DB) {
		endless := `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n`
		if db.Shared() {
			endless = `SELECT 1 FROM pg_sleep(5)`
		}
		for range 10 { // more than there are connections, so each of them is used again
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			require.Error(t, db.List(ctx).Get(new(int), endless))
			require.Error(t, db.Read(ctx).Get(new(int), endless), "a read is not begun for a caller that has left")
			cancel()
			require.NoError(t, db.List(t.Context()).Get(new(int), `SELECT 1`))
		}
	})
}
