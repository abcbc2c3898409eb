package migrations_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// databaseIn makes an empty PostgreSQL database with an encoding, and returns its URL.
func databaseIn(t *testing.T, encoding string) string {
	at, err := url.Parse(testservers.PostgresURL(t))
	require.NoError(t, err)
	server, name := connect(t, at.String()), harness.Unique("encoded")
	server.MustExec(`CREATE DATABASE "` + name + `" TEMPLATE template0 LOCALE 'C' ENCODING '` + encoding + `'`)
	t.Cleanup(func() { server.MustExec(`DROP DATABASE "` + name + `" WITH (FORCE)`) })
	at.Path = "/" + name
	return at.String()
}

// SQL_ASCII is what initdb chooses on a machine with no locale.
func TestAnUpgradeTrimsIDsAlikeInEveryEncoding(t *testing.T) {
	const blanks = "\t\n\v\f\r \u0085\u00a0\u1680" +
		"\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
	for _, source := range []string{sqlitePath(t), databaseIn(t, "UTF8"), databaseIn(t, "SQL_ASCII")} {
		harness.LoadFormat1(t, source)
		db := connect(t, source)
		// The last byte of à is also the last byte of a no-break space.
		for i, id := range []string{blanks + "tx 1" + blanks, "voilà ", "déjà"} {
			db.MustExec(`INSERT INTO payments (id, provider, external_id, amount, currency, created_at) VALUES ($1, 'post', $2, 1, 'EUR', 1)`,
				9000+i, id)
		}
		require.NoError(t, start(t, source))
		var trimmed []string
		require.NoError(t, db.Select(&trimmed, `SELECT COALESCE(trimmed_id, '-') FROM payments WHERE provider = 'post' ORDER BY id`))
		assert.Equal(t, []string{"tx 1", "voilà", "-"}, trimmed, source)
	}
}

func TestAShopsOwnViewOutlivesTheUpgrade(t *testing.T) {
	onBoth(t, func(t *testing.T, old string, _ func(testing.TB) string) {
		db := connect(t, old)
		db.MustExec(`CREATE VIEW takings AS SELECT o.id, o.amount_refunded, p.amount FROM orders o JOIN payments p ON p.order_id = o.id`)
		before := rowsOf(t, db, "takings")
		require.NotEmpty(t, before)
		require.NoError(t, start(t, old))
		assert.ElementsMatch(t, before, rowsOf(t, db, "takings"))
	})
}

func TestNoEmptyShopStartsInFrontOfOneThatAwaitsItsUpgrade(t *testing.T) {
	source := testservers.PostgresURL(t)
	harness.LoadFormat1(t, source)
	connect(t, source).MustExec(`CREATE SCHEMA other`)
	require.ErrorContains(t, start(t, source+"&search_path=other,public"), "older orderd's tables in the schema public")
	require.NoError(t, start(t, source+"&search_path=other"))
	require.NoError(t, start(t, source+"&search_path=public,other"))
}
