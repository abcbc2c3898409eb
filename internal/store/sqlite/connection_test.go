package sqlite

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store/engine"
)

func TestAConnectionKeepsOnlyTheStatementsThatItUsedLast(t *testing.T) {
	c, err := connect(t.Context(), open(t, newPath(t)).pool)
	require.NoError(t, err)
	defer c.close()
	usual, err := c.prepare(t.Context(), `SELECT 1`)
	require.NoError(t, err)
	const padding = 1000
	for i := range 3 * maxKeptText / padding {
		var got int
		require.NoError(t, engine.Get(t.Context(), c, &got, fmt.Sprintf(`SELECT %*d`, padding, i)))
		require.Equal(t, i, got)
		require.NoError(t, engine.Get(t.Context(), c, &got, `SELECT 1`))
	}
	assert.LessOrEqual(t, len(c.statements), maxKeptText/padding)
	assert.Same(t, usual, c.statements[`SELECT 1`])
}
