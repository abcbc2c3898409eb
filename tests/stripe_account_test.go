package tests

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var stripeSeeds = flag.Uint64("stripe-seeds", 3, "how many seeds TestOrderdEndsWhereAStripeAccountDoes tries, from 0 up")

const accountOrders = 8

var fourEvents = []string{
	"payment_intent.succeeded", "checkout.session.completed", "checkout.session.async_payment_succeeded", "charge.refunded",
}

func TestOrderdEndsWhereAStripeAccountDoes(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		cases := map[string]func(*testing.T, *harness.Cluster){}
		for seed := range *stripeSeeds {
			for _, onlyFour := range []bool{false, true} {
				cases[fmt.Sprint("seed ", seed, " four events ", onlyFour)] = func(t *testing.T, c *harness.Cluster) {
					random := rand.New(rand.NewPCG(seed, 1))
					for i := range accountOrders {
						(&stripeAccount{Rand: random, onlyFour: onlyFour, old: i%2 == 1}).play(t, c)
					}
				}
			}
		}
		moneyCases(t, c, cases)
	})
}

// stripeAccount plays the life of one order's payments at Stripe, and keeps the events that its endpoint is sent.
type stripeAccount struct {
	*rand.Rand

	onlyFour, old bool
	p             stripeIntent // the payment at hand
	events, story []string

	paid, refunded, pending int
	disputed                bool
}

func (a *stripeAccount) play(t *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment", costing(600))
	for range 1 + a.IntN(2) {
		a.p = intentFor(c, order, 300*(1+a.IntN(3)))
		a.p.old = a.old
		if a.collect() {
			a.paid += a.p.amount
			a.afterwards()
		}
	}
	arrival := slices.Concat(a.Perm(len(a.events)), a.Perm(len(a.events))[:len(a.events)/2])
	a.Shuffle(len(arrival), func(i, j int) { arrival[i], arrival[j] = arrival[j], arrival[i] })
	for _, i := range arrival {
		stripeSends(t, c, a.events[i])
	}
	got := c.Admin().Get(order).Want(200)
	require.Equal(t,
		fmt.Sprint(a.paid, a.refunded, a.pending, a.disputed),
		fmt.Sprint(got.Int("amount_paid"), got.Int("amount_refunded"), got.Int("amount_pending"), strings.Contains(got.Body, `"disputed"`)),
		"paid, refunded, pending and disputed after\n%s\narriving as %v", strings.Join(a.story, "\n"), arrival)
	require.NotContains(t, got.Value("attention"), "payment_mismatch")

	harness.Together(t, len(a.events), func(i int) *harness.Response { return stripeSends(t, c, a.events[i]) })
	require.Equal(t, got.Int("version"), c.Admin().Get(order).Int("version"), "a repeat changed the order")
}

// send queues the events that the endpoint has subscribed to. Then time may pass.
func (a *stripeAccount) send(what string, events ...string) {
	for _, event := range events {
		var head struct {
			Type string `json:"type"`
		}
		if json.Unmarshal([]byte(event), &head) == nil && (!a.onlyFour || slices.Contains(fourEvents, head.Type)) {
			a.story = append(a.story, fmt.Sprint(len(a.events), " at ", a.p.now, ": ", what, " ", head.Type))
			a.events = append(a.events, event)
		}
	}
	a.p.now += []int64{0, 0, 1, 2, 86400}[a.IntN(5)]
}

// collect takes the payment as far as it gets, and reports whether the money arrived.
func (a *stripeAccount) collect() bool {
	// The shop may have put the payment key on the session alone.
	intent := func() stripeIntent { return a.p }
	if a.IntN(3) == 0 {
		intent = func() stripeIntent { return a.p.withoutMetadata() }
	}
	if a.IntN(4) == 0 {
		a.send("a declined card", intent().failed())
		a.p.now++
	}
	route, outcome := a.IntN(3), a.IntN(6)
	switch route {
	case 0:
		a.send("a card", intent().succeeded(), a.p.checkedOut())
		return true
	case 1:
		a.send("a debit", intent().processing(), a.p.session("completed", "unpaid"))
	default:
		a.p.uncaptured = 100 * a.IntN(3)
		a.send("an authorisation", intent().authorised(), a.p.session("completed", "unpaid"))
	}
	if outcome == 0 || (outcome == 1 && a.onlyFour) { // the four events never tell of a failure
		a.pending += a.p.amount + a.p.uncaptured
	}
	switch {
	case outcome == 0:
	case outcome == 1 && route == 1:
		a.send("it fails", intent().failed(), a.p.session("async_payment_failed", "unpaid"))
	case outcome == 1:
		a.p.amount, a.p.uncaptured = 0, a.p.amount+a.p.uncaptured
		a.send("it is cancelled", append(a.release(), intent().cancelled())...)
	case route == 1:
		a.send("it clears", intent().succeeded(), a.p.session("async_payment_succeeded", "paid"))
	default:
		a.send("it is captured", append(a.release(), intent().succeeded())...)
	}
	return outcome > 1
}

// release returns the events in which an older API version tells of what was not captured.
func (a *stripeAccount) release() []string {
	if !a.old || a.p.uncaptured == 0 {
		return nil
	}
	return []string{a.p.refunded(0), a.p.refund("refund.created", a.p.newRefund(a.p.uncaptured), "succeeded")}
}

// afterwards refunds the payment, lets refunds fail, and has it disputed.
func (a *stripeAccount) afterwards() {
	var standing []stripeRefund
	total, lastTold, chargedBack := 0, 0, 0
	for range a.IntN(7) {
		switch step, amount := a.IntN(6), 100*(1+a.IntN(2)); {
		case step < 3 && total+amount <= a.p.amount:
			r := a.p.newRefund(amount)
			standing, total, lastTold = append(standing, r), total+amount, total+amount
			a.send(fmt.Sprint("a refund of ", amount, " ", r.id),
				a.p.refund("refund.created", r, "pending"), a.p.refunded(total), a.p.refund("refund.updated", r, "succeeded"))
		case step < 5 && len(standing) > 0:
			i := a.IntN(len(standing))
			r, status := standing[i], []string{"failed", "canceled"}[a.IntN(2)]
			standing, total = slices.Delete(standing, i, i+1), total-r.amount
			a.send(r.id+" fails", a.p.refund("refund.failed", r, status), a.p.refund("charge.refund.updated", r, status))
			if a.onlyFour { // two totals of one second can be told apart only by the refunds' own events
				a.p.now++
			}
		case step == 5 && !a.onlyFour:
			chargedBack += a.dispute([]int{amount, a.p.amount}[a.IntN(2)])
		}
	}
	if a.onlyFour {
		total = lastTold
	}
	a.refunded += total + chargedBack
}

// dispute plays one dispute, and returns what it cost in the end.
func (a *stripeAccount) dispute(amount int) int {
	id := harness.Unique("du_")
	life := [][]string{
		{"needs_response"},
		{"warning_needs_response", "warning_closed"},
		{"needs_response", "under_review", "won"},
		{"needs_response", "lost"},
		{"needs_response", "lost", "won"},
	}[a.IntN(5)]
	for _, status := range life {
		event := map[string]string{"under_review": "updated", "won": "closed", "lost": "closed", "warning_closed": "closed"}[status]
		a.send(id+" "+status, a.p.dispute(cmp.Or(event, "created"), id, amount, status))
	}
	last := life[len(life)-1]
	a.disputed = a.disputed || last == "needs_response" || last == "lost"
	if last == "lost" {
		return amount
	}
	return 0
}
