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
const modelOrders, modelSteps = 10, 16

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

func (w *moneyWalk) refund() {
	payments := slices.DeleteFunc(slices.Clone(w.order.payments), func(p *modelPayment) bool { return p.path == "" })
	if len(payments) > 0 {
		p, amount := payments[w.IntN(len(payments))], 100*(1+w.IntN(2))
		w.post(p.path+"/refunds", harness.M{"amount": amount}, w.order.refund(p, amount))
	}
}

// stripePayment has a customer pay at Stripe, perhaps to be refunded there, and queues the events.
func (w *moneyWalk) stripePayment() {
	p, soFar := &modelPayment{amount: w.amount(), foreign: w.IntN(6) == 0}, 0
	intent := newIntent(w.order.path, p.amount)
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
				p.refunded = soFar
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
