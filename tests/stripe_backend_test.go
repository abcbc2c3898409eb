package tests

import (
	"strconv"
	"testing"

	"orderd/tests/harness"
)

// A backend's request and Stripe's events tell of one payment, and either may come first.
func TestTheBackendAndStripeTellOfOnePayment(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		moneyCases(t, c, map[string]func(*testing.T, *harness.Cluster){
			"what was recorded never arrives":       stripeDeniesAPayment,
			"an earlier attempt failed":             stripeTellsOfAnEarlierAttempt,
			"what was not captured is no refund":    stripeReleasesBeforeItSucceeds,
			"a pending payment names its order":     stripeStrayMeetsAPendingPayment,
			"a cancelled payment is not waited for": stripeCancelsAPendingPayment,
		})
	})
}

// inEitherOrder runs a case twice, on a new order each time. Its two steps come in one order, and then in the other.
func inEitherOrder(c *harness.Cluster, run func(order string, both func(a, b func()))) {
	run(c.Order("pending_payment"), func(a, b func()) { a(); b() })
	run(c.Order("pending_payment"), func(a, b func()) { b(); a() })
}

func stripeDeniesAPayment(t *testing.T, c *harness.Cluster) {
	for _, denial := range []func(stripeIntent) string{stripeIntent.cancelled, stripeIntent.failed} {
		inEitherOrder(c, func(order string, both func(a, b func())) {
			p := intentFor(c, order, 2400)
			event := denial(p.after(3600))
			both(func() { c.Admin().Post(order+"/payments", p.asRequest()).Want(201) }, func() { stripeSends(t, c, event) })
			c.Admin().Get(order).Has(`{"status": "paid", "attention": ["payment_mismatch"]}`)
			dismiss(c, order, "payment_mismatch").Want(201)
			stripeSends(t, c, event)
			c.Admin().Get(order).Has(`{"attention": []}`)
		})
	}
}

func stripeTellsOfAnEarlierAttempt(t *testing.T, c *harness.Cluster) {
	inEitherOrder(c, func(order string, both func(a, b func())) {
		p := intentFor(c, order, 2400)
		both(func() { c.Admin().Post(order+"/payments", p.asRequest()).Want(201) }, func() { stripeSends(t, c, p.after(-5).failed()) })
		c.Admin().Get(order).Has(`{"status": "paid", "attention": []}`)
	})
}

func stripeReleasesBeforeItSucceeds(t *testing.T, c *harness.Cluster) {
	inEitherOrder(c, func(order string, both func(a, b func())) {
		p := intentFor(c, order, 2400)
		p.old, p.uncaptured = true, 600
		release := p.refund("refund.created", p.newRefund(600), "succeeded")
		c.Admin().Post(order+"/payments", p.asRequest()).Want(201)
		both(func() { stripeSends(t, c, release) }, func() { stripeSends(t, c, p.succeeded()) })
		stripeSends(t, c, release, p.refunded(0))
		c.Admin().Get(order).Has(`{"amount_paid": 2400, "amount_refunded": 0}`)
		stripeSends(t, c, p.after(60).refunded(100))
		c.Admin().Get(order).Has(`{"amount_refunded": 100}`)
	})
}

func stripeStrayMeetsAPendingPayment(t *testing.T, c *harness.Cluster) {
	inEitherOrder(c, func(order string, both func(a, b func())) {
		p := newIntent(strconv.Itoa(harness.ID(order)), 2400)
		both(func() { c.Admin().Post(order+"/pending-payments", p.asRequest()).Want(201) }, func() { stripeSends(t, c, p.succeeded()) })
		c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400, "amount_pending": 0}`)
	})
}

func stripeCancelsAPendingPayment(t *testing.T, c *harness.Cluster) {
	inEitherOrder(c, func(order string, both func(a, b func())) {
		p := intentFor(c, order, 2400)
		both(func() { c.Admin().Post(order+"/pending-payments", p.asRequest()).Want(201) }, func() { stripeSends(t, c, p.cancelled()) })
		c.Admin().Get(order).Has(`{"amount_pending": 0}`)
		c.Admin().Get(order + "/pending-payments?ended=true").Has(`{"data": [{"outcome": "failed"}]}`)
	})
}
