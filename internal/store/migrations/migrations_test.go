package migrations_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
	"orderd/internal/store/migrations"
	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// These tests do not run in parallel, because OneByOne changes the package's files.

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

func sqlitePath(tb testing.TB) string { return filepath.Join(tb.TempDir(), "orderd.db") }

// onBoth hands test the shop that 0.1 wrote, and a maker of empty databases.
func onBoth(t *testing.T, test func(t *testing.T, old string, empty func(testing.TB) string)) {
	for name, empty := range map[string]func(testing.TB) string{"sqlite": sqlitePath, "postgres": testservers.PostgresURL} {
		t.Run(name, func(t *testing.T) {
			old := empty(t)
			harness.LoadFormat1(t, old)
			test(t, old, empty)
		})
	}
}

func open(t *testing.T, source string, steps ...func(*store.Tx) error) (*store.DB, error) {
	schema, err := os.ReadFile("../../../schema.sql")
	require.NoError(t, err)
	return store.Open(t.Context(), store.Options{Source: source, Schema: string(schema), Create: true, Upgrade: steps})
}

// start creates or upgrades a database, as a server's start does.
func start(t *testing.T, source string, steps ...func(*store.Tx) error) error {
	db, err := open(t, source, steps...)
	if err != nil {
		return err
	}
	return db.Close()
}

func newSchema(t *testing.T, source string) []string {
	require.NoError(t, start(t, source))
	return schemaOf(t, connect(t, source))
}

func TestAnUpgradedDatabaseHasTheSchemaOfANewOne(t *testing.T) {
	onBoth(t, func(t *testing.T, old string, empty func(testing.TB) string) {
		require.NoError(t, start(t, old))
		fresh := empty(t)
		wantSame(t, newSchema(t, fresh), schemaOf(t, connect(t, old)), "the upgraded schema")
		for _, source := range []string{old, fresh} {
			assert.Equal(t, []string{fmt.Sprintf("schema_format[%d]", migrations.Format)}, rowsOf(t, connect(t, source), "schema_format"))
		}
	})
}

func TestGoStepsRunOnceAndInTheUpgradesTransaction(t *testing.T) {
	onBoth(t, func(t *testing.T, old string, empty func(testing.TB) string) {
		before, runs, errFailed := contentOf(t, connect(t, old)), 0, errors.New("failed")
		count := func(tx *store.Tx) error {
			runs++
			return tx.Exec(`INSERT INTO counters (name, value) SELECT 'frequent', count(*) FROM orders WHERE frequent = 1`)
		}
		require.ErrorIs(t, start(t, old, count, func(*store.Tx) error { return errFailed }), errFailed)
		wantSame(t, before, contentOf(t, connect(t, old)), "the database of a failed upgrade")

		for _, source := range []string{old, old, empty(t)} {
			require.NoError(t, start(t, source, count))
		}
		assert.Equal(t, 2, runs, "neither an upgraded nor a new database runs them")
		assert.Contains(t, rowsOf(t, connect(t, old), "counters"), "counters[frequent 3]")
	})
}

func TestForeignKeysHoldAgainRightAfterAnUpgrade(t *testing.T) {
	onBoth(t, func(t *testing.T, old string, _ func(testing.TB) string) {
		db, err := open(t, old)
		require.NoError(t, err)
		defer db.Close()
		err = db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec(`DELETE FROM wallets`) })
		assert.Regexp(t, "(?i)foreign key", err)
	})
}

// A kill leaves the files as they are at that moment. So the test copies them at each statement, and opens the copies.
func TestAnUpgradeKilledAtAnyStatementLeavesSQLiteAsItWas(t *testing.T) {
	path, untouched := sqlitePath(t), sqlitePath(t)
	harness.LoadFormat1(t, path)
	harness.LoadFormat1(t, untouched)
	var copies []string
	kill := func() {
		copies = append(copies, sqlitePath(t))
		for _, suffix := range []string{"", "-wal"} {
			content, err := os.ReadFile(path + suffix)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(copies[len(copies)-1]+suffix, content, 0o600))
		}
	}
	statements := migrations.OneByOne(t, "sqlite", kill)
	// With a small cache, what is not committed reaches the WAL, as it does in a large database.
	db, err := open(t, path, func(tx *store.Tx) error {
		defer kill()
		return errors.Join(tx.Exec(`PRAGMA cache_size = 1`), tx.Exec(`UPDATE orders SET version = version`))
	})
	require.NoError(t, err)
	kill()
	require.NoError(t, db.Close())
	require.Len(t, copies, statements+2)

	before := contentOf(t, connect(t, untouched))
	for n, killed := range copies[:statements+1] {
		db := connect(t, killed)
		wantSame(t, before, contentOf(t, db), fmt.Sprint("the database killed before statement ", n+1))
		require.NoError(t, db.Close())
	}
	wantSame(t, contentOf(t, connect(t, path)), contentOf(t, connect(t, copies[statements+1])), "the database killed after the commit")
}

// To PostgreSQL, a killed node is a connection that ends.
func TestAnUpgradeKilledAtAnyStatementLeavesPostgresAsItWas(t *testing.T) {
	url := testservers.PostgresURL(t)
	whole := newSchema(t, testservers.PostgresURL(t))
	harness.LoadFormat1(t, url)
	db, countdown := connect(t, url), 0
	const ofOrderd = ` FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'orderd'`
	kill := func() {
		if countdown--; countdown == -1 {
			db.MustExec(`SELECT pg_terminate_backend(pid)` + ofOrderd)
			harness.Eventually(t, "the connection has ended", func() bool {
				var left int
				require.NoError(t, db.Get(&left, `SELECT count(*)`+ofOrderd))
				return left == 0
			})
		}
	}
	before, statements := contentOf(t, db), migrations.OneByOne(t, "postgres", kill)
	for n := range statements + 1 {
		countdown = n
		require.Error(t, start(t, url, func(*store.Tx) error { kill(); return nil }))
		require.Equal(t, -1, countdown)
	}
	// What any of these tries had left would still be there.
	wantSame(t, before, contentOf(t, db), "the database of killed upgrades")
	require.NoError(t, start(t, url))
	wantSame(t, whole, schemaOf(t, db), "the schema after one more try")
}
