package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Format1 returns a file of tests/testdata/format1, where make.sh says what is in the shop that orderd 0.1 wrote.
func Format1(tb testing.TB, name string) []byte {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(Root(tb), "tests", "testdata", "format1", name))
	require.NoError(tb, err)
	return content
}

// LoadFormat1 puts that shop at a SQLite path, or into an empty PostgreSQL database. The next start upgrades it:
//
//	c := harness.New(t, setup, harness.Options{})
//	harness.LoadFormat1(t, c.DB)
//	c.StartAll()
func LoadFormat1(tb testing.TB, source string) {
	tb.Helper()
	if !strings.HasPrefix(source, "postgres://") {
		require.NoError(tb, os.WriteFile(source, Format1(tb, "shop.sqlite"), 0o600))
		return
	}
	conn, err := pgx.Connect(tb.Context(), source)
	require.NoError(tb, err)
	defer conn.Close(tb.Context())
	_, err = conn.Exec(tb.Context(), string(Format1(tb, "shop.sql")))
	require.NoError(tb, err)
}
