package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var moneySeeds = flag.Uint64("money-seeds", 4, "how many seeds TestMoneyFollowsTheModel tries, from 0 up")

// Each seed takes this many orders through this many random steps each.
const modelOrders, modelSteps = 10, 24

func TestMoneyFollowsTheModel(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		seeds := map[string]func(*testing.T, *harness.Cluster){}
		for seed := range *moneySeeds {
			seeds[fmt.Sprint("seed ", seed)] = func(t *testing.T, c *harness.Cluster) {
				walk := &moneyWalk{t: t, c: c, Rand: rand.New(rand.NewPCG(seed, 0))}
				walk.run()
			}
		}
		moneyCases(t, c, seeds)
	})
}

// moneyWalk takes the same random steps on the server and on the model, and compares them after each.
type moneyWalk struct {
	*rand.Rand
	t *testing.T
	c *harness.Cluster

	wallet  string
	balance int
	order   *modelOrder
	outbox  []func() // the events that Stripe has for the order; any may come at any time, and again
	steps   []string // for the report of a failure
}

func (w *moneyWalk) run() {
	var customer string
	customer, w.wallet = newPurse(w.c, 0)
	steps := []func(){
		w.transition, w.transition, w.reprice, w.credit, w.bankPayment, w.walletPayment, w.walletPayment, w.payInFull,
		w.refund, w.refund, w.stripePayment, w.stripeDelivery, w.stripeDelivery,
		w.reversePayment, w.reverseRefund, w.notePending, w.endPending, w.dismiss, w.dismiss,
	}
	for range modelOrders {
		status, total := []string{"cart", "pending_payment", "pending_payment"}[w.IntN(3)], 2*w.amount()
		path := w.c.Order(status, harness.M{"customer_id": customer}, costing(total))
		w.order, w.outbox, w.steps = &modelOrder{path: path, status: status, total: total, balance: &w.balance}, nil, nil
		for range modelSteps {
			steps[w.IntN(len(steps))]()
			w.compare()
		}
		for _, i := range w.Perm(len(w.outbox)) {
			w.outbox[i]()
		}
		w.compare()
	}
}

func (w *moneyWalk) compare() {
	got, want := w.c.Admin().Get(w.order.path).Want(200), w.order.members()
	for name, value := range want {
		require.Equal(w.t, fmt.Sprint(value), fmt.Sprint(got.Value(name)), "%s after %q: %s", name, w.steps, got)
	}
	require.ElementsMatch(w.t, w.order.attention(), got.Value("attention"), "after %q: %s", w.steps, got)
	require.Equal(w.t, w.balance, w.c.Admin().Get(w.wallet).Int("balance"), "after %q", w.steps)
}

// amount is one of few values, so that sums often meet the total exactly.
func (w *moneyWalk) amount() int { return 100 * (1 + w.IntN(4)) }

// post sends a request, sometimes twice, and returns its Location. The answer must be the model's problem, or a success.
func (w *moneyWalk) post(path string, body harness.M, problem string) string {
	w.steps = append(w.steps, fmt.Sprint(path, body))
	keyed := w.c.Admin().Keyed()
	answer := keyed.Post(path, body)
	require.Equal(w.t, problem, answer.Code(), "after %q: %s", w.steps, answer)
	if w.IntN(4) == 0 {
		keyed.Post(path, body).Want(answer.Status)
	}
	return answer.Header.Get("Location")
}

func (w *moneyWalk) transition() {
	name := []string{"checkout", "checkout", "pay", "ship", "ship", "deliver", "cancel"}[w.IntN(7)]
	w.post(w.order.path+"/apply/"+name, harness.M{}, w.order.apply(name))
}

func (w *moneyWalk) reprice() {
	total, version := 2*w.amount()+100, w.c.Admin().Get(w.order.path).Header.Get("ETag")
	if total != w.order.total {
		w.steps = append(w.steps, fmt.Sprint("reprice ", total))
		require.Equal(w.t, w.order.reprice(total), w.c.Admin().With("If-Match", version).Patch(w.order.path, costing(total)).Code())
	}
}

func (w *moneyWalk) credit() {
	amount := w.amount()
	w.balance += amount
	w.post(w.wallet+"/credits", harness.M{"amount": amount}, "")
}

func (w *moneyWalk) bankPayment() {
	p, currency := &modelPayment{amount: w.amount(), foreign: w.IntN(4) == 0}, "EUR"
	if p.foreign {
		currency = "USD"
	}
	w.order.receive(p)
	p.path = w.post(w.order.path+"/payments", fromBank(p.amount, currency), "")
}

func (w *moneyWalk) walletPayment() {
	p := &modelPayment{amount: w.amount(), wallet: true}
	p.path = w.post(w.order.path+"/payments", fromWallet(w.wallet, p.amount), w.order.payFromWallet(p))
}

func (w *moneyWalk) payInFull() {
	problem := w.order.payFromWallet(&modelPayment{amount: w.order.due(), wallet: true})
	w.post(w.order.path+"/apply/pay", harness.M{"wallet_id": harness.ID(w.wallet)}, problem)
}

// somePayment returns a payment that requests may change, or nil.
func (w *moneyWalk) somePayment() *modelPayment {
	payments := slices.DeleteFunc(slices.Clone(w.order.payments), func(p *modelPayment) bool { return p.path == "" })
	if len(payments) == 0 {
		return nil
	}
	return payments[w.IntN(len(payments))]
}

func (w *moneyWalk) refund() {
	p := w.somePayment()
	if p == nil {
		return
	}
	r := &modelRefund{amount: 100 * (1 + w.IntN(2)), toWallet: p.wallet}
	body := harness.M{"amount": r.amount}
	switch kind := w.IntN(3); {
	case kind == 0:
		r.toWallet, body["kind"], body["wallet_id"] = true, "store_credit", harness.ID(w.wallet)
	case kind == 1 && !p.wallet:
		body["kind"] = "chargeback"
	}
	r.path = w.post(p.path+"/refunds", body, w.order.refund(p, r))
}

func (w *moneyWalk) reversePayment() {
	if p := w.somePayment(); p != nil {
		w.post(p.path+"/reversal", harness.M{"reason": "Typo"}, w.order.reversePayment(p))
	}
}

func (w *moneyWalk) reverseRefund() {
	for _, p := range w.order.payments {
		for _, r := range p.refunds {
			if r.path != "" && w.IntN(2) == 0 {
				w.post(r.path+"/reversal", harness.M{"reason": "Typo"}, w.order.reverseRefund(p, r))
				return
			}
		}
	}
}

func (w *moneyWalk) notePending() {
	p := &modelPending{amount: w.amount()}
	p.body = fromBank(p.amount, "EUR")
	p.path = w.post(w.order.path+"/pending-payments", p.body, "")
	w.order.pending = append(w.order.pending, p)
}

// endPending removes the oldest pending payment, or lets its money arrive.
func (w *moneyWalk) endPending() {
	if len(w.order.pending) == 0 {
		return
	}
	pending := w.order.pending[0]
	w.order.pending = w.order.pending[1:]
	if w.IntN(3) == 0 {
		w.c.Admin().Delete(pending.path).Want(204)
		return
	}
	p := &modelPayment{amount: pending.amount}
	w.order.receive(p)
	p.path = w.post(w.order.path+"/payments", pending.body, "")
}

func (w *moneyWalk) dismiss() {
	flag := []string{"underpaid", "underpaid", "paid_early", "wrong_currency", "check_refund"}[w.IntN(5)]
	w.post(w.order.path+"/dismissals", harness.M{"flag": flag, "reason": "Fine"}, w.order.dismiss(flag))
}

// stripePayment has a customer pay at Stripe, perhaps to be refunded there, and queues the events.
func (w *moneyWalk) stripePayment() {
	p, soFar := &modelPayment{amount: w.amount(), foreign: w.IntN(6) == 0}, 0
	intent := intentFor(w.c, w.order.path, p.amount)
	if p.foreign {
		intent.currency = "usd"
	}
	// An event is a payment's if it has no refunded total.
	queue := func(event string, refunded int) {
		w.outbox = append(w.outbox, func() {
			w.steps = append(w.steps, fmt.Sprint(intent.id, " of ", p.amount, intent.currency, ", refunded ", refunded))
			stripeSends(w.t, w.c, event)
			if refunded == 0 && !slices.Contains(w.order.payments, p) {
				w.order.receive(p)
			}
			if soFar = max(soFar, refunded); slices.Contains(w.order.payments, p) {
				p.refunds = []*modelRefund{{amount: soFar}}
				w.order.attention()
			}
		})
	}
	queue(intent.succeeded(), 0)
	queue(intent.checkedOut(), 0)
	for _, refunded := range []int{50, p.amount}[:w.IntN(3)] {
		queue(intent.refunded(refunded), refunded)
	}
}

func (w *moneyWalk) stripeDelivery() {
	if len(w.outbox) > 0 {
		w.outbox[w.IntN(len(w.outbox))]()
	}
}
