package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestStripe(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		stripeIgnoresForeignEvents(t, c) // first, because it counts all rows
		moneyCases(t, c, map[string]func(*testing.T, *harness.Cluster){
			"each success event pays":           stripeEachSuccessPays,
			"one payment by several routes":     stripePaysOnceByAllRoutes,
			"a payment after a cancel":          stripePaysAfterCancel,
			"a payment of an old price":         stripePaysAnOldPrice,
			"any order of arrival":              stripeEventsCommute,
			"a refund races its payment":        stripeRefundRacesPayment,
			"refunds come from Stripe alone":    stripeAloneRefunds,
			"an unknown order":                  stripePaysAnUnknownOrder,
			"a later event names the order":     stripeAttaches,
			"the backend said otherwise":        stripeDisagrees,
			"currencies counted otherwise":      stripeCurrencies,
			"a locked order is asked for again": stripeMeetsALock,
		})
	})
}

func stripeIgnoresForeignEvents(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	ours, theirs := intentFor(c, order, 2400), newIntent("", 900).withoutMetadata()
	for _, event := range []string{
		theirs.succeeded(), theirs.checkedOut(),
		theirs.processing(), theirs.failed(), theirs.session("expired", "unpaid"),
		stripeEvent("checkout.session.completed", harness.M{"mode": "setup", "payment_status": "no_payment_required", "metadata": ours.metadata}),
		stripeEvent("payment_intent.created", harness.M{"id": ours.id, "amount_received": 2400, "currency": "eur", "metadata": ours.metadata}),
		stripeEvent("checkout.session.completed", harness.M{"mode": "setup", "amount_total": nil, "currency": nil, "metadata": nil}),
		stripeEvent("checkout.session.completed", harness.M{
			"mode": "subscription", "payment_status": "paid", "payment_intent": nil, "amount_total": 900, "metadata": ours.metadata,
		}),
		stripeEvent("charge.refunded", harness.M{"id": "ch_old", "payment_intent": nil, "amount_refunded": 900, "currency": "usd"}),
		stripeEvent("charge.refunded", harness.M{"payment_intent": ours.id, "captured": false, "amount_refunded": 2400, "currency": "eur"}),
		stripeEvent("invented.later", harness.M{"id": 7, "currency": harness.M{}, "metadata": []int{}}),
	} {
		stripeSends(t, c, event).Has(`{"result": "ignored"}`)
	}
	stripeSends(t, c, theirs.refunded(900))
	c.Admin().Get(order).Has(`{"status": "pending_payment", "version": 2}`)
	assert.Empty(t, c.Admin().All("/payments"))
	assert.Equal(t, 2, c.QueryInt("SELECT COUNT(*) FROM events"))
	sendSigned(c, "not JSON", stripeSecret).Problem(400, "invalid-request")
}

func stripeEachSuccessPays(t *testing.T, c *harness.Cluster) {
	debited := func(p stripeIntent) string { return p.session("async_payment_succeeded", "paid") }
	for i, event := range []func(stripeIntent) string{stripeIntent.succeeded, stripeIntent.checkedOut, debited} {
		order := c.Order("pending_payment")
		intent := intentFor(c, order, 2400)
		sendSigned(c, event(intent), []string{stripeSecret, rolledStripeSecret}[i%2]).Want(200).Has(`{"result": "recorded"}`)
		c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400, "attention": []}`)
		c.Admin().Get("/payments?external_id=" + intent.id).
			Has(harness.M{"data": []harness.M{{"provider": "stripe", "order_id": harness.ID(order), "amount": 2400, "currency": "EUR"}}})
		assert.Equal(t, []string{"admin", "admin", "stripe", "stripe"}, harness.Strs(c.Admin().All(order+"/history"), "actor"))
	}
}

func stripePaysOnceByAllRoutes(t *testing.T, c *harness.Cluster) {
	backend := c.As("backend")
	for range 3 {
		order := c.Order("pending_payment")
		intent := intentFor(c, order, 2400)
		event := intent.succeeded()
		harness.Together(t, 13, func(i int) *harness.Response {
			switch i {
			case 0:
				return patiently(t, backend, order+"/apply/pay", nil).Want(200, 409)
			case 1:
				return patiently(t, backend, order+"/payments", intent.asRequest()).Want(200, 201)
			case 2:
				return stripeSends(t, c, intent.checkedOut())
			}
			return stripeSends(t, c, event)
		})
		backend.Get(order).Has(`{"status": "paid", "version": 4, "amount_paid": 2400, "refund_due": 0}`)
		assert.Len(t, paymentsOf(c, order), 1)
	}
}

func stripePaysAfterCancel(t *testing.T, c *harness.Cluster) {
	order := c.Order("cancelled")
	intent := intentFor(c, order, 2400)
	event := intent.succeeded()
	stripeSends(t, c, event, event)
	c.Admin().Get(order).Has(`{"status": "cancelled", "version": 4, "refund_due": 2400, "attention": ["refund_due"]}`)
	assert.Len(t, paymentsOf(c, order), 1)
	stripeSends(t, c, intent.refunded(2400))
	c.Admin().Get(order).Has(`{"status": "cancelled", "refund_due": 0, "attention": []}`)
}

func stripePaysAnOldPrice(t *testing.T, c *harness.Cluster) {
	for amount, want := range map[int]string{
		5500: `{"status": "paid", "amount_due": 0, "refund_due": 1500, "attention": ["refund_due"]}`,
		3000: `{"status": "pending_payment", "amount_due": 1000, "refund_due": 0, "attention": ["underpaid"]}`,
	} {
		order := c.Order("pending_payment", costing(4000))
		stripeSends(t, c, intentFor(c, order, amount).checkedOut())
		c.Admin().Get(order).Has(want)
	}
}

const paidAndPartlyRefunded = `{"status": "paid", "amount_paid": 2400, "amount_refunded": 1000, "amount_due": 0, "attention": []}`

func stripeEventsCommute(t *testing.T, c *harness.Cluster) {
	for _, arrival := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		order := c.Order("pending_payment")
		intent := intentFor(c, order, 2400)
		events := []string{intent.succeeded(), intent.refunded(400), intent.refunded(1000), intent.checkedOut()}
		for _, i := range slices.Concat(arrival, []int{3}, arrival) {
			stripeSends(t, c, events[i])
		}
		c.Admin().Get(order).Has(paidAndPartlyRefunded)
		c.Admin().Get("/payments?external_id=" + intent.id).Has(`{"data": [{"amount": 2400, "refunded": 1000}]}`)
	}
}

func stripeRefundRacesPayment(t *testing.T, c *harness.Cluster) {
	for range 15 {
		order := c.Order("pending_payment")
		intent := intentFor(c, order, 2400)
		events := []string{intent.refunded(400), intent.succeeded(), intent.refunded(1000)}
		harness.Together(t, len(events), func(i int) *harness.Response { return stripeSends(t, c, events[i]) })
		c.Admin().Get(order).Has(paidAndPartlyRefunded)
	}
}

func stripeAloneRefunds(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	intent := intentFor(c, order, 2400)
	// The refund is kept for its payment even when it is the backend that brings that.
	stripeSends(t, c, intent.refunded(1000))
	payment := c.Admin().Post(order+"/payments", intent.asRequest()).Want(201).Has(`{"refunded": 1000}`).Location()
	c.Admin().Get(order).Has(paidAndPartlyRefunded)
	refundOf(c, payment, 100).Problem(422, "not-refundable")
	refundOf(c, bankPays(c, order, 100), 100).Want(201)

	// After a partial capture, older API versions count the released rest as refunded.
	intent.old, intent.uncaptured = true, 500
	stripeSends(t, c, intent.refunded(1100))
	c.Admin().Get(payment).Has(`{"refunded": 1100}`)
}

func stripePaysAnUnknownOrder(t *testing.T, c *harness.Cluster) {
	for _, name := range []string{"999999999", "#1001", "-1", "99999999999999999999"} {
		intent := newIntent(name, 2400)
		stripeSends(t, c, intent.succeeded(), intent.checkedOut(), intent.refunded(400))
		unmatched := "/payments?unmatched=true&external_id=" + intent.id
		payments := c.Admin().All(unmatched)
		require.Len(t, payments, 1)
		payments[0].Has(harness.M{"order_id": nil, "amount": 2400, "refunded": 400, "claimed_order": name})

		order := c.Order("pending_payment", costing(2000))
		c.Admin().Post(order+"/payments", intent.asRequest()).Want(200).Has(harness.M{"id": payments[0].Int("id"), "order_id": harness.ID(order)})
		assert.Empty(t, c.Admin().All(unmatched))
		stripeSends(t, c, intent.succeeded())
		c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400, "amount_refunded": 400, "attention": []}`)
		stripeSends(t, c, intent.refunded(500))
		c.Admin().Get(order).Has(`{"amount_refunded": 500}`)
	}
}

func stripeCurrencies(t *testing.T, c *harness.Cluster) {
	for currency, atStripe := range map[string]int{"isk": 240_000, "ugx": 240_000, "mga": 24, "jpy": 2400, "huf": 2400, "kwd": 2400} {
		order := c.Order("pending_payment", harness.M{"currency": currency})
		intent := intentFor(c, order, atStripe)
		intent.currency = currency
		stripeSends(t, c, intent.succeeded(), intent.refunded(atStripe/2))
		c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400, "amount_refunded": 1200}`)
	}
	order := c.Order("pending_payment", harness.M{"currency": "USD"})
	for _, malformed := range []string{"", "euro", `a"b`, "€", "ısk", "12 "} {
		intent := intentFor(c, order, 2400)
		intent.currency = malformed
		sendSigned(c, intent.succeeded(), stripeSecret).Invalid("/data/object/currency")
	}
	stripeSends(t, c, intentFor(c, order, 2400).succeeded())
	c.Admin().Get(order).Has(`{"status": "pending_payment", "amount_paid": 0, "attention": ["wrong_currency"]}`)
}

func stripeMeetsALock(t *testing.T, c *harness.Cluster) {
	order, warehouse := c.Order("pending_payment"), c.As("warehouse")
	lock, event := fmt.Sprint("/locks/order:", harness.ID(order)), intentFor(c, order, 2400).succeeded()
	token := warehouse.Post(lock, harness.M{"ttl_ms": 600_000}).Want(201).Str("token")
	assert.NotEmpty(t, sendSigned(c, event, stripeSecret).Problem(503, "unavailable").Header.Get("Retry-After"))
	assert.Empty(t, paymentsOf(c, order))
	warehouse.With("Lock-Token", token).Delete(lock).Want(204)
	stripeSends(t, c, event)
	c.Admin().Get(order).Has(`{"status": "paid"}`)
}

func stripeAttaches(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	intent := intentFor(c, order, 2400)
	misnamed := intent
	misnamed.metadata = harness.M{"orderd_order_id": "ORD-3"}
	stripeSends(t, c, misnamed.succeeded(), intent.checkedOut(), misnamed.succeeded())
	c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400}`)
}

func stripeDisagrees(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	intent := intentFor(c, order, 1000)
	payment := c.Admin().Post(order+"/payments", harness.M{"provider": "Stripe", "external_id": intent.id, "amount": 2400, "currency": "EUR"}).
		Want(201).Has(`{"provider": "stripe"}`).Location()
	stripeSends(t, c, intent.succeeded())
	c.Admin().Get(order).Has(`{"amount_paid": 2400, "attention": ["payment_mismatch"]}`)
	assert.Contains(t, c.Admin().Get(payment).Str("mismatch"), "1000")
	harness.Eventually(t, "the log names the payment", func() bool { return strings.Contains(c.Node(0).Log()+c.Node(1).Log(), intent.id) })

	dismiss(c, order, "payment_mismatch").Want(201)
	stripeSends(t, c, intent.succeeded(), intent.checkedOut())
	c.Admin().Get(order).Has(`{"attention": []}`)
	other := c.Order("pending_payment")
	intent.metadata = intentFor(c, other, 1000).metadata
	stripeSends(t, c, intent.succeeded())
	c.Admin().Get(order).Has(`{"attention": ["payment_mismatch"]}`)
	c.Admin().Get(other).Has(`{"version": 2}`)

	reverse(c, payment).Want(201)
	c.Admin().Post(order+"/payments", intent.asRequest()).Want(201).Has(`{"mismatch": null}`)
	c.Admin().Get(order).Has(`{"amount_paid": 1000, "attention": ["underpaid"]}`)
}
