package kv_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
	"orderd/internal/testservers"
	"orderd/kv"
)

func sqliteFile(t *testing.T) string { return filepath.Join(t.TempDir(), "orderd.db") }

func openDB(t *testing.T, source string) *store.DB {
	t.Helper()
	schema, err := os.ReadFile("../schema.sql")
	require.NoError(t, err)
	db, err := store.Open(t.Context(), store.Options{Source: source, Schema: string(schema), Create: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func onSQLite(t *testing.T) [2]kv.Store {
	db := openDB(t, sqliteFile(t))
	return twice(t, func(string) (kv.Store, error) { return db.KV(), nil }, "")
}

func onPostgres(t *testing.T) [2]kv.Store {
	return twice(t, func(url string) (kv.Store, error) { return openDB(t, url).KV(), nil }, testservers.PostgresURL(t))
}

func TestExpiredRowsDoNotPileUp(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]func(*testing.T) string{
		"sqlite":   sqliteFile,
		"postgres": func(t *testing.T) string { return testservers.PostgresURL(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := openDB(t, source(t))
			records := db.KV()
			defer records.Close()
			put(t, records, "live", "kept", time.Hour)
			for i := range 300 {
				put(t, records, strconv.Itoa(i), "expired", -time.Second)
			}
			var rows int
			require.NoError(t, db.Read(t.Context()).Get(&rows, `SELECT count(*) FROM kv`))
			require.Less(t, rows, 100)
			require.Equal(t, "kept", get(t, records, "live"))
		})
	}
}
