package tests

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var stockSeeds = flag.Uint64("stock-seeds", 4, "how many random walks TestStockFollowsTheModel takes")

func TestStockFollowsTheModel(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: lenientWorkflow}, func(t *testing.T, c *harness.Cluster) {
		for seed := range *stockSeeds {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				walk := &stockWalk{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, c: c.For(t)}
				walk.run()
			})
		}
		requireVerified(t, c)
	})
}

// stockWalk takes the same random steps on the server and on a model, and compares them after each.
// The model keeps no reservations: it adds up the orders each time.
type stockWalk struct {
	*rand.Rand

	t      *testing.T
	c      *harness.Cluster
	skus   []*walkSKU
	orders []*walkOrder
	steps  []string // for the report of a failure
}

type walkSKU struct {
	name    string
	tracked bool
	onHand  int
	ended   int // how often its tracking has
}

type walkOrder struct {
	path, status string
	funded       bool
	lines        []*walkLine
	undo         []func() bool // each reverses a record, if it may
}

type walkLine struct {
	sku                     *walkSKU
	id, left, shipped, back int
}

func (o *walkOrder) in(statuses ...string) bool { return slices.Contains(statuses, o.status) }

func (o *walkOrder) sum(count func(*walkLine) int) (sum int) {
	for _, line := range o.lines {
		sum += count(line)
	}
	return sum
}

func (o *walkOrder) left(sku *walkSKU) (left int) {
	for _, line := range o.lines {
		if line.sku == sku {
			left += line.left
		}
	}
	return left
}

func (w *stockWalk) reserved(sku *walkSKU) (sum int) {
	for _, o := range w.orders {
		if o.in("pending_payment", "paid") {
			sum += o.left(sku)
		}
	}
	return sum
}

func (w *stockWalk) short(o *walkOrder) bool {
	return o.in("cart", "cancelled") && slices.ContainsFunc(w.skus, func(sku *walkSKU) bool {
		return sku.tracked && o.left(sku) > max(0, sku.onHand-w.reserved(sku))
	})
}

func (w *stockWalk) run() {
	for range 3 {
		w.skus = append(w.skus, &walkSKU{name: harness.Unique("sku")})
	}
	steps := map[string]func(*walkOrder) bool{
		"adjust": w.adjust, "apply": w.apply, "apply again": w.apply, "fund": w.fund, "time out": w.timeOut,
		"send or cancel units": w.useUnits, "take back": w.takeBack, "undo": w.undo,
	}
	names := slices.Sorted(maps.Keys(steps))
	for len(w.steps) < 150 {
		if len(w.steps) >= 8*len(w.orders) {
			w.create()
		}
		o, name := w.orders[max(0, len(w.orders)-1-w.IntN(5))], names[w.IntN(len(names))]
		if steps[name](o) {
			w.steps = append(w.steps, fmt.Sprint(name, " ", o.path, ": ", o.status))
			w.compare(o)
		}
	}
}

func (w *stockWalk) compare(o *walkOrder) {
	require.Equal(w.t, o.status, w.c.Admin().Get(o.path).Str("status"), "after %q", w.steps)
	want, got, query := map[string][2]int{}, map[string][2]int{}, url.Values{}
	for _, sku := range w.skus {
		query.Add("sku", sku.name)
		if sku.tracked {
			want[sku.name] = [2]int{sku.onHand, w.reserved(sku)}
		}
	}
	for _, level := range w.c.Admin().All("/stock?" + query.Encode()) {
		got[level.Str("sku")] = [2]int{level.Int("on_hand"), level.Int("reserved")}
	}
	require.Equal(w.t, want, got, "after %q", w.steps)
}

func (w *stockWalk) create() {
	o := &walkOrder{status: "cart"}
	var lines []harness.M
	for i := range 1 + w.IntN(3) {
		line := &walkLine{sku: w.skus[w.IntN(len(w.skus))], id: i + 1, left: 1 + w.IntN(4)}
		o.lines, lines = append(o.lines, line), append(lines, skuLine(line.sku.name, line.left))
	}
	o.path = skuOrder(w.c, "cart", lines...)
	w.orders = append(w.orders, o)
}

func (w *stockWalk) adjust(*walkOrder) bool {
	sku, units := w.skus[w.IntN(len(w.skus))], w.IntN(20)
	switch choice := w.IntN(4); {
	case choice == 0 && sku.tracked:
		w.c.Admin().Delete("/stock?sku=" + sku.name).Want(204)
		*sku = walkSKU{name: sku.name, ended: sku.ended + 1}
	case choice == 1:
		adjustStock(w.c, harness.M{"sku": sku.name, "delta": units, "expected": sku.onHand}).Want(201)
		sku.tracked, sku.onHand = true, sku.onHand+units
	default:
		countStock(w.c, sku.name, units)
		sku.tracked, sku.onHand = true, units
	}
	return true
}

func (w *stockWalk) apply(o *walkOrder) bool {
	choices := map[string][]string{
		"cart": {"checkout", "checkout", "pay"}, "pending_payment": {"reopen", "pay", "cancel"},
		"paid": {"ship", "cancel"}, "cancelled": {"pay"},
	}[o.status]
	if choices == nil {
		return false
	}
	transition := choices[w.IntN(len(choices))]
	answer := w.c.Admin().Post(o.path+"/apply/"+transition, nil)
	switch {
	case w.short(o):
		answer.Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "out_of_stock"}]}`)
		return true
	case transition == "cancel" && o.sum(func(l *walkLine) int { return l.shipped - l.back }) > 0:
		answer.Problem(409, "transition-blocked")
		return true
	case transition == "ship":
		for _, line := range o.lines {
			line.sku.move(-line.left)
			line.shipped, line.left = line.shipped+line.left, 0
		}
	}
	answer.Want(200)
	o.status = map[string]string{
		"checkout": "pending_payment", "reopen": "cart", "pay": "paid", "ship": "shipped", "cancel": "cancelled",
	}[transition]
	if o.funded && o.in("pending_payment") {
		o.status = "paid"
	}
	return true
}

// fund pays in any status. So the money may come late, or for something that is sold out.
func (w *stockWalk) fund(o *walkOrder) bool {
	if o.funded {
		return false
	}
	payByBank(w.c, o.path, w.c.Admin().Get(o.path).Int("total")).Want(201)
	o.funded = true
	if o.in("cart", "pending_payment") && !w.short(o) {
		o.status = "paid"
	}
	return true
}

func (w *stockWalk) timeOut(o *walkOrder) bool {
	if !o.in("pending_payment") {
		return false
	}
	makeDue(w.c.Admin(), o.path)
	if slices.ContainsFunc(o.lines, func(l *walkLine) bool { return l.sku.tracked }) {
		o.status = "cancelled"
		awaitOrderStatus(w.t, w.c, o.path, o.status)
		return true
	}
	harness.Eventually(w.t, "the timer rests", func() bool {
		return w.c.QueryInt(`SELECT timer_at FROM orders WHERE id = ?`, harness.ID(o.path)) == math.MaxInt64
	})
	return true
}

// move changes on_hand, and returns what undoes that for as long as the SKU stays tracked.
func (s *walkSKU) move(delta int) (undo func()) {
	if !s.tracked {
		return func() {}
	}
	s.onHand += delta
	ended := s.ended
	return func() {
		if s.ended == ended {
			s.onHand -= delta
		}
	}
}

func (w *stockWalk) useUnits(o *walkOrder) bool {
	line := o.lines[w.IntN(len(o.lines))]
	if !o.in("paid") || line.left == 0 {
		return false
	}
	n := 1 + w.IntN(line.left)
	line.left -= n
	if units := (harness.M{"id": line.id, "quantity": n}); w.IntN(4) == 0 {
		recordUnits(w.c, o.path+"/cancellations", units)
	} else {
		shipment, unmove := recordUnits(w.c, o.path+"/shipments", units), line.sku.move(-n)
		line.shipped += n
		o.undo = append(o.undo, func() bool {
			if !o.in("paid") || line.back > 0 {
				return false
			}
			reverseUnits(w.c, shipment)
			unmove()
			line.left, line.shipped = line.left+n, line.shipped-n
			return true
		})
	}
	if o.sum(func(l *walkLine) int { return l.left }) == 0 {
		o.status = "cancelled"
		if o.sum(func(l *walkLine) int { return l.shipped }) > 0 {
			o.status = "shipped"
		}
	}
	return true
}

func (w *stockWalk) takeBack(o *walkOrder) bool {
	line := o.lines[w.IntN(len(o.lines))]
	if !o.in("paid", "shipped") || line.shipped == line.back {
		return false
	}
	n, restock := 1+w.IntN(line.shipped-line.back), w.IntN(3) > 0
	record, unmove := recordUnits(w.c, o.path+"/returns", harness.M{"id": line.id, "quantity": n, "restock": restock}), func() {}
	if restock {
		unmove = line.sku.move(n)
	}
	line.back += n
	o.undo = append(o.undo, func() bool {
		if !o.in("paid", "shipped") {
			return false
		}
		reverseUnits(w.c, record)
		unmove()
		line.back -= n
		return true
	})
	return true
}

func (w *stockWalk) undo(o *walkOrder) bool {
	for _, i := range w.Perm(len(o.undo)) {
		if o.undo[i]() {
			o.undo = slices.Delete(o.undo, i, i+1)
			return true
		}
	}
	return false
}
