package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func awaitReadiness(t *testing.T, c *harness.Cluster, status int) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint("/readyz answers ", status), func() bool { return c.Anonymous().Get("/readyz").Status == status })
}

func TestReadinessFollowsWhetherPostgresTakesWrites(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Postgres, harness.Options{OwnPostgres: true, Nodes: 1})
	for _, setting := range [][2]string{{"default_transaction_read_only", "on"}, {"synchronous_standby_names", "away"}} {
		c.Exec(fmt.Sprintf(`ALTER SYSTEM SET %s = '%s'`, setting[0], setting[1]))
		c.Exec(`SELECT pg_reload_conf()`)
		awaitReadiness(t, c, 503)
		c.Exec(`ALTER SYSTEM RESET ` + setting[0])
		c.Exec(`SELECT pg_reload_conf()`)
		awaitReadiness(t, c, 200)
	}
	c.Exec(`UPDATE schema_format SET version = version + 1`)
	c.Anonymous().Get("/readyz").Want(503)
}

func TestReadinessWritesNothing(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	c.Order("cart")
	before := readFile(t, c.DB+"-wal")
	for range 20 {
		c.Anonymous().Get("/readyz").Want(200)
	}
	assert.True(t, before == readFile(t, c.DB+"-wal"), "the WAL has changed") //nolint:testifylint // Equal would print both files
}

func TestANodeWhoseConnectionsAreAllBusyIsReady(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Postgres, harness.Options{Nodes: 1, DBParams: "pool_max_conns=1"})
	holder, err := c.SQL().Beginx()
	require.NoError(t, err)
	_, err = holder.Exec(`LOCK TABLE articles`)
	require.NoError(t, err)
	harness.Together(t, 2, func(i int) *harness.Response {
		if i == 0 {
			return c.Admin().Get("/articles/1")
		}
		defer holder.Rollback() //nolint:errcheck // it changed nothing
		harness.Eventually(t, "the read has the node's one connection", func() bool {
			return c.QueryInt(`SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'articles'::REGCLASS`) > 0
		})
		return c.Anonymous().Get("/readyz").Want(200)
	})
}

func TestANodeIsNotReadyWhileAnotherProgramKeepsSQLiteLocked(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	holder, err := c.SQL().Beginx()
	require.NoError(t, err)
	_, err = holder.Exec(`UPDATE counters SET value = value`)
	require.NoError(t, err)
	c.Admin().Post("/orders", newOrderBody).Problem(503, "unavailable")
	c.Anonymous().Get("/readyz").Want(503)
	require.NoError(t, holder.Rollback())
	awaitReadiness(t, c, 200)
}
