package harness

import (
	"testing"

	"orderd/internal/testservers"
)

// StartOnPair returns a running cluster whose URL names a PostgreSQL primary and its synchronous standby.
func StartOnPair(tb testing.TB, options Options) (*Cluster, *testservers.Pair) {
	tb.Helper()
	Needs(tb, Postgres)
	pair := testservers.NewPair(tb)
	options.database = pair.URL
	return Start(tb, Postgres, options), pair
}
