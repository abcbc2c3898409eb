package postgres

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
	"orderd/internal/testservers"
)

func TestKeptStatementsAreBounded(t *testing.T) {
	t.Parallel()
	db, err := Open(t.Context(), engine.Config{Source: testservers.PostgresURL(t) + "&pool_max_conns=1", Create: true, Schema: `SELECT 1`})
	require.NoError(t, err)
	defer db.Close()
	for i := range keptQueries + 100 {
		var sum int
		require.NoError(t, engine.Get(t.Context(), db.Lists(), &sum, fmt.Sprintf(`SELECT %d + ?`, i), 1))
		require.Equal(t, i+1, sum)
	}
	var inNode, onServer int
	for range rebound.Range {
		inNode++
	}
	assert.LessOrEqual(t, inNode, keptQueries)
	require.NoError(t, engine.Get(t.Context(), db.Reads(), &onServer, `SELECT count(*) FROM pg_prepared_statements`))
	assert.Less(t, onServer, 600)
}
