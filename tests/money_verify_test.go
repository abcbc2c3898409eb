package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestVerifyChecksMoneysAmountsFlagsAndMarks(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1, Env: withStripe.Env}, func(t *testing.T, c *harness.Cluster) {
		trade(c)                                   // orders 1 and 2, payments 1 and 2, refund 1
		c.Order("cancelled")                       // order 3
		c.Order("paid")                            // order 4
		c.Order("pending_payment")                 // order 5
		bankPays(c, c.Order("pending_payment"), 5) // order 6, payment 3
		p := intentFor(c, c.Order("pending_payment"), 2400)
		stripeSends(t, c, p.succeeded(), p.dispute("created", "du_1", 2400, "needs_response")) // order 7, payment 4
		c.Admin().Post("/orders/2/pending-payments", fromBank(5, "EUR")).Want(201)
		requireVerified(t, c)

		// The damage adds up. Of one row each check names the first fault only.
		earlier := ""
		for _, damage := range []struct{ statement, named string }{
			{`UPDATE orders SET settlement = 'voided' WHERE id = 1`, "order 1: it is marked as voided, but still has a wallet's money"},
			{`UPDATE orders SET settlement = 'settled' WHERE id = 2`, "order 2: it is marked as settled, but no transition"},
			{`UPDATE orders SET settlement = '' WHERE id = 3`, "order 3: its last transition settled or voided it"},
			{`UPDATE orders SET claimed = 2399 WHERE id = 4`, "order 4: it is marked as settled, but was neither paid in full"},
			{`UPDATE orders SET claimed = 5 WHERE id = 5`, "order 5: it has an unrecorded amount"},
			{`UPDATE orders SET settlement = 'voided' WHERE id = 5`, "order 5: it is marked as voided, but no transition"},
			{`UPDATE orders SET settlement = 'settled' WHERE id = 6`, "order 6: it is marked as settled, but was neither paid in full"},
			{`UPDATE orders SET settlement = 'paid' WHERE id = 6`, `order 6: it is marked as "paid"`},
			{`UPDATE orders SET dismissed = 'disputed', attention = '' WHERE id = 7`, "order 7: a flag of it is dismissed"},
			{`UPDATE orders SET paid_before_claim = 1 WHERE id = 4`, "order 4: more was paid before"},
			{`UPDATE orders SET marks = 'mismatch' WHERE id = 7`, "order 7: its flag payment_mismatch differs"},
			{`UPDATE orders SET disputes = 0`, "order 7: its count of disputed payments"},
			{`UPDATE payments SET dispute = 'won' WHERE id = 4`, "payment 4: its dispute differs"},
			{`UPDATE orders SET amount_pending = 6 WHERE id = 2`, "order 2: amount_pending is 6"},
			{`UPDATE pending_payments SET ended_at = 1`, "order 2: its count of pending payments"},
			{`UPDATE payments SET reversed_at = 1 WHERE id = 2`, "payment 2: reversed_at differs"},
			{`INSERT INTO reversals (payment_id, created_at) VALUES (2, 1)`, "payment 2: it is reversed, but a refund of it is not"},
			{`UPDATE refunds SET reversed_at = 1`, "refund 1: reversed_at differs"},
			{`INSERT INTO refunds (payment_id, amount, kind, created_at) VALUES (3, 1, 'store_credit', 1)`, "it is store credit, but has no wallet"},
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

func TestVerifyProvesAMarkByTheEffectsInTheHistory(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		for _, status := range []string{"pending_payment", "cancelled", "pending_payment"} {
			bankPays(c, c.Order(status), 2400)
		}
		c.Admin().Post("/orders/3/apply/cancel", nil).Want(200)
		bankPays(c, c.Order("pending_payment"), 5)
		c.Admin().All("/orders/3/history")[4].Has(`{"data": {"transition": "cancel", "effect": "void"}}`)
		requireVerified(t, c)

		// Each order gets the flags that go with its wrong mark, so only its history can tell.
		c.Exec(`UPDATE orders SET settlement = 'voided', attention = 'refund_due' WHERE id IN (1, 4)`)
		c.Exec(`UPDATE orders SET settlement = 'settled', attention = '' WHERE id = 2`)
		c.Exec(`UPDATE orders SET settlement = '', attention = '' WHERE id = 3`)
		report := c.Run("verify").Stdout
		assert.Contains(t, report, `order 1: it is marked as "voided", but its transitions call for "settled"`)
		assert.Contains(t, report, `order 2: it is marked as "settled", but its transitions call for "voided"`)
		assert.Contains(t, report, `order 3: it is marked as "", but its transitions call for "voided"`)
		assert.Contains(t, report, `order 4: it is marked as "voided", but its transitions call for ""`)
	})
}
