package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestRefundsStopAtThePayment(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		support, order := c.As("support"), c.Order("pending_payment")
		payment := bankPays(c, order, 2400)
		assert.Contains(t, support.Post(payment+"/refunds", harness.M{"amount": 1}).Problem(400, "invalid-request").Body, "Idempotency-Key")
		refundOf(c, payment, 2401).Problem(422, "amount-out-of-range")
		refundOf(c, "/payments/999999999", 1).Problem(404, "not-found")

		body := harness.M{"amount": 1400, "external_id": harness.Unique("rma"), "reason": "Broken"}
		refund := support.Post(payment+"/refunds", body).Want(201).Has(body).Has(harness.M{"payment_id": harness.ID(payment)})
		support.Get(refund.Location()).Want(200).Has(refund.Body)
		support.Post(payment+"/refunds", body).Want(200).Has(refund.Body)
		support.Post(payment+"/refunds", harness.M{"amount": 1, "external_id": body["external_id"]}).Problem(409, "duplicate")
		support.Get(order).Has(`{"status": "paid", "version": 5, "amount_paid": 2400, "amount_refunded": 1400, "amount_due": 0}`)
		support.All(order + "/history")[4].Has(harness.M{
			"type": "payment.refunded", "actor": support.Actor, "data": harness.M{"refund_id": refund.Int("id"), "amount": 1400, "reason": "Broken"},
		})

		refundOf(c, payment, 1001).Problem(422, "amount-out-of-range")
		refundOf(c, payment, 1000).Want(201)
		support.Get(payment).Has(`{"refunded": 2400}`)
		assert.Equal(t, []int{1000, 1400}, harness.Ints(support.All(payment+"/refunds"), "amount"))
		c.Admin().Post(order+"/apply/ship", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "refunded"}]}`)

		other := bankPays(c, c.Order("cart"), 1)
		support.Get(fmt.Sprint(other, "/refunds/", refund.Int("id"))).Problem(404, "not-found")
	})
}

func TestRefundOfAWalletPaymentGoesBackToTheWallet(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 2400)
		payment := c.Admin().Keyed().Post(order+"/payments", fromWallet(wallet, 1000)).Want(201).Location()
		refundOf(c, payment, 300).Want(201)
		c.Admin().Get(order).Has(`{"status": "pending_payment", "amount_paid": 1000, "amount_refunded": 300, "amount_due": 1700}`)
		wantLedger(t, c, wallet, 1700, 3)

		back := c.Admin().All(wallet + "/entries")[0].Int("transfer_id")
		c.Admin().Keyed().Post(fmt.Sprint("/transfers/", back, "/reversal"), nil).Problem(422, "not-refundable")

		c.Admin().Post(order+"/apply/cancel", nil).Want(200).Has(`{"amount_refunded": 1000, "refund_due": 0, "attention": []}`)
		c.Admin().Get(payment).Has(`{"refunded": 1000}`)
		wantLedger(t, c, wallet, 2400, 4)
	})
}

func TestWalletIsRepaidOnceWhenCancelsRaceARefund(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		support := c.As("support")
		for range 5 {
			order, wallet := dueOrder(c, 2400)
			payment := c.Admin().Keyed().Post(order+"/payments", fromWallet(wallet, 2400)).Want(201).Location()
			answers := harness.Together(t, 3, func(i int) *harness.Response {
				if i == 2 {
					return patiently(t, support.Keyed(), payment+"/refunds", harness.M{"amount": 2400})
				}
				return patiently(t, support, order+"/apply/cancel", nil)
			})
			require.Equal(t, map[int]int{200: 1, 409: 1}, harness.Statuses(answers[:2]))
			answers[2].Want(201, 422)
			support.Get(order).Has(`{"status": "cancelled", "amount_refunded": 2400, "refund_due": 0}`)
			wantLedger(t, c, wallet, 2400, 3)
		}
	})
}

func TestWithoutAStripeSecret(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		intent := intentFor(c, order, 2400)
		sendSigned(c, intent.succeeded(), "").Problem(404, "not-found")
		assert.Empty(t, paymentsOf(c, order))
		// The shop then records Stripe's payments and refunds itself.
		refundOf(c, c.Admin().Post(order+"/payments", intent.asRequest()).Want(201).Location(), 2400).Want(201)
	})
}
