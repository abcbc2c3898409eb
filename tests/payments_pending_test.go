package tests

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// plus returns a body with one more member.
func plus(body harness.M, name string, value any) harness.M {
	body = maps.Clone(body)
	body[name] = value
	return body
}

func TestPendingPayments(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, order, body := c.As("backend"), c.Order("pending_payment"), fromBank(2400, "EUR")
		list := order + "/pending-payments"
		created := backend.Post(list, body).Want(201).Has(`{"ended_at": null, "outcome": null}`)
		expiry, err := time.Parse(time.RFC3339, created.Str("expires_at"))
		require.NoError(t, err)
		assert.WithinDuration(t, time.Now().Add(21*24*time.Hour), expiry, time.Hour)
		backend.Post(list, plus(body, "provider", " Bank")).Want(200).Has(created.Body)
		backend.Post(list, plus(body, "amount", 5)).Problem(409, "duplicate")
		backend.Post(c.Order("pending_payment")+"/pending-payments", body).Problem(409, "duplicate")
		backend.Post(list, plus(body, "expires_at", "soon")).Invalid("/expires_at")
		backend.Post(list, fromBank(maxMoney, "EUR")).Problem(422, "amount-out-of-range")
		dollars := backend.Post(list, fromBank(7, "USD")).Want(201).Location()
		backend.Get(order).Has(`{"status": "pending_payment", "amount_pending": 2400, "amount_paid": 0, "amount_due": 2400, "attention": []}`)
		assert.Len(t, backend.All(list), 2)
		assert.Empty(t, paymentsOf(c, order))

		backend.Delete(fmt.Sprint(c.Order("cart"), "/pending-payments/", harness.ID(dollars))).Problem(404, "not-found")
		backend.Delete(dollars).Want(204)
		backend.Delete(dollars).Want(204)
		backend.Post(order+"/payments", body).Want(201)
		backend.Post(list, body).Want(200).Has(`{"outcome": "paid"}`)
		backend.Get(order).Has(`{"status": "paid", "amount_pending": 0, "version": 8}`)
		assert.Empty(t, backend.All(list))
		assert.Equal(t, []string{"removed", "paid"}, harness.Strs(backend.All(list+"?ended=true"), "outcome"))
	})
}

func TestAPaymentEndsItsPendingPaymentInEitherOrder(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, body := c.Order("pending_payment"), fromBank(2400, "EUR")
		c.Admin().Post(order+"/payments", body).Want(201)
		c.Admin().Post(order+"/pending-payments", body).Want(201).Has(`{"outcome": "paid"}`)
		c.Admin().Get(order).Has(`{"amount_pending": 0, "version": 4}`)

		// The two race, and the payment is for the same order or for another.
		for i := range 8 {
			noted, body := c.Order("pending_payment"), fromBank(2400, "EUR")
			paths := []string{noted + "/pending-payments", []string{noted, order}[i%2] + "/payments"}
			harness.Together(t, 2, func(i int) *harness.Response { return patiently(t, c.Admin(), paths[i], body).Want(201) })
			harness.Eventually(t, "it has ended", func() bool { return c.Admin().Get(noted).Int("amount_pending") == 0 })
			c.Admin().Get(noted + "/pending-payments?ended=true").Has(`{"data": [{"outcome": "paid"}]}`)
		}
	})
}

const waitingWorkflow = `
initial: cart
states:
  cart: {editable: true}
  pending_payment: {timeout: {after: 50ms, apply: cancel}}
  paid: {}
  shipped: {timeout: {after: 50ms, apply: deliver}}
  delivered: {}
  cancelled: {}
transitions:
  checkout: {from: [cart], to: pending_payment}
  pay: {from: [pending_payment], to: paid, effect: settle}
  ship: {from: [paid], to: shipped, effect: ship}
  deliver: {from: [shipped], to: delivered}
  cancel: {from: [pending_payment, paid], to: cancelled, effect: void}
`

func TestTimersAndMoneyOnItsWay(t *testing.T) {
	t.Parallel()
	options := harness.Options{Workflow: waitingWorkflow, Env: withStripe.Env}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		awaitStatus := func(order, status string) {
			harness.Eventually(t, order+" is "+status, func() bool { return c.Admin().Get(order).Str("status") == status })
		}
		// outlast checks an order out, and waits until its timer has come and gone.
		outlast := func(order string) {
			c.Admin().Post(order+"/apply/checkout", nil).Want(200)
			harness.Eventually(t, "the timer rests", func() bool {
				return c.QueryInt(`SELECT count(*) FROM orders WHERE id = ? AND timer_at > due_at`, harness.ID(order)) == 1
			})
			c.Admin().Get(order).Has(`{"status": "pending_payment", "amount_pending": 2400, "attention": []}`)
		}
		for _, begin := range []func(stripeIntent) string{stripeIntent.processing, stripeIntent.authorised} {
			order := c.Order("cart")
			p := intentFor(c, order, 2400)
			stripeSends(t, c, begin(p))
			outlast(order)
			stripeSends(t, c, p.succeeded())
			c.Admin().Post(order+"/apply/ship", nil).Want(200)
			awaitStatus(order, "delivered") // a timeout that gives no money back does not wait for Stripe's
		}

		failing := c.Order("cart")
		p := intentFor(c, failing, 2400)
		stripeSends(t, c, p.processing())
		outlast(failing)
		stripeSends(t, c, p.failed())
		awaitStatus(failing, "cancelled")

		expiring, body := c.Order("cart"), fromBank(2400, "EUR")
		c.Admin().Post(expiring+"/pending-payments", plus(body, "expires_at", time.Now().Add(300*time.Millisecond))).Want(201)
		c.Admin().Post(expiring+"/apply/checkout", nil).Want(200)
		awaitStatus(expiring, "cancelled")
		history := c.Admin().All(expiring + "/history")
		ended := slices.Index(harness.Strs(history, "type"), "payment.pending_ended")
		require.Len(t, history, 5)
		history[ended].Has(`{"actor": "timer", "data": {"outcome": "expired"}}`)
		c.Admin().Post(expiring+"/pending-payments", body).Want(200).Has(`{"outcome": "expired"}`)
		c.Admin().Post(expiring+"/pending-payments", plus(body, "expires_at", "2100-01-01T00:00:00Z")).Want(201)
		requireVerified(t, c)
	})
}
