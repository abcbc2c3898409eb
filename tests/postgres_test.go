package tests

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestEveryTableMayBeInAPublication(t *testing.T) {
	t.Parallel()
	for _, database := range []string{"new", "upgraded"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			c := harness.New(t, harness.Postgres, harness.Options{Nodes: 1})
			if database == "upgraded" {
				harness.LoadFormat1(t, c.DB)
			}
			c.Exec(`CREATE PUBLICATION everything FOR ALL TABLES`)
			c.StartAll()
			assert.Len(t, c.Admin().Get(c.Order("paid")+"/history").Want(200).Items("data"), 3)
			c.Admin().Get("/events").Want(200)

			var tables []string
			require.NoError(t, c.SQL().Select(&tables, `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
				AND relkind = 'r' AND relreplident <> 'f' AND pg_get_replica_identity_index(oid) IS NULL`))
			assert.Empty(t, tables, "each table needs a primary key or a REPLICA IDENTITY")
		})
	}
}

func TestTheFirstSchemaOfTheSearchPathIsAShopOfItsOwn(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Postgres, harness.Options{})
	live, staging := c.Admin().On(c.Node(0)), c.Node(1)
	order := c.Order("paid")
	staging.Kill()

	staging.DB += "&search_path=staging,public"
	require.ErrorContains(t, staging.TryStart(), "search_path begins with the schema staging")
	c.Exec(`CREATE SCHEMA staging`)
	staging.Start()
	c.Admin().On(staging).Get(order).Want(404)
	c.Admin().On(staging).Post("/articles", `{"title": "A trial"}`).Want(201)
	assert.Len(t, c.Admin().On(staging).Get("/events").Items("data"), 1)
	assert.Empty(t, live.All("/articles"))
	live.Get(order).Want(200)
}

func TestCommitsFollowTheServersSynchronousCommitButAreNeverOff(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Postgres, harness.Options{Nodes: 1, OwnPostgres: true, DBParams: "pool_max_conns=1"})
	// A deferred trigger runs inside COMMIT. It notes the server's level, and the one that is in force.
	c.Exec(`CREATE TABLE levels (id BIGINT, levels TEXT);
		CREATE FUNCTION note_levels() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO levels SELECT NEW.id, reset_val || ' ' || setting FROM pg_settings WHERE name = 'synchronous_commit';
			RETURN NULL;
		END $$;
		CREATE CONSTRAINT TRIGGER note_levels AFTER INSERT ON articles INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_levels()`)
	commit := func() (server, used string) {
		var levels string
		id := c.Admin().Post("/articles", `{"title": "Level"}`).Want(201).Int("id")
		require.NoError(t, c.SQL().Get(&levels, `SELECT levels FROM levels WHERE id = $1`, id))
		server, used, _ = strings.Cut(levels, " ")
		return server, used
	}
	for _, level := range [][2]string{{"remote_apply", "remote_apply"}, {"off", "on"}, {"remote_write", "remote_write"}} {
		require.NoError(t, c.Postgres.Set(t.Context(), "synchronous_commit = "+level[0]))
		harness.Eventually(t, "the node's session has heard of the change", func() bool {
			server, _ := commit()
			return server == level[0]
		})
		_, used := commit() // the one before may have begun under the old level
		assert.Equal(t, level[1], used)
	}
}

func TestWritesThatWaitForOneRowLeaveThePoolToOthers(t *testing.T) {
	t.Parallel()
	const debits = 48
	for _, pool := range []string{"1", "2", "16"} {
		t.Run(pool, func(t *testing.T) {
			t.Parallel()
			c := harness.Start(t, harness.Postgres, harness.Options{Nodes: 1, DBParams: "pool_max_conns=" + pool})
			backend, held, other := c.As("backend"), c.Wallet("ada", debits), c.Wallet("bob", 10)
			holder, err := c.SQL().Begin()
			require.NoError(t, err)
			t.Cleanup(func() { _ = holder.Rollback() }) // it has ended, unless the test failed
			_, err = holder.Exec(`SELECT FROM wallets WHERE id = $1 FOR UPDATE`, harness.ID(held))
			require.NoError(t, err)

			var answered atomic.Int64
			answers := harness.Together(t, debits+1, func(i int) *harness.Response {
				if i < debits {
					defer answered.Add(1)
					return backend.Keyed().Post(held+"/debits", `{"amount": 1}`)
				}
				defer holder.Rollback() //nolint:errcheck // the debits show that it worked
				harness.Eventually(t, "the debits have arrived", func() bool { return inFlight(c) == debits || answered.Load() > 0 })
				backend.Get(held).Want(200)
				unrelated := backend.Keyed().Post(other+"/debits", `{"amount": 1}`)
				assert.Zero(t, answered.Load(), "the unrelated write waited until a debit gave up")
				return unrelated
			})
			assert.Equal(t, map[int]int{201: debits + 1}, harness.Statuses(answers))
			backend.Get(held).Has(`{"balance": 0}`)
		})
	}
}
