package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

// shopOfFormat1 returns a cluster that has not started yet, on the shop that testdata/format1/make.sh describes.
func shopOfFormat1(t *testing.T, setup harness.Setup) *harness.Cluster {
	c := harness.New(t, setup, harness.Options{Nodes: 1, Env: withStripe.Env})
	harness.LoadFormat1(t, c.DB)
	return c
}

func TestMoneyThatFormat1StoredGoesOn(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := shopOfFormat1(t, setup)
		c.Exec(`UPDATE payments SET provider = ' Bank', external_id = ? WHERE external_id = 'tx-2'`, "\u00a0tx-2\r\n")
		stored := int64(c.QueryInt(`SELECT max(created_at) / 1000000 FROM refunds`))
		c.StartAll()
		admin := c.Admin()
		bank := func(id string, amount int) harness.M { return plus(fromBank(amount, "EUR"), "external_id", id) }
		intent := func(id, claim string) stripeIntent {
			p := newIntent(claim, 2400)
			p.id, p.now = id, stored
			return p
		}

		// Of twins the oldest matches, and each can be reversed.
		admin.Post("/orders/2/payments", bank("tx-2", 2000)).Want(200).Has(`{"id": 1}`)
		twins := harness.Ints(admin.All("/payments?external_id=tx-1"), "id")
		assert.Len(t, twins, 3)
		for i := range twins {
			oldest := twins[len(twins)-1-i]
			admin.Post("/orders/5/payments", bank("tx-1 ", 800)).Want(200).Has(harness.M{"id": oldest})
			reverse(c, fmt.Sprint("/payments/", oldest)).Want(201)
		}

		// A payment that was under way names its order by the id. Its refund came before the upgrade.
		stripeSends(t, c, intent("pi_never", "12").succeeded())
		admin.Get("/orders/12").Has(`{"status": "paid", "amount_refunded": 500, "payment_key": "12"}`)

		// Old copies of what was recorded change nothing. What is new counts, however late it comes.
		p := intent("pi_8", "8").after(-60)
		old := p.newRefund(1000)
		stripeSends(t, c, p.succeeded(), p.refunded(300), p.refunded(1000), p.refund("refund.updated", old, "succeeded"))
		admin.Get("/orders/8").Has(`{"amount_refunded": 1000, "version": 6}`)
		stripeSends(t, c, p.after(1).refunded(1100))
		admin.Get("/orders/8").Has(`{"amount_refunded": 1100}`)
		stripeSends(t, c, p.after(3600).refund("refund.failed", old, "failed"))
		admin.Get("/orders/8").Has(`{"amount_refunded": 100, "refund_due": 2300}`)
		p = intent("pi_11", "11").after(3600)
		stripeSends(t, c, p.refund("refund.created", p.newRefund(400), "succeeded"))
		admin.Get("/orders/11").Has(`{"amount_refunded": 800}`)

		// A refund that went into a wallet is taken out of it.
		balance := admin.Get("/wallets/1").Int("balance")
		refund := reverse(c, "/payments/2/refunds/1").Want(201)
		assert.Equal(t, refund.Str("created_at"), refund.Str("occurred_at"))
		admin.Get("/wallets/1").Has(harness.M{"balance": balance - 300})
		admin.Post("/orders/9/apply/cancel", nil).Want(200).Has(`{"amount_unrecorded": 0, "attention": []}`)
		requireVerified(t, c)
	})
}

// Without the Stripe route, the refunds that format 1 stored are the staff's to correct.
func TestAReversedRefundOfFormat1DoesNotComeBack(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, harness.Options{Nodes: 1})
		harness.LoadFormat1(t, c.DB)
		c.StartAll()
		for id, refundFirst := range map[string]bool{"pi_8": false, "pi_11": true} {
			p := stripeIntent{id: id, amount: 2400, currency: "eur"}
			payment := stripePaymentOf(c, p)
			if refundFirst {
				reverse(c, fmt.Sprint(payment, "/refunds/", c.Admin().Get(payment+"/refunds").Int("data.0.id"))).Want(201)
			}
			reverse(c, payment).Want(201)
			c.Admin().Post(c.Order("pending_payment")+"/payments", p.asRequest()).Want(201).Has(`{"refunded": 0}`)
		}
		requireVerified(t, c)
	})
}

func TestAPaymentThatFormat1StoredAsTypedIsDisputed(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := shopOfFormat1(t, setup)
		c.Exec(`UPDATE payments SET provider = 'Stripe', external_id = 'pi_8 ' WHERE external_id = 'pi_8'`)
		c.Exec(`UPDATE payments SET provider = 'stripe', external_id = 'pi_8' WHERE external_id = 'tx-10'`) // a younger twin
		c.StartAll()
		stripeSends(t, c, stripeIntent{id: "pi_8", currency: "eur"}.dispute("created", "du_1", 2400, "needs_response"))
		assert.Len(t, c.Admin().All("/orders?attention=disputed"), 1)
		requireVerified(t, c)
	})
}

func TestAnOrderOfFormat1WithTwentyThousandPaymentsCanBeCancelled(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		const many = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) `
		c := shopOfFormat1(t, setup)
		c.Exec(many + `INSERT INTO payments (order_id, provider, wallet_id, amount, currency, created_at)
			SELECT 12, 'wallet', 2, 1, 'EUR', 1 FROM n`)
		c.Exec(`UPDATE orders SET amount_paid = 20000 WHERE id = 12`)
		c.StartAll()
		before := c.Admin().Get("/wallets/2").Int("balance")
		c.Admin().Post("/orders/12/apply/cancel", nil).Want(200).Has(`{"amount_refunded": 20000, "refund_due": 0, "version": 20003}`)
		c.Admin().Get("/wallets/2").Has(harness.M{"balance": before + 20000})
		assert.Equal(t, 20000, c.QueryInt(`SELECT sum(r.amount) FROM refunds r
			JOIN payments p ON p.id = payment_id AND order_id = 12 AND refunded = 1`))
	})
}
