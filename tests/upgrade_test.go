package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// oldShop returns a cluster that has not started yet, on the database that 0.1 wrote.
func oldShop(t *testing.T, setup harness.Setup) *harness.Cluster {
	c := harness.New(t, setup, harness.Options{})
	harness.LoadFormat1(t, c.DB)
	return c
}

func storedFormat(c *harness.Cluster) int { return c.QueryInt(`SELECT version FROM schema_format`) }

// wantOldAnswers repeats the reads and the keyed writes that were recorded with 0.1. An answer may have gained members.
func wantOldAnswers(t *testing.T, c *harness.Cluster, writtenOn harness.Setup) {
	replays, reads := 0, 0
	for line := range bytes.Lines(harness.Format1(t, string(writtenOn)+".jsonl")) {
		var old struct {
			Token  string          `json:"token"`
			Path   string          `json:"path"`
			Key    string          `json:"key"`
			Body   string          `json:"body"`
			Answer json.RawMessage `json:"answer"`
		}
		require.NoError(t, json.Unmarshal(line, &old))
		caller := c.Bearer(old.Token)
		if old.Token == "the-admin-key-of-format-1" {
			caller = c.Admin()
		}
		if old.Key == "" {
			reads++
			caller.Get(old.Path).Want(200).Has(string(old.Answer))
			continue
		}
		replays++
		// A replay is the answer of 0.1, which lacks members that the API's description requires today.
		replay := caller.Unchecked().With("Idempotency-Key", old.Key).Post(old.Path, old.Body).Want(200, 201)
		assert.JSONEq(t, string(old.Answer), replay.Body, old.Key)
		assert.Equal(t, "true", replay.Header.Get("Idempotent-Replayed"), old.Key)
	}
	require.Positive(t, min(replays, reads))
}

func TestAnUpgradedShopGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := oldShop(t, setup)
		c.StartAll()
		wantOldAnswers(t, c, setup)
		requireVerified(t, c)

		var frequent []int
		require.NoError(t, c.SQL().Select(&frequent, `SELECT id FROM orders WHERE frequent = 1 ORDER BY id`))
		assert.Equal(t, []int{214, 215, 216}, frequent, "the guest's orders after its first 200")

		// The shop goes on where it stopped.
		assert.Equal(t, 217, harness.ID(c.Order("delivered")))
		c.Admin().Post("/orders/4/apply/deliver", nil).Want(200)
		c.Admin().Post("/articles", `{"title": "Next"}`).Want(201).Has(`{"id": 3}`)
		assert.Greater(t, c.Admin().Post("/locks/next", `{"ttl_ms": 1000}`).Want(201).Int("fence"), 1)
		requireVerified(t, c)

		var log strings.Builder
		for _, node := range c.Nodes {
			node.Terminate()
			log.WriteString(node.Log())
		}
		assert.Equal(t, 1, strings.Count(log.String(), `"upgraded the database"`), "nodes that start together take turns")
		assert.Contains(t, log.String(), `"upgrade step"`)
	})
}

func TestAnUpgradedShopCanBeCopiedToPostgres(t *testing.T) {
	t.Parallel()
	from, to := oldShop(t, harness.SQLite), harness.New(t, harness.Postgres, harness.Options{Nodes: 1})
	from.StartAll()
	from.KillAll()
	result := from.Run("copy", "--to", to.DB)
	require.Zero(t, result.Code, result.Stderr)
	to.StartAll()
	wantOldAnswers(t, to, harness.SQLite)
	requireVerified(t, to)
}

// wantOldShopIn shows that a SQLite file is of format 1, and is the whole shop.
func wantOldShopIn(t *testing.T, file string) {
	c := harness.New(t, harness.SQLite, harness.Options{})
	require.NoError(t, os.Rename(file, c.DB))
	require.Equal(t, 1, storedFormat(c))
	// Served as a backup, it would get one more event than the old answers have.
	c.Exec(`PRAGMA journal_mode = wal; DELETE FROM counters WHERE name = 'restored_from'`)
	c.StartAll()
	wantOldAnswers(t, c, harness.SQLite)
}

func TestAnUpgradeLeavesOneBackupHoweverOftenItIsTried(t *testing.T) {
	t.Parallel()
	c := oldShop(t, harness.SQLite)
	c.WriteFile("orderd.db.partial", "what a killed try left")
	for range 2 {
		harness.LoadFormat1(t, c.DB)
		c.StartAll()
		require.Zero(t, c.Node(0).Terminate())
	}
	backups, err := filepath.Glob(c.DB + ".format1-*.bak")
	require.NoError(t, err)
	require.Len(t, backups, 1)
	assert.Contains(t, c.Node(0).Log(), filepath.Base(backups[0]))
	assert.NoFileExists(t, c.DB+".partial")
	wantOldShopIn(t, backups[0])
}

func TestThereIsNoUpgradeWithoutABackup(t *testing.T) {
	t.Parallel()
	c := oldShop(t, harness.SQLite)
	require.NoError(t, os.MkdirAll(c.DB+".partial/in the way", 0o700))
	require.ErrorContains(t, c.Node(0).TryStart(), "no backup could be made")
	assert.Equal(t, 1, storedFormat(c))
}

func TestAnUpgradeRefusesRowsThatReferToNothing(t *testing.T) {
	t.Parallel()
	c := oldShop(t, harness.SQLite)
	c.Exec(`DELETE FROM orders WHERE id = 2`)
	require.ErrorContains(t, c.Node(0).TryStart(), "refers to a missing row of orders")
	assert.Equal(t, 1, storedFormat(c))
}

func TestBackupTakesAnOldFormatAsItIs(t *testing.T) {
	t.Parallel()
	c := oldShop(t, harness.SQLite)
	result := c.Run("backup", "saved.db")
	require.Zero(t, result.Code, result.Stderr)
	assert.Equal(t, 1, storedFormat(c))
	wantOldShopIn(t, filepath.Join(c.Dir, "saved.db"))
}

func TestOtherCommandsRefuseAnOldFormatAndLeaveItAlone(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := oldShop(t, setup)
		commands := [][]string{{"verify"}, {"keys", "list"}, {"keys", "revoke", "2"}, {"keys", "create", "new", "--role", "reader"}}
		if setup == harness.SQLite {
			commands = append(commands, []string{"copy", "--to", harness.New(t, harness.Postgres, harness.Options{}).DB})
		}
		for _, command := range commands {
			result := c.Run(command...)
			assert.Equal(t, 1, result.Code, command)
			assert.Contains(t, result.Stderr, "start `orderd serve` on it once", command)
		}
		if setup == harness.SQLite {
			file, err := os.ReadFile(c.DB)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(harness.Format1(t, "shop.sqlite"), file), "the file has changed")
		}
		assert.Equal(t, []int{1, 1}, []int{storedFormat(c), c.QueryInt(`SELECT count(*) FROM api_keys`)})
	})
}

// connectAsOldNode makes the settings that every connection of 0.1 makes.
func connectAsOldNode(t *testing.T, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	_, err = conn.Exec(t.Context(), `SELECT set_config('lock_timeout', '6000', $1),
		set_config('idle_in_transaction_session_timeout', '5000', $1), set_config('tcp_user_timeout', '5000', $1),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), $1),
		set_config('default_transaction_isolation', 'read committed', $1)`, false)
	require.NoError(t, err)
	return conn
}

func TestANodeOfTheOldReleaseCanWriteNoMore(t *testing.T) {
	t.Parallel()
	c := oldShop(t, harness.Postgres)
	old := connectAsOldNode(t, c.DB)
	const newWallet = `INSERT INTO wallets (customer_id, currency) VALUES ($1, 'EUR')`
	_, err := old.Exec(t.Context(), newWallet, "before")
	require.NoError(t, err)
	// Each table that 0.1 writes, with one of its columns.
	var tables []struct {
		Name   string `db:"name"`
		Column string `db:"column"`
	}
	require.NoError(t, c.SQL().Select(&tables, `SELECT table_name AS name, column_name AS column FROM information_schema.columns
		WHERE table_schema = 'public' AND ordinal_position = 1 AND table_name <> 'schema_format'`))
	require.Len(t, tables, 17)

	c.StartAll()
	const refusal = "upgrade this node too"
	for _, conn := range []*pgx.Conn{old, connectAsOldNode(t, c.DB)} {
		_, err = conn.Exec(t.Context(), newWallet, "after")
		require.ErrorContains(t, err, refusal)
		for _, table := range tables {
			for _, write := range []string{
				`INSERT INTO ` + table.Name + ` DEFAULT VALUES`,
				`UPDATE ` + table.Name + ` SET ` + table.Column + ` = DEFAULT`,
				`DELETE FROM ` + table.Name,
			} {
				_, err = conn.Exec(t.Context(), write)
				// The ledger's own trigger may refuse first, and a table or a column may be gone.
				require.Error(t, err, write)
				assert.Regexp(t, refusal+"|append-only|does not exist", err.Error(), write)
			}
		}
	}
	c.Exec(`UPDATE articles SET title = 'An operator can still write'`)
	c.Order("paid")
}
