package tests

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// cloneDatabase copies a PostgreSQL database that nobody uses, and returns the copy's URL.
func cloneDatabase(t *testing.T, source string) string {
	t.Helper()
	at, err := url.Parse(source)
	require.NoError(t, err)
	original, clone := at.Path[1:], harness.Unique("clone")
	at.Path = "/postgres"
	conn, err := pgx.Connect(t.Context(), at.String())
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), fmt.Sprintf(`CREATE DATABASE %q TEMPLATE %q`, clone, original))
	require.NoError(t, err)
	at.Path = "/" + clone
	return at.String()
}

func TestRestoreKeepsTheOldFilesAndWhatTheyRevoked(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	kept, leaked := c.Key("kept", "backend"), c.Key("leaked", "backend")
	token := c.Bearer(leaked.Post("/tokens", `{"customer_id": "ann"}`).Want(201).Str("token"))
	mustRun(t, c, "backup", "saved.db")
	backup := readFile(t, c.Dir, "saved.db")
	c.Admin().Delete("/keys/2").Want(204)
	c.Order("cart")

	for round := 1; round <= 2; round++ {
		c.KillAll()
		printed := mustRun(t, c, "restore", "saved.db")
		for _, said := range []string{"Key 2 (leaked)", "Stripe", "erasures", c.DB + ".replaced-"} {
			assert.Contains(t, printed, said)
		}
		requirePrivate(t, c.DB)
		c.StartAll()
		kept.Get("/me").Want(200)
		leaked.Get("/me").Want(401)
		token.Get("/me").Want(401)
	}
	aside, err := filepath.Glob(c.DB + ".replaced-*/orderd.db")
	require.NoError(t, err)
	require.Len(t, aside, 2)
	old := harness.New(t, harness.SQLite, harness.Options{})
	old.DB = aside[0]
	assert.Equal(t, 1, old.QueryInt(`SELECT count(*) FROM orders`))

	mustRun(t, c, "verify", "--db", "saved.db")
	mustRun(t, c, "backup", "--db", "saved.db", "again.db")
	assert.True(t, backup == readFile(t, c.Dir, "saved.db"), "the backup has changed") //nolint:testifylint // Equal would print both files
}

func TestRestoreNeedsNoOldDatabase(t *testing.T) {
	t.Parallel()
	for name, mishap := range map[string]func(*harness.Cluster){
		"only its WAL is left": func(c *harness.Cluster) { require.NoError(t, os.Remove(c.DB)) },
		"it is garbage":        func(c *harness.Cluster) { putInPlace(t, c, c.WriteFile("garbage", strings.Repeat("garbage", 1000))) },
		"an empty one has taken its place": func(c *harness.Cluster) {
			putInPlace(t, c, c.WriteFile("empty", ""))
			c.StartAll()
			c.Key("first", "admin")
			c.Key("second", "admin")
			c.Admin().Delete("/keys/1").Want(204)
			c.KillAll()
		},
	} {
		c := harness.Start(t, harness.SQLite, harness.Options{})
		key, order := c.Key("shop", "backend"), c.Order("paid")
		mustRun(t, c, "backup", "saved.db")
		c.Order("cart")
		c.KillAll()
		mishap(c)
		assert.Contains(t, mustRun(t, c, "restore", "saved.db"), "Revoke again", name)
		c.StartAll()
		assert.Equal(t, []int{harness.ID(order)}, harness.Ints(key.All("/orders"), "id"), name)
		requireVerified(t, c)
	}
}

func TestSkipAppliesToEveryTableWithIDs(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	mustRun(t, c, "backup", "saved.db")
	for _, next := range []int{503, 504} { // the second time, 503 is known to be taken
		c.KillAll()
		mustRun(t, c, "restore", "saved.db", "--skip", "500")
		c.StartAll()
		assert.Equal(t, next, harness.ID(c.Order("cart")))
	}
	var behind []string
	require.NoError(t, c.SQL().Select(&behind, `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'id' AND c.pk = 1 AND t.name NOT IN (SELECT name FROM sqlite_sequence WHERE seq >= 500)`))
	assert.Equal(t, []string{"idempotency_keys"}, behind, "whose ids nobody sees")
	assert.Equal(t, 1, c.QueryInt(`SELECT integrity_check = 'ok' FROM pragma_integrity_check`))
}

func TestTheDefaultSkipGrowsWithTheBackupsAge(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		c.Order("cart")
		c.KillAll()
		c.Exec(`UPDATE events SET at = at - 86400000000`)
		mustRun(t, c, "restore", "--in-place")
		c.StartAll()
		assert.InDelta(t, 1_000_000+100*86400, harness.ID(c.Order("cart")), 100*harness.Patience.Seconds())
	})
}

func TestABackupOfFormat1IsRestoredAlike(t *testing.T) {
	t.Parallel()
	for name, restore := range map[string]func(*harness.Cluster, string){
		"served": func(c *harness.Cluster, file string) { putInPlace(t, c, file) },
		"command": func(c *harness.Cluster, file string) {
			mustRun(t, c, "restore", file)
			assert.Equal(t, 1, storedFormat(c), "the old release must still be able to serve it")
		},
	} {
		source, c := oldShop(t, harness.SQLite), harness.New(t, harness.SQLite, harness.Options{})
		file := filepath.Join(source.Dir, "saved.db")
		source.Exec(`VACUUM INTO ?`, file) // all that the old release's backup did
		restore(c, file)
		c.StartAll()
		for kind, number := range drawNumbers(c) {
			assert.Greater(t, number, 1_000_000, "%s, %s", kind, name)
		}
		requireVerified(t, c)
	}
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := oldShop(t, setup)
		last := c.QueryInt(`SELECT max(id) FROM orders`)
		mustRun(t, c, "restore", "--in-place", "--skip", "7000")
		c.StartAll()
		assert.Equal(t, last+7001, harness.ID(c.Order("cart")))
	})
}

func TestACommandThatWritesToABackupSkipsItsIDsFirst(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	mustRun(t, c, "backup", "saved.db")
	assert.Regexp(t, `Created key \d{7},`, c.Run("keys", "create", "shop", "--role", "backend", "--db", "saved.db").Stderr)
}

func TestRestoreRefusals(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	mustRun(t, c, "backup", "saved.db")
	backup := readFile(t, c.Dir, "saved.db")
	c.Exec(`UPDATE wallets SET balance = balance + 1`)
	c.Run("backup", "wrong-sums.db")
	order := c.Order("cart")
	refused := func(code int, cause string, args ...string) {
		result := c.Run(append([]string{"restore"}, args...)...)
		assert.Equal(t, code, result.Code, args)
		assert.Contains(t, result.Stderr, cause, args)
	}
	refused(1, "in use by another orderd", "saved.db")
	refused(1, "in use by another orderd", "--in-place")

	c.KillAll()
	refused(2, "either")
	refused(2, "either", "saved.db", "--in-place")
	refused(2, "--skip", "saved.db", "--skip", "0")
	refused(1, "mistyped.db", "mistyped.db")
	refused(1, "use --in-place", "orderd.db")
	refused(1, "not an orderd database", c.WriteFile("empty.db", ""))
	refused(1, "not a database", c.WriteFile("text.db", strings.Repeat("text", 1000)))
	refused(1, "malformed", c.WriteFile("half.db", backup[:len(backup)/2]))
	refused(1, "does not add up", "wrong-sums.db")
	refused(1, "folder is not there", "saved.db", "--db", "nowhere/orderd.db")
	refused(1, "pg_restore", "saved.db", "--db", "postgres://"+c.Node(0).Addr+"/orderd")

	litter, err := filepath.Glob(filepath.Join(c.Dir, "*re[ps][lt]*"))
	require.NoError(t, err)
	assert.Empty(t, litter, "neither a .replaced folder nor a half-made restore")
	c.StartAll()
	c.Admin().Get(order).Want(200)
}

func TestAServerDoesNotStartOnARestoreThatWasCutShort(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	order, backup := c.Order("paid"), filepath.Join(t.TempDir(), "backup.db")
	require.Zero(t, c.Run("backup", backup).Code)
	c.KillAll()
	// This is what a restore leaves when it is killed between moving the old files and naming the new one.
	require.NoError(t, os.Rename(c.DB, c.DB+".restoring"))
	require.ErrorContains(t, c.Node(0).TryStart(), "did not finish")

	again := c.Run("restore", backup)
	require.Zero(t, again.Code, again.Stderr)
	c.StartAll()
	c.Admin().Get(order).Has(`{"status": "paid"}`)
}
