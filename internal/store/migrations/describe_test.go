package migrations_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
)

// postgresObjects has a row for everything in the schema, as PostgreSQL itself spells it.
// A constraint's name is left out, as the server makes it up.
const postgresObjects = `
	WITH ours AS (SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace)
	SELECT concat_ws(' ', 'relation', relname, relkind, relreplident, relpersistence, reloptions) FROM pg_class JOIN ours USING (oid)
	UNION ALL SELECT concat_ws(' ', 'column', attrelid::regclass, attname, format_type(atttypid, atttypmod), attcollation::regcollation,
		attnotnull, attidentity, attgenerated, attstorage, pg_get_expr(adbin, adrelid))
		FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
		WHERE attrelid IN (SELECT oid FROM ours) AND attnum > 0 AND NOT attisdropped
	UNION ALL SELECT concat_ws(' ', 'constraint', conrelid::regclass, contypid::regtype, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE connamespace = 'public'::regnamespace
	UNION ALL SELECT concat_ws(' ', 'domain', typname, typbasetype::regtype) FROM pg_type
		WHERE typnamespace = 'public'::regnamespace AND typtype = 'd'
	UNION ALL SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisreplident) FROM pg_index WHERE indrelid IN (SELECT oid FROM ours)
	UNION ALL SELECT concat_ws(' ', pg_get_triggerdef(oid), tgenabled) FROM pg_trigger WHERE NOT tgisinternal
	UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace
	UNION ALL SELECT viewname || definition FROM pg_views WHERE schemaname = 'public'`

const sqliteObjects = `SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL
	UNION ALL SELECT concat_ws(' ', 'statistics', tbl, idx, stat) FROM sqlite_stat1`

// token matches a comment, a quoted text, a word or a sign. Double quotes are dropped: SQLite adds them when it renames.
var token = regexp.MustCompile(`--.*|'[^']*'|\w+|[^\s"]`)

func connect(t *testing.T, source string) *sqlx.DB {
	driver := "sqlite3"
	if store.IsPostgres(source) {
		driver = "pgx"
	}
	db, err := sqlx.Open(driver, source)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// schemaOf describes a schema in sorted lines, without its comments, its white space and the order of its columns.
func schemaOf(t *testing.T, db *sqlx.DB) (lines []string) {
	var objects []string
	require.NoError(t, db.Select(&objects, map[string]string{"sqlite3": sqliteObjects, "pgx": postgresObjects}[db.DriverName()]))
	for _, object := range objects {
		words := slices.DeleteFunc(token.FindAllString(object, -1), func(word string) bool { return strings.HasPrefix(word, "--") })
		if strings.HasPrefix(object, "CREATE TABLE") {
			lines = append(lines, splitTable(words)...)
		} else {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	slices.Sort(lines)
	return lines
}

// splitTable makes a line of each column and constraint of a CREATE TABLE, and one of what follows them.
func splitTable(words []string) []string {
	lines, depth := []string{""}, 0
	for _, word := range words {
		depth += map[string]int{"(": 1, ")": -1}[word]
		if (depth == 1 && (word == "(" || word == ",")) || (depth == 0 && word == ")") {
			lines = append(lines, words[2]+":")
		} else {
			lines[len(lines)-1] += " " + word
		}
	}
	return lines
}

// contentOf is the schema and every row.
func contentOf(t *testing.T, db *sqlx.DB) []string {
	var tables []string
	require.NoError(t, db.Select(&tables, map[string]string{
		"sqlite3": `SELECT name FROM sqlite_schema WHERE type = 'table'`, "pgx": `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`,
	}[db.DriverName()]))
	lines := schemaOf(t, db)
	for _, table := range tables {
		lines = append(lines, rowsOf(t, db, table)...)
	}
	slices.Sort(lines)
	return lines
}

func rowsOf(t *testing.T, db *sqlx.DB, table string) (lines []string) {
	rows, err := db.Queryx(`SELECT * FROM ` + table) //nolint:unqueryvet,sqlclosecheck // all columns; closed below
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		row, err := rows.SliceScan()
		require.NoError(t, err)
		lines = append(lines, fmt.Sprint(table, row))
	}
	require.NoError(t, rows.Err())
	return lines
}

// wantSame reports only the lines that differ. Both lists are sorted.
func wantSame(t *testing.T, want, got []string, what string) {
	t.Helper()
	if slices.Equal(want, got) {
		return
	}
	without := func(lines, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
	}
	t.Fatalf("%s has %d lines, not %d.\nIt lacks:\n%.5000s\nIt should not have:\n%.5000s",
		what, len(got), len(want), without(want, got), without(got, want))
}
