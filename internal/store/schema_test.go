package store

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

// Each pair of queries describes one side of the two schemas, in the same words.
var descriptions = map[string]struct{ sqlite, postgres string }{
	"columns": {
		`SELECT t.name || '.' || c.name || ' ' || c.type || iif(c."notnull" OR c.pk, ' NOT NULL', '') || COALESCE(' = ' || c.dflt_value, '')
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`,
		`SELECT table_name || '.' || column_name || ' ' ||
			CASE data_type WHEN 'bigint' THEN 'INTEGER' WHEN 'bytea' THEN 'BLOB' ELSE upper(data_type) END ||
			CASE is_nullable WHEN 'NO' THEN ' NOT NULL' ELSE '' END || COALESCE(' = ' || column_default, '')
		FROM information_schema.columns WHERE table_schema = 'public'`,
	},
	"indexes": {
		`SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`,
		`SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND indexname NOT LIKE '%_pkey'`,
	},
	"keys": {
		`SELECT t.name || ' PRIMARY KEY ' || group_concat(c.name, ', ' ORDER BY c.pk)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.pk GROUP BY t.name
		UNION ALL SELECT t.name || ' FOREIGN KEY ' || k."from" || ' REFERENCES ' || k."table" || ' ' || k."to"
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'`,
		`SELECT conrelid::regclass || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
		WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'f')`,
	},
	"checks": {
		`SELECT name || ' has ' || ((length(sql) - length(replace(sql, 'CHECK (', ''))) / 7) FROM sqlite_schema WHERE instr(sql, 'CHECK (')`,
		`SELECT owner::regclass || ' has ' || count(*) FROM (
			SELECT conrelid AS owner FROM pg_constraint WHERE contype = 'c'
			UNION ALL SELECT attrelid FROM pg_attribute JOIN pg_constraint ON contypid = atttypid
		) AS own_or_of_a_domain JOIN pg_class t ON t.oid = owner
		WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' GROUP BY owner`,
	},
}

// An event gets its position at once on SQLite, and only after its commit on PostgreSQL.
var (
	onlySQLite   = []string{"events.position INTEGER NOT NULL", "events PRIMARY KEY position"}
	onlyPostgres = []string{
		"events.id INTEGER NOT NULL", "events.position INTEGER",
		"CREATE UNIQUE INDEX events_position ON events position WHERE position IS NOT NULL",
		"CREATE INDEX events_unnumbered ON events id WHERE position IS NULL",
	}
)

func TestTheTwoSchemasMatch(t *testing.T) {
	t.Parallel()
	spelling := regexp.MustCompile(`public\.|USING btree|::text|::bigint|"`)
	describe := func(db *DB, query string) (lines []string) {
		require.NoError(t, db.Read(t.Context()).Select(&lines, query))
		require.NotEmpty(t, lines)
		for i, line := range lines {
			words := strings.FieldsFunc(spelling.ReplaceAllString(line, ""), func(c rune) bool { return strings.ContainsRune("(), \n", c) })
			lines[i] = strings.Join(words, " ")
		}
		return lines
	}
	without := func(lines, others []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	}
	lite, pg := OpenForTest(t, SQLitePath(t)), OpenForTest(t, testservers.PostgresURL(t))
	var inSQLite, inPostgres []string
	for _, queries := range descriptions {
		inSQLite, inPostgres = append(inSQLite, describe(lite, queries.sqlite)...), append(inPostgres, describe(pg, queries.postgres)...)
	}
	assert.ElementsMatch(t, onlySQLite, without(inSQLite, inPostgres))
	assert.ElementsMatch(t, onlyPostgres, without(inPostgres, inSQLite))
}

func TestTheDatabaseItselfForbids(t *testing.T) {
	const (
		transfer = `INSERT INTO transfers (id, source, destination, amount, currency, external_id, reversal_of, executed_at) VALUES `
		payment  = `INSERT INTO payments (id, order_id, provider, external_id, amount, currency, created_at) VALUES `
		refund   = `INSERT INTO refunds (id, payment_id, amount, external_id, created_at) VALUES `
		reversal = `INSERT INTO reversals (id, payment_id, refund_id, created_at) VALUES `
		wallet   = `INSERT INTO wallets (id, customer_id, currency, balance) VALUES `
		event    = intoEvents + `VALUES ('order.created', 'order:1', 1, '', '', '', 0, '{}')`
		key      = `INSERT INTO idempotency_keys (actor, name, fingerprint, created_at, status, version, location, body)
			SELECT 'shop', 'k', record, 0, 200, 0, '', '' FROM kv`
		order = `INSERT INTO orders (id, reference, status, version, currency, total, amount_paid, created_at, updated_at, metadata, lines)
			VALUES `

		check, unique, ledger, missing = "check constraint", "unique constraint", "append-only", "foreign key"
	)
	OnBoth(t, func(t *testing.T, db *DB) {
		require.NoError(t, db.Write(t.Context(), steps(
			exec(order+`(1, 'r', 'paid', 1, 'EUR', 5, 5, 0, 0, '{}', '[]')`), exec(event),
			exec(wallet+`(1, 'c', 'EUR', 5)`), exec(transfer+`(1, NULL, 1, 5, 'EUR', 'x', NULL, 0), (2, 1, NULL, 5, 'EUR', NULL, 1, 0)`),
			exec(`INSERT INTO entries (transfer_id, wallet_id, amount, balance_after, created_at) VALUES (1, 1, 5, 5, 0)`),
			exec(payment+`(1, 1, 'p', 'x', 5, 'EUR', 0)`), exec(refund+`(1, 1, 1, 'x', 0), (2, 1, 1, NULL, 0)`),
			exec(reversal+`(1, 1, 2, 1)`), exec(`UPDATE refunds SET reversed_at = 1 WHERE id = 2`),
			// Erasure may blank the ledger's texts.
			exec(`UPDATE transfers SET memo = NULL`), exec(`UPDATE refunds SET reason = NULL`), exec(`UPDATE reversals SET reason = NULL`),
			exec(`INSERT INTO kv VALUES ('bytes', ?, 0)`, []byte{1}), exec(key))))

		for _, forbidden := range []struct{ what, statement, by string }{
			{"a negative balance", `UPDATE wallets SET balance = balance - 6`, check},
			{"a balance past the limit", `UPDATE wallets SET balance = 9007199254740992`, check},
			{"a balance that overflows", `UPDATE wallets SET balance = balance + 9223372036854775807`, "out of range|cannot store|" + check},
			{"a second wallet in one currency", wallet + `(2, 'c', 'EUR', 0)`, unique},
			{"a negative total", `UPDATE orders SET total = -1`, check},
			{"cancelling more than the total", `UPDATE orders SET amount_cancelled = total + 1`, check},
			{"an over-refund of a payment", `UPDATE payments SET refunded = 6`, check},
			{"a second order of one reference", order + `(2, 'r', 'cart', 1, 'EUR', 0, 0, 0, 0, '{}', '[]')`, unique},
			{"a second event of one version", event, unique},
			{"a second answer to one key", key, unique},
			{"a second reversal", transfer + `(3, 1, NULL, 5, 'EUR', NULL, 1, 0)`, unique},
			{"a second transfer of one external id", transfer + `(3, NULL, 1, 5, 'EUR', 'x', NULL, 0)`, unique},
			{"a second payment of one external id", payment + `(2, 1, 'p', 'x', 5, 'EUR', 0)`, unique},
			{"a second refund of one external id", refund + `(2, 1, 1, 'x', 0)`, unique},
			{"a transfer of nothing", transfer + `(3, NULL, 1, 0, 'EUR', 'y', NULL, 0)`, check},
			{"a transfer to its own source", transfer + `(3, 1, 1, 5, 'EUR', 'y', NULL, 0)`, check},
			{"a transfer to no wallet", transfer + `(3, NULL, 9, 5, 'EUR', 'y', NULL, 0)`, missing},
			{"a payment of no order", payment + `(2, 9, 'p', 'y', 5, 'EUR', 0)`, missing},
			{"an edit of a transfer", `UPDATE transfers SET amount = 4`, ledger},
			{"an edit of an entry", `UPDATE entries SET amount = 4`, ledger},
			{"an edit of a refund", `UPDATE refunds SET amount = 4`, ledger},
			{"a deleted transfer", `DELETE FROM transfers WHERE id = 2`, ledger},
			{"a deleted entry", `DELETE FROM entries`, ledger},
			{"a deleted refund", `DELETE FROM refunds`, ledger},
			{"a new memo", `UPDATE transfers SET memo = 'other'`, ledger},
			{"a new reason of a refund", `UPDATE refunds SET reason = 'other'`, ledger},
			{"a new id of a refund", `UPDATE refunds SET external_id = NULL`, ledger},
			{"a reversed refund that comes back", `UPDATE refunds SET reversed_at = NULL`, ledger},
			{"a second reversal of a refund", reversal + `(2, 1, 2, 0)`, unique},
			{"a new reason of a reversal", `UPDATE reversals SET reason = 'other'`, ledger},
			{"an edit of a reversal", `UPDATE reversals SET created_at = 4`, ledger},
			{"a deleted reversal", `DELETE FROM reversals`, ledger},
		} {
			// The engine's own error, without the reruns of Write.
			_, err := db.writeOnce(t.Context(), exec(forbidden.statement))
			require.Error(t, err, forbidden.what)
			assert.Regexp(t, "(?i)"+forbidden.by, err.Error(), forbidden.what)
		}
	})
}
