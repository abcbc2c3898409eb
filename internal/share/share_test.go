package share

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoCallerAndNoKindTakesEverything(t *testing.T) {
	p := New("things", Size{Each: 3, All: 4}, Size{Each: 1, All: 2})
	as := func(name string, isKey bool) context.Context { return For(t.Context(), Caller{name, isKey}) }
	shop, desk := as("shop", true), as("desk", true)
	ada, bob, eve := as("ada", false), as("bob", false), as("eve", false)

	require.NoError(t, p.TryTake(ada, 1))
	require.ErrorContains(t, p.TryTake(ada, 1), "You have too many things")
	require.NoError(t, p.TryTake(bob, 1))
	require.ErrorContains(t, p.TryTake(eve, 1), "The server has too many things")
	require.NoError(t, p.TryTake(shop, 3))
	require.Error(t, p.TryTake(desk, 2))
	require.NoError(t, p.TryTake(desk, 1))
	require.NoError(t, p.TryTake(t.Context(), 100), "the server's own work")

	p.Give(ada, 1)
	require.NoError(t, p.TryTake(eve, 1))
	p.Give(bob, 1)
	p.Give(eve, 1)
	p.Give(shop, 3)
	p.Give(desk, 1)
	assert.Empty(t, p.holders)
}

func TestALongQueueDelaysAnotherCallerByOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New("things", Size{}, Size{Each: 1, All: 1})
		eve, ada := For(t.Context(), Caller{Name: "eve"}), For(t.Context(), Caller{Name: "ada"})
		require.NoError(t, p.Take(eve))
		outcomes := make(chan error)
		for range 100 {
			go func() { outcomes <- p.Take(eve) }()
		}
		synctest.Wait()
		go func() {
			synctest.Wait()
			p.Give(eve, 1)
		}()
		require.NoError(t, p.Take(ada))
		for range 100 {
			require.Error(t, <-outcomes, "no wait is endless")
		}
		p.Give(ada, 1)
		assert.Empty(t, p.holders)
	})
}
