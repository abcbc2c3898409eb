package tests

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// rowsOf returns the columns of a table, or all of them for "*", as text.
func rowsOf(t *testing.T, c *harness.Cluster, table, columns string) (rows []string, names string) {
	t.Helper()
	result, err := c.SQL().Queryx("SELECT " + columns + " FROM " + table)
	require.NoError(t, err)
	defer result.Close()
	all, err := result.Columns()
	require.NoError(t, err)
	for result.Next() {
		row, err := result.SliceScan()
		require.NoError(t, err)
		rows = append(rows, fmt.Sprintf("%#v", row))
	}
	require.NoError(t, result.Err())
	return rows, strings.Join(all, ", ")
}

func TestCopyCarriesAWholeShopToPostgres(t *testing.T) {
	t.Parallel()
	options := harness.Options{Flags: []string{"--webhook-allow", "127.0.0.1/32"}, Nodes: 1}
	from, to := harness.Start(t, harness.SQLite, options), harness.New(t, harness.Postgres, options)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()

	hook := from.Admin().Post("/webhooks", harness.M{"url": receiver.URL}).Want(201).Location()
	trade(from)
	key := from.As("backend").Token
	from.Customer("ann")
	from.Admin().Keyed().Post("/articles", harness.M{"title": "Long", "body": strings.Repeat("a", 9000)}).Want(201)
	keyed := func(path, body string) string { return from.Admin().Keyed().Post(path, body).Want(201).Location() }
	keyed("/stock/adjustments", `{"items": [{"sku": "CUP", "count": 5}]}`)
	cups := from.Order("paid", harness.M{"lines": []harness.M{{"sku": "CUP", "name": "Cup", "quantity": 2, "unit_price": 1}}})
	keyed(cups+"/shipments", `{"lines": [{"id": 1, "quantity": 1}]}`)
	keyed(cups+"/pending-payments", `{"provider": "bank", "external_id": "later", "amount": 1, "currency": "EUR"}`)
	mistake := keyed(cups+"/payments", `{"provider": "bank", "external_id": "typo", "amount": 1, "currency": "EUR"}`)
	keyed(mistake+"/reversal", `{"reason": "r"}`)
	from.Wallet("gone", 0)
	keyed("/erasures", `{"customer_id": "gone"}`)
	deleted := from.Admin().Post("/articles", `{"title": "Deleted"}`).Want(201).Location()
	from.Admin().Delete(deleted + "?version=1").Want(204)
	lease := from.Admin().Post("/locks/order:2", `{"ttl_ms": 3600000}`).Want(201)
	released := from.Admin().Post("/locks/nightly", `{"ttl_ms": 3600000}`).Want(201)
	from.Admin().With("Lock-Token", released.Str("token")).Delete("/locks/nightly").Want(204)
	credit := func(c *harness.Cluster) *harness.Response {
		return c.Bearer(key).With("Idempotency-Key", "once").Post("/wallets/1/credits", `{"amount": 5}`).Want(201)
	}
	first, feed := credit(from), from.Admin().Get("/events?limit=500").Want(200)
	harness.Eventually(t, "there is a delivery", func() bool { return len(from.Admin().All(hook+"/deliveries")) > 0 })
	from.Exec(`INSERT INTO stripe_statements VALUES ('pi_1', '{}', NULL)`)
	from.Exec(`INSERT INTO kv VALUES ('limit', ?, 1)`, []byte{0, 255})
	from.KillAll() // leaves the rows in the WAL

	result := from.Run("copy", "--to", to.DB)
	require.Zero(t, result.Code, result.Stderr)
	var tables []string
	require.NoError(t, from.SQL().Select(&tables, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`))
	for _, table := range tables {
		sent, columns := rowsOf(t, from, table, "*")
		assert.NotEmpty(t, sent, "this test must put a row into %s, to show that it is carried", table)
		stored, _ := rowsOf(t, to, table, columns)
		assert.ElementsMatch(t, sent, stored, table)
	}

	to.StartAll()
	shop := to.Bearer(key)
	replay := credit(to)
	assert.Equal(t, []string{"true", first.Body}, []string{replay.Header.Get("Idempotent-Replayed"), replay.Body})
	assert.Equal(t, feed.Body, shop.Get("/events?limit=500").Want(200).Body)
	assert.Equal(t, harness.ID(deleted)+1, shop.Post("/articles", `{"title": "Next"}`).Want(201).Int("id"))
	positions := harness.Ints(feed.Items("data"), "position")
	last := positions[len(positions)-1]
	shop.Get(fmt.Sprint("/events?after=", last)).Has(harness.M{"data": []harness.M{{"position": last + 1, "type": "article.created"}}})
	assert.Greater(t, shop.Post("/locks/nightly", `{"ttl_ms": 1000}`).Want(201).Int("fence"), released.Int("fence"))
	shop.With("Lock-Token", lease.Str("token")).Post("/orders/2/apply/checkout", nil).Want(200)

	// One more row in each table that has ids.
	order := to.Order("pending_payment", harness.M{"customer_id": "bob"})
	payment := shop.Keyed().Post(order+"/payments", harness.M{"wallet_id": harness.ID(to.Wallet("bob", 10)), "amount": 10}).Want(201)
	refund := shop.Keyed().Post(payment.Location()+"/refunds", `{"amount": 1}`).Want(201)
	assert.Equal(t, []string{"/orders/4", "/payments/4/refunds/2"}, []string{order, refund.Location()})
	assert.Equal(t, harness.ID(hook)+1, to.Admin().Post("/webhooks", harness.M{"url": receiver.URL}).Want(201).Int("id"))
	to.Admin().Post("/keys", `{"name": "next", "role": "reader"}`).Want(201).Has(`{"id": 2}`)
	requireVerified(t, to)
}

func TestCopyIsAllOrNothingAndRefusesWhatWouldLoseData(t *testing.T) {
	t.Parallel()
	from, to := harness.Start(t, harness.SQLite, harness.Options{}), harness.New(t, harness.Postgres, harness.Options{Nodes: 1})
	trade(from)
	refused := func(cause string, args ...string) {
		t.Helper()
		result := from.Run(append([]string{"copy"}, args...)...)
		assert.Equal(t, 1, result.Code, cause)
		assert.Contains(t, result.Stderr, cause)
	}
	refused("in use by another orderd", "--to", to.DB)
	from.KillAll()
	refused("to a postgres:// URL", "--to", "other.db")
	refused("from a SQLite path", "--to", to.DB, "--db", to.DB)
	refused("no database at mistyped.db", "--to", to.DB, "--db", "mistyped.db")

	from.Exec(`ALTER TABLE wallets ADD COLUMN novelty TEXT`)
	refused("novelty", "--to", to.DB)
	from.Exec(`ALTER TABLE wallets DROP COLUMN novelty`)
	assert.Zero(t, to.QueryInt(`SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`), "a failed copy leaves nothing")

	to.Exec(`CREATE TABLE strangers (name TEXT)`)
	refused("not empty (see its table strangers)", "--to", to.DB)
	to.Exec(`DROP TABLE strangers`)

	to.StartAll() // makes the tables, and leaves them empty
	to.KillAll()
	from.Exec(`CREATE TABLE _litestream_seq (id INTEGER PRIMARY KEY, seq INTEGER); INSERT INTO _litestream_seq VALUES (1, 7)`)
	result := from.Run("copy", "--to", to.DB)
	require.Zero(t, result.Code, result.Stderr)
	assert.Zero(t, to.QueryInt(`SELECT count(*) FROM pg_tables WHERE tablename = '_litestream_seq'`), "another program's table stays behind")
	refused("not empty", "--to", to.DB)
	assert.Equal(t, 2, to.QueryInt(`SELECT count(*) FROM orders`))
}
