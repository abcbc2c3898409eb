package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestTheLifeOfAStripePayment(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		moneyCases(t, c, map[string]func(*testing.T, *harness.Cluster){
			"a dispute is lost before shipping":     stripeLosesADispute,
			"a dispute is dismissed, and won":       stripeWinsADispute,
			"a refund fails, in any order":          stripeRefundFails,
			"one of two refunds in a total fails":   stripePartOfATotalFails,
			"store credit is not in its total":      stripeBesideStoreCredit,
			"a session has nothing to pay":          stripeAsksForNothing,
			"a reversed payment stays reversed":     stripeDoesNotRevive,
			"a pending payment is not brought back": stripeWaits,
			"the backend names the order":           stripePaysAPendingPayment,
			"an unmatched payment is disputed":      stripeDisputesAStray,
			"a thin event":                          stripeSendsAThinEvent,
		})
	})
}

func stripePaymentOf(c *harness.Cluster, p stripeIntent) string {
	return fmt.Sprint("/payments/", c.Admin().Get("/payments?external_id="+p.id).Int("data.0.id"))
}

func stripeLosesADispute(t *testing.T, c *harness.Cluster) {
	order, wallet := dueOrder(c, 0)
	p := intentFor(c, order, 2400)
	stripeSends(t, c, p.succeeded(), p.dispute("created", "du_1", 2400, "needs_response"))
	payment := stripePaymentOf(c, p)
	c.Admin().Get(payment).Has(`{"dispute": "open", "refunded": 0}`)
	c.Admin().Post(order+"/apply/ship", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "disputed"}]}`)
	storeCredit(c, payment, wallet, 100).Problem(422, "not-refundable")

	stripeSends(t, c, p.after(60).dispute("closed", "du_1", 2400, "lost"))
	c.Admin().Post(order+"/apply/ship", nil).Problem(409, "transition-blocked")
	c.Admin().Post(order+"/apply/cancel", nil).Want(200).Has(`{"refund_due": 0, "amount_refunded": 2400, "attention": ["disputed"]}`)
	chargeback := c.Admin().Get(payment + "/refunds").Has(`{"data": [{"kind": "chargeback", "amount": 2400, "external_id": "du_1"}]}`)
	reverse(c, fmt.Sprint(payment, "/refunds/", chargeback.Int("data.0.id"))).Problem(422, "not-refundable")
	assert.Equal(t, []string{"payment.disputed", "payment.dispute_closed", "payment.refunded"}, eventTypesOf(c, order)[4:7])
}

func stripeWinsADispute(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	p := intentFor(c, order, 2400)
	opened := p.dispute("created", "du_1", 400, "needs_response")
	stripeSends(t, c, p.succeeded(), opened)
	dismiss(c, order, "disputed").Want(201).Has(`{"attention": []}`)
	stripeSends(t, c, opened, p.after(5).dispute("updated", "du_1", 400, "under_review"))
	c.Admin().Get(order).Has(`{"attention": []}`)
	stripeSends(t, c, p.dispute("created", "du_2", 400, "needs_response"), p.after(9).dispute("closed", "du_1", 400, "won"))
	c.Admin().Get(order).Has(`{"attention": ["disputed"]}`)
	stripeSends(t, c, p.after(9).dispute("closed", "du_2", 400, "won"))
	c.Admin().Post(order+"/apply/ship", nil).Want(200).Has(`{"attention": [], "amount_refunded": 0}`)
}

func stripeRefundFails(t *testing.T, c *harness.Cluster) {
	for i, arrival := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		order := c.Order("cancelled")
		p := intentFor(c, order, 2400)
		p.now, p.old = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).Unix(), i%2 == 0
		later := p.after(86400)
		r := later.newRefund(2400)
		events := []string{
			later.refund("refund.created", r, "succeeded"), later.refunded(2400), later.after(86400).refund("refund.failed", r, "failed"),
		}
		stripeSends(t, c, p.succeeded())
		for _, next := range slices.Concat(arrival, arrival) {
			stripeSends(t, c, events[next])
		}
		c.Admin().Get(order).Has(`{"amount_refunded": 0, "refund_due": 2400, "attention": ["refund_due"]}`)
		assert.Equal(t, []string{"payment.recorded", "payment.refunded", "payment.refund_reversed"}, eventTypesOf(c, order)[3:], arrival)
		payment := stripePaymentOf(c, p)
		c.Admin().Get(payment).Has(`{"occurred_at": "2026-03-01T12:00:00.000000Z"}`)
		c.Admin().Get(payment + "/refunds?reversed=true").
			Has(harness.M{"data": []harness.M{{"external_id": r.id, "occurred_at": "2026-03-02T12:00:00.000000Z"}}})
	}
}

func stripePartOfATotalFails(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	p := intentFor(c, order, 2400)
	first, second := p.newRefund(400), p.newRefund(600)
	stripeSends(t, c, p.succeeded(), p.refunded(1000),
		p.refund("refund.created", first, "succeeded"), p.refund("refund.created", second, "succeeded"))
	c.Admin().Get(order).Has(`{"amount_refunded": 1000, "version": 5}`)
	stripeSends(t, c, p.after(60).refund("refund.failed", first, "failed"), p.refunded(1000))
	c.Admin().Get(stripePaymentOf(c, p) + "/refunds").Has(harness.M{"data": []harness.M{{"external_id": second.id, "amount": 600}}})
}

func stripeBesideStoreCredit(t *testing.T, c *harness.Cluster) {
	order, wallet := dueOrder(c, 0)
	p := intentFor(c, order, 2400)
	stripeSends(t, c, p.succeeded())
	credit := storeCredit(c, stripePaymentOf(c, p), wallet, 1000).Want(201).Location()
	stripeSends(t, c, p.refunded(400))
	c.Admin().Get(order).Has(`{"amount_refunded": 1400}`)
	stripeSends(t, c, p.refunded(2400))
	c.Admin().Get(order).Has(`{"amount_refunded": 3400, "refund_due": 0, "attention": ["over_refunded"]}`)
	storeCredit(c, stripePaymentOf(c, p), wallet, 1).Problem(422, "amount-out-of-range")
	reverse(c, credit).Want(201)
	c.Admin().Get(order).Has(`{"amount_refunded": 2400, "attention": []}`)
	wantLedger(t, c, wallet, 0, 2)
}

func stripeAsksForNothing(t *testing.T, c *harness.Cluster) {
	for _, status := range []string{"no_payment_required", "paid"} {
		order := c.Order("pending_payment")
		event := intentFor(c, order, 0).session("completed", status)
		stripeSends(t, c, event)
		c.Admin().Get(order).Has(`{"status": "pending_payment", "attention": ["payment_mismatch"]}`)
		dismiss(c, order, "payment_mismatch").Want(201)
		stripeSends(t, c, event)
		c.Admin().Get(order).Has(`{"attention": []}`)
		stripeSends(t, c, intentFor(c, order, 0).session("completed", status))
		c.Admin().Get(order).Has(`{"attention": ["payment_mismatch"]}`)
		bankPays(c, order, 2400)
		c.Admin().Get(order).Has(`{"status": "paid", "attention": []}`)
	}
}

func stripeDoesNotRevive(t *testing.T, c *harness.Cluster) {
	wrong, right := c.Order("pending_payment"), c.Order("pending_payment")
	p := intentFor(c, wrong, 2400)
	stripeSends(t, c, p.succeeded(), p.refunded(400))
	reverse(c, stripePaymentOf(c, p)).Want(201)
	events := []string{p.processing(), p.succeeded(), p.checkedOut(), p.refunded(1000)}
	stripeSends(t, c, events...).Has(`{"result": "ignored"}`)
	c.Admin().Post(right+"/payments", p.asRequest()).Want(201).Has(`{"refunded": 1000}`)
	stripeSends(t, c, events...)
	c.Admin().Get(wrong).Has(`{"amount_paid": 0, "amount_refunded": 0, "amount_pending": 0, "attention": ["underpaid"]}`)
	c.Admin().Get(right).Has(paidAndPartlyRefunded)
}

func stripeWaits(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	p := intentFor(c, order, 2400)
	stripeSends(t, c, p.authorised(), p.session("completed", "unpaid"))
	c.Admin().Get(order).Has(`{"amount_pending": 2400, "version": 3}`)
	p.amount, p.now = 3000, p.now+5
	stripeSends(t, c, p.authorised())
	pending := c.Admin().Get(order + "/pending-payments").Has(`{"data": [{"amount": 3000, "provider": "stripe"}]}`)
	c.Admin().Delete(fmt.Sprint(order, "/pending-payments/", pending.Int("data.0.id"))).Want(204)
	stripeSends(t, c, p.authorised())
	c.Admin().Get(order).Has(`{"amount_pending": 0}`)
}

func stripePaysAPendingPayment(t *testing.T, c *harness.Cluster) {
	for _, eventFirst := range []bool{false, true} {
		order, p := c.Order("pending_payment"), newIntent("", 2400).withoutMetadata()
		if eventFirst {
			stripeSends(t, c, p.succeeded()).Has(`{"result": "ignored"}`)
		}
		c.Admin().Post(order+"/pending-payments", p.asRequest()).Want(201)
		if !eventFirst {
			stripeSends(t, c, p.succeeded()).Has(`{"result": "recorded"}`)
		}
		c.Admin().Get(order).Has(`{"status": "paid", "amount_paid": 2400, "amount_pending": 0}`)
	}
}

func stripeDisputesAStray(t *testing.T, c *harness.Cluster) {
	p := newIntent("nobody's", 2400)
	stripeSends(t, c, p.dispute("closed", "du_1", 2400, "lost"), p.succeeded())
	assert.Empty(t, c.Admin().All("/payments?unmatched=true&external_id="+p.id), "nothing is left of it")
	order := c.Order("pending_payment")
	c.Admin().Post(order+"/payments", p.asRequest()).Want(200)
	c.Admin().Get(order).Has(`{"status": "pending_payment", "amount_refunded": 2400, "attention": ["disputed"]}`)
}

func stripeSendsAThinEvent(t *testing.T, c *harness.Cluster) {
	const thin = `{"id": "evt_1", "object": "v2.core.event", "type": %q, "created": "2027-01-04T12:00:00.000Z", "livemode": false}`
	refused := sendSigned(c, fmt.Sprintf(thin, "v1.payment_intent.succeeded"), stripeSecret).Problem(400, "invalid-request")
	assert.Contains(t, refused.Str("detail"), "snapshot payload")
	stripeSends(t, c, fmt.Sprintf(thin, "v2.core.event_destination.ping")).Has(`{"result": "ignored"}`)
}

func TestTwoShopsOnOneStripeAccount(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		ours, theirs := harness.Start(t, setup, withStripe), harness.Start(t, harness.SQLite, withStripe)
		order := ours.Order("pending_payment")
		require.Equal(t, order, theirs.Order("pending_payment"))
		event := intentFor(theirs, order, 2400).succeeded()
		stripeSends(t, theirs, event).Has(`{"result": "recorded"}`)
		assert.Contains(t, stripeSends(t, ours, event).Has(`{"result": "ignored"}`).Str("reason"), "another installation")
		assert.Empty(t, ours.Admin().All("/payments"))

		// Neither a bare id pays it, nor the key of an order with its id that a restore lost.
		parts := strings.Split(ours.Admin().Get(order).Str("payment_key"), "-")
		parts[2] = "lost"
		for _, claim := range []string{"1", strings.Join(parts, "-")} {
			stripeSends(t, ours, newIntent(claim, 2400).succeeded())
			ours.Admin().Get("/payments?unmatched=true&limit=1").Has(harness.M{"data": []harness.M{{"claimed_order": claim}}})
		}
		ours.Admin().Get(order).Has(`{"status": "pending_payment", "version": 2}`)
	})
}

func TestALiveShopIgnoresTestEvents(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		live := intentFor(c, c.Order("pending_payment"), 2400)
		live.live = true
		stripeSends(t, c, live.succeeded()).Has(`{"result": "recorded"}`)
		c.Node(0).Restart()
		order := c.Order("pending_payment")
		for range c.Nodes {
			answer := stripeSends(t, c, intentFor(c, order, 2400).succeeded()).Has(`{"result": "ignored"}`)
			assert.Contains(t, answer.Str("reason"), "test-mode")
		}
		c.Admin().Get(order).Has(`{"status": "pending_payment", "version": 2}`)
		harness.Eventually(t, "the log has the reason", func() bool { return strings.Contains(c.Node(0).Log()+c.Node(1).Log(), "test-mode") })
	})
}

func TestRefundsOfAnotherProductsChargesArePruned(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		ours := intentFor(c, order, 2400)
		stripeSends(t, c, newIntent("", 900).refunded(900), ours.refunded(1000), ours.succeeded())
		c.Exec(`UPDATE stripe_statements SET unused_since = unused_since - ?`, (61 * 24 * time.Hour).Microseconds())
		stripeSends(t, c, newIntent("", 900).refunded(900))
		c.Node(0).Restart()
		harness.Eventually(t, "only the old stranger is gone", func() bool { return c.QueryInt(`SELECT count(*) FROM stripe_statements`) == 2 })
		stripeSends(t, c, ours.refunded(400))
		c.Admin().Get(order).Has(paidAndPartlyRefunded)
	})
}
