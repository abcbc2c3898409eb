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

var unitSeeds = flag.Uint64("unit-seeds", 4, "how many seeds TestUnitsFollowTheModel tries, from 0 up")

func TestUnitsFollowTheModel(t *testing.T) {
	t.Parallel()
	const ordersPerSeed, stepsPerOrder = 10, 16
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		for seed := range *unitSeeds {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				w := &unitsWalk{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, admin: c.For(t).Admin()}
				for range ordersPerSeed {
					w.place()
					for range stepsPerOrder {
						w.step()
						w.admin.Get(w.order.path).Has(w.order.expected())
					}
					w.finish()
				}
			})
		}
		requireVerified(t, c)
	})
}

// unitsWalk takes the same random steps on the server and on the model.
type unitsWalk struct {
	*rand.Rand

	t     *testing.T
	admin harness.Client
	order *unitsOrder
}

// place makes a paid order, whose first line is an item. A discount may take all of the items' price, and more.
func (w *unitsWalk) place() {
	w.order = &unitsOrder{status: "paid"}
	taxIncluded, total := w.IntN(2) == 0, 0
	var lines []harness.M
	for i := range 1 + w.IntN(6) {
		kind := []string{"item", "item", "item", "shipping", "fee", "discount", "discount", "tax"}[min(i, 1)*w.IntN(8)]
		quantity, price := 1+w.IntN(5), w.IntN(4)*w.IntN(300)
		discount := w.IntN(2) * w.IntN(quantity*price+1)
		tax := w.IntN((quantity*price-discount)/5 + 1)
		if kind == "discount" {
			quantity, price, discount, tax = 1, -w.IntN(total+1), 0, 0
		}
		amount := quantity*price - discount
		if !taxIncluded {
			amount += tax
		}
		total += amount
		lines = append(lines, harness.M{"kind": kind, "name": kind, "quantity": quantity, "unit_price": price, "discount": discount, "tax": tax})
		w.order.lines = append(w.order.lines, &unitsLine{kind: kind, amount: amount, units: slices.Repeat([]string{"open"}, quantity)})
	}
	w.order.spread()
	w.order.path = w.admin.Post("/orders", harness.M{"currency": "EUR", "tax_included": taxIncluded, "lines": lines}).Want(201).Location()
	w.admin.Post(w.order.path+"/apply/checkout", nil).Want(200)
	if total > 0 {
		w.admin.Post(w.order.path+"/payments",
			harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": total, "currency": "EUR"}).Want(201)
	}
}

func (w *unitsWalk) step() {
	o := w.order
	switch roll := w.IntN(30); {
	case roll < 2:
		transition := []string{"ship", "cancel"}[roll]
		w.admin.Post(o.path+"/apply/"+transition, nil).Want(o.apply(transition))
	case roll < 10 && len(o.records) > 0:
		if r := o.records[w.IntN(len(o.records))]; r.kind != "/cancellations" {
			w.admin.Post(r.path+"/reversal", nil).Want(o.reverse(r))
		}
	default:
		kind := []string{"/shipments", "/shipments", "/cancellations", "/returns", "/returns"}[w.IntN(5)]
		w.record(kind, w.IntN(4) == 0, func(int) int { return w.IntN(2) * (1 + w.IntN(3)/2) })
	}
}

// record asks for the units that pick chooses of each line, given how many the model has left. A return may ask for less money.
func (w *unitsWalk) record(kind string, lower bool, pick func(left int) int) {
	o := w.order
	r := &unitsRecord{kind: kind, quantities: make([]int, len(o.lines))}
	var pairs []int
	for i, line := range o.lines {
		if line.kind == "discount" || line.kind == "tax" || (kind == "/shipments" && line.kind != "item") {
			continue
		}
		from, _ := line.states(kind)
		if r.quantities[i] = pick(line.count(from)); r.quantities[i] > 0 {
			pairs = append(pairs, i+1, r.quantities[i])
		}
	}
	if pairs == nil {
		return
	}
	body := unitsOf(pairs...)
	if status := o.refusal(r); status != 0 {
		w.admin.Post(o.path+kind, body).Want(status)
		return
	}
	o.add(r)
	if lower && kind == "/returns" {
		r.amount = w.IntN(r.amount + 1)
		body["amount"] = r.amount
	}
	made := w.admin.Post(o.path+kind, body).Want(201)
	r.path = made.Location()
	if kind != "/shipments" {
		made.Has(harness.M{"amount": r.amount})
	}
	w.admin.Post(o.path+kind, body).Want(200).Has(made.Body)
}

// finish shows that the order can always move on, and that once every unit is given back, the parts are exactly the total.
func (w *unitsWalk) finish() {
	o, all := w.order, func(left int) int { return left }
	w.record([]string{"/shipments", "/cancellations"}[w.IntN(2)], false, all)
	require.NotEqual(w.t, "paid", w.admin.Get(o.path).Has(o.expected()).Str("status"))
	if o.status == "cancelled" {
		return
	}
	for _, r := range o.records {
		if r.kind == "/returns" && !r.reversed && r.kept() > 0 {
			w.admin.Post(r.path+"/reversal", nil).Want(o.reverse(r))
		}
	}
	w.record("/returns", false, all)
	shown := w.admin.Get(o.path).Has(o.expected())
	require.Equal(w.t, shown.Int("total"), shown.Int("amount_cancelled")+shown.Int("amount_returned"), shown.Body)
}
