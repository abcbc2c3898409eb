package tests

import (
	"slices"

	"orderd/tests/harness"
)

// unitsOrder is a model of an order under the built-in workflow. It follows each single unit, where the server keeps counts.
type unitsOrder struct {
	path, status string
	total        int
	lines        []*unitsLine
	records      []*unitsRecord
}

type unitsLine struct {
	kind          string
	amount, worth int
	// units has the state of each unit: open, shipped, cancelled or returned.
	units []string
}

type unitsRecord struct {
	path, kind string
	// quantities and worths are by the line's place.
	quantities, worths []int
	amount             int
	reversed           bool
}

// kept is what a return gave back less than its units were worth.
func (r *unitsRecord) kept() int {
	kept := -r.amount
	for _, worth := range r.worths {
		kept += worth
	}
	return kept
}

func (l *unitsLine) count(states ...string) (n int) {
	for _, state := range l.units {
		if slices.Contains(states, state) {
			n++
		}
	}
	return n
}

func (l *unitsLine) move(n int, from, to string) {
	for range n {
		l.units[slices.Index(l.units, from)] = to
	}
}

// states returns the states that a kind of record takes the line's units from and to.
func (l *unitsLine) states(kind string) (from, to string) {
	switch {
	case kind == "/shipments":
		return "open", "shipped"
	case kind == "/cancellations":
		return "open", "cancelled"
	case l.kind == "item":
		return "shipped", "returned"
	}
	return "open", "returned"
}

func (o *unitsOrder) items(states ...string) (n int) {
	for _, line := range o.lines {
		if line.kind == "item" {
			n += line.count(states...)
		}
	}
	return n
}

// spread hands the discount and tax lines out to the items, and what they cannot take to the charges.
func (o *unitsOrder) spread() {
	extra, groups := 0, map[bool][]*unitsLine{}
	for _, line := range o.lines {
		o.total += line.amount
		if line.kind == "discount" || line.kind == "tax" {
			extra += line.amount
			continue
		}
		line.worth = line.amount
		groups[line.kind == "item"] = append(groups[line.kind == "item"], line)
	}
	handOut(handOut(extra, groups[true]), groups[false])
}

// handOut gives one cent at a time to the line that is furthest behind its exact share, and returns what is left.
func handOut(extra int, lines []*unitsLine) int {
	weights, whole := make([]int, len(lines)), 0
	for i, line := range lines {
		weights[i], whole = line.amount, whole+line.amount
	}
	cents, sign := extra, 1
	if extra < 0 {
		cents, sign = min(-extra, whole), -1
	}
	if whole == 0 {
		for i, line := range lines {
			weights[i], whole = len(line.units), whole+len(line.units)
		}
	}
	behind := make([]int, len(lines))
	for i, weight := range weights {
		behind[i] = cents * weight
	}
	for range cents {
		i := slices.Index(behind, slices.Max(behind))
		behind[i] -= whole
		lines[i].worth += sign
	}
	return extra - sign*cents
}

// refusal returns the status that a new record is refused with, or 0.
func (o *unitsOrder) refusal(r *unitsRecord) int {
	if r.kind != "/returns" && o.status != "paid" {
		return 409
	}
	for i, line := range o.lines {
		from, _ := line.states(r.kind)
		early := r.kind == "/returns" && o.status == "paid" && o.items("shipped", "returned") == 0
		if r.quantities[i] > line.count(from) || (early && r.quantities[i] > 0) {
			return 422
		}
	}
	return 0
}

func (o *unitsOrder) add(r *unitsRecord) {
	r.worths = make([]int, len(o.lines))
	for i, line := range o.lines {
		from, to := line.states(r.kind)
		line.move(r.quantities[i], from, to)
		if r.kind != "/shipments" && r.quantities[i] > 0 {
			r.worths[i] = max(0, line.count("cancelled", "returned")*line.worth/len(line.units)-o.gone(i))
		}
		if o.status != "cancelled" {
			r.amount += r.worths[i]
		}
	}
	o.records = append(o.records, r)
	switch {
	case o.status != "paid" || o.items("open") > 0:
	case o.items("shipped", "returned") > 0:
		o.status = "shipped"
	default:
		o.status = "cancelled"
	}
}

func (o *unitsOrder) gone(line int) (worth int) {
	for _, r := range o.records {
		if !r.reversed {
			worth += r.worths[line]
		}
	}
	return worth
}

// reverse returns the status of the answer.
func (o *unitsOrder) reverse(r *unitsRecord) int {
	if r.reversed || (r.kind == "/shipments" && o.status != "paid") {
		return 409
	}
	for i, line := range o.lines {
		if _, to := line.states(r.kind); r.quantities[i] > line.count(to) {
			return 422
		}
	}
	for i, line := range o.lines {
		from, to := line.states(r.kind)
		line.move(r.quantities[i], to, from)
	}
	r.reversed = true
	return 201
}

// apply returns the status of the answer.
func (o *unitsOrder) apply(transition string) int {
	switch {
	case o.status != "paid" || (transition == "cancel" && o.items("shipped") > 0):
		return 409
	case transition == "cancel":
		o.status = "cancelled"
		return 200
	}
	for _, line := range o.lines {
		if line.kind == "item" {
			line.move(line.count("open"), "open", "shipped")
		}
	}
	o.status = "shipped"
	return 200
}

// expected is what the server must show of the order.
func (o *unitsOrder) expected() harness.M {
	var lines []harness.M
	for _, line := range o.lines {
		shown := harness.M{"amount": line.amount, "shipped": 0, "cancelled": line.count("cancelled"), "returned": line.count("returned")}
		if line.kind == "item" {
			shown["shipped"] = line.count("shipped", "returned")
		}
		lines = append(lines, shown)
	}
	sums := map[string]int{}
	for _, r := range o.records {
		if !r.reversed {
			sums[r.kind] += r.amount
		}
	}
	fulfillment, due := "complete", sums["/cancellations"]+sums["/returns"]
	if o.items("open") > 0 {
		fulfillment = "partial"
	}
	if o.items("shipped", "returned") == 0 {
		fulfillment = "none"
	}
	if o.status == "cancelled" {
		due = o.total
	}
	return harness.M{
		"status": o.status, "total": o.total, "lines": lines, "fulfillment": fulfillment,
		"amount_cancelled": sums["/cancellations"], "amount_returned": sums["/returns"], "refund_due": due,
	}
}
