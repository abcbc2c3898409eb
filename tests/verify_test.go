package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// trade fills a new database: order 1 of 2400, paid with 400 from wallet 1 (payment 1, transfer 2) and 2000 by a bank
// (payment 2, of which 100 is refunded); order 2, in the cart; and article 1.
func trade(c *harness.Cluster) {
	admin := c.Admin()
	c.Wallet("ann", 1000)
	order := c.Order("pending_payment", harness.M{"customer_id": "ann"})
	admin.Keyed().Post(order+"/payments", `{"wallet_id": 1, "amount": 400}`).Want(201)
	admin.Post(order+"/payments", `{"provider": "bank", "external_id": "b1", "amount": 2000, "currency": "EUR"}`).Want(201)
	admin.Post("/payments/2/refunds", `{"amount": 100, "external_id": "r1"}`).Want(201)
	c.Order("cart")
	admin.Post("/articles", harness.M{"title": "Größe 😀", "body": "tab\t back\\slash \\N\r\n"}).Want(201)
}

func requireVerified(t *testing.T, c *harness.Cluster) {
	t.Helper()
	result := c.Run("verify")
	require.Zero(t, result.Code, "%s%s", result.Stdout, result.Stderr)
}

func TestVerifyNamesEachKindOfDamage(t *testing.T) {
	t.Parallel()
	const (
		transfer = `INSERT INTO transfers (id, destination, amount, currency, executed_at) VALUES `
		entry    = `INSERT INTO entries (transfer_id, wallet_id, amount, balance_after, created_at) VALUES `
	)
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1, Env: withStripe.Env}, func(t *testing.T, c *harness.Cluster) {
		trade(c)
		c.Wallet("bob", 0)
		stripeSends(t, c, newIntent("/orders/99", 50).succeeded()) // payment 3, unmatched
		requireVerified(t, c)
		// The damage adds up. Of one row verify names the first fault only, so each row's run from its last check to its first.
		earlier := ""
		for _, damage := range []struct{ statement, named string }{
			{`UPDATE articles SET version = 2`, "article 1: the version is 2"},
			{`UPDATE orders SET attention = 'underpaid' WHERE id = 2`, `order 2: attention is "underpaid"`},
			{`UPDATE payments SET amount = 5 WHERE id = 3`, "payment 3: its amount or currency differs from its history"},
			{`UPDATE stripe_statements SET unused_since = 9000000000000000`, "payment 3: what Stripe said before it came"},
			{`DELETE FROM payments WHERE id = 3`, "payment 3: it has a history, but is gone"},
			{`UPDATE payments SET wallet_id = 2 WHERE id = 1`, "payment 1: no transfer took it from its wallet"},
			{`UPDATE orders SET total = 2401 WHERE id = 2`, "order 2: the total is 2401"},
			{`UPDATE orders SET status = 'shipped' WHERE id = 1`, "order 1: the status is shipped, but its history ends at paid"},
			{`UPDATE orders SET version = 9 WHERE id = 1`, "order 1: the version is 9, but its history has 6 events"},
			{`UPDATE events SET data = '{"from": "cart"}' WHERE subject = 'order:1' AND version = 5`, "order 1: version 5 of its history leaves"},
			{`UPDATE events SET data = '{' WHERE subject = 'order:1' AND version = 4`, "order 1: version 4 of its history cannot be read"},
			{`DELETE FROM events WHERE subject = 'order:1' AND version = 2`, "order 1: its history lacks version 2"},
			{`DELETE FROM orders WHERE id = 2`, "order 2: it has a history, but is gone"},
			{
				`INSERT INTO transfers (id, source, amount, currency, order_id, executed_at) VALUES (10, 1, 5, 'EUR', 1, 0)`,
				"order 1: its payments from wallets differ",
			},
			{`UPDATE orders SET foreign_held = 1`, "order 1: its count of payments in another currency"},
			{`UPDATE orders SET provider_held = 1`, "order 1: the money that it holds from providers"},
			{`UPDATE orders SET amount_refunded = 99`, "order 1: amount_refunded is 99"},
			{`UPDATE orders SET amount_paid = 2399`, "order 1: amount_paid is 2399"},
			{`UPDATE payments SET refunded = 0 WHERE id = 2`, "payment 2: refunded is 0, but its refunds sum to 100"},
			{`UPDATE wallets SET balance = 601`, "wallet 1: the balance is 601, but its entries sum to 600"},
			{`UPDATE wallets SET currency = 'USD'`, "transfer 1: a wallet holds another currency"},
			{transfer + `(11, 1, 5, 'EUR', 0)`, "transfer 11: it has no entries"},
			{entry + `(11, NULL, -5, NULL, 0)`, "transfer 11: its entries sum to -5"},
			{entry + `(11, NULL, 5, NULL, 0)`, "transfer 11: its entries are in other wallets"},
			{entry + `(10, NULL, 4, NULL, 0), (10, NULL, -4, NULL, 0)`, "transfer 10: its entries do not move its amount"},
			{entry + `(1, 1, 1, 7, 0)`, "does not show the balance after it, which is 601"},
		} {
			c.Exec(damage.statement)
			result := c.Run("verify")
			assert.Equal(t, 1, result.Code, damage.statement)
			assert.Contains(t, result.Stdout, damage.named, result.Stderr)
			assert.NotContains(t, earlier, damage.named, "it was named before it was done")
			earlier = result.Stdout
		}
	})
}

func TestVerifyRaisesNoFalseAlarmUnderLoad(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		load := startCredits(t, c)
		for range 3 {
			load.awaitMore(10)
			requireVerified(t, c)
		}
	})
}
