package importer

import (
	"fmt"
	"slices"
	"strings"

	"orderd/orders/api"
	"orderd/workflow"
)

// unshipped are the fulfillment statuses, of an order or a line, in which nothing has left.
var unshipped = []string{"unfulfilled", "pending", "restocked", "scheduled", "on_hold", "in_progress", "open", "not_eligible"}

// stage is how far an order has come, in terms that any workflow has.
type stage struct{ cancelled, paid, partlyShipped, shipped bool }

func (s *shopifyOrder) stage() (st stage) {
	money, units := s.word(s.own, "financial status"), s.word(s.own, "fulfillment status")
	st.paid, st.shipped = slices.Contains(paidStatuses, money), units == "fulfilled"
	st.partlyShipped = slices.ContainsFunc(s.in.Lines, func(line api.LineInput) bool { return line.Shipped > 0 })
	if !slices.Contains([]string{"", "fulfilled", "partial", "partially_fulfilled"}, units) && !slices.Contains(unshipped, units) {
		s.fail(s.own, "fulfillment status", "it must be one of: fulfilled, partial, %s", strings.Join(unshipped, ", "))
	}
	// An order that was refunded in full before all of it shipped is over, though Shopify does not call it cancelled.
	st.cancelled = s.time(s.own, "cancelled at") != "" || (money == "refunded" && !st.shipped)
	return st
}

// noteDoubtfulUnits names an order whose shipped or open units may be wrong, because the file does not say what became of them.
func (s *shopifyOrder) noteDoubtfulUnits(st stage, rows []cells) {
	note := func(row cells, text string) {
		s.notes = append(s.notes, atRow(row.Row, "%s %s", *s.in.Reference, text))
	}
	if st.cancelled {
		return
	}
	if st.shipped {
		for _, row := range rows {
			if s.word(row, "lineitem fulfillment status") == "pending" && s.word(row, "lineitem requires shipping") != "false" {
				note(row, "is fulfilled, but this item is not, as when it was removed; it counts as shipped")
			}
		}
		return
	}
	if s.amount(s.own, "refunded amount") > 0 {
		note(s.own, "has a refund and units that are still to ship; cancel the units that were refunded")
	}
	allPending := !slices.ContainsFunc(rows, func(row cells) bool { return s.word(row, "lineitem fulfillment status") != "pending" })
	if allPending && strings.HasPrefix(s.word(s.own, "fulfillment status"), "partial") {
		note(s.own, "is partly fulfilled, but the file does not say what has shipped, so nothing counts; record that shipment")
	}
}

// way returns the way to the nearest status that fits the stage.
func (st stage) way(flow *workflow.Workflow, ways []workflow.Way) (workflow.Way, error) {
	// Where two fit, as in a workflow that ships before it is paid, the first whose money is right is best.
	var fits, best func(workflow.Way) bool
	var what string
	best = func(w workflow.Way) bool { return w.Has(workflow.Settle) == st.paid }
	open := func(w workflow.Way) bool {
		return !w.Has(workflow.Void) && !w.Has(workflow.Ship) && !flow.Editable(w.Status)
	}
	switch {
	case st.cancelled:
		what, fits = "cancelled", func(w workflow.Way) bool { return w.Has(workflow.Void) }
		best = func(w workflow.Way) bool { return !w.Has(workflow.Settle) && !w.Has(workflow.Ship) }
	case st.shipped:
		what, fits = "shipped", func(w workflow.Way) bool { return w.Has(workflow.Ship) && !w.Has(workflow.Void) }
	case st.partlyShipped:
		what, fits = "partly shipped", func(w workflow.Way) bool { return open(w) && flow.Leaves(w.Status, workflow.Ship) }
	case st.paid:
		what, fits = "paid", func(w workflow.Way) bool { return open(w) && flow.CanShip(w.Status) }
	default:
		what, fits = "waiting for payment", func(w workflow.Way) bool { return open(w) && !w.Has(workflow.Settle) }
		best = func(w workflow.Way) bool { return flow.Leaves(w.Status, workflow.Settle) }
	}
	i := slices.IndexFunc(ways, func(w workflow.Way) bool { return fits(w) && best(w) })
	if i < 0 {
		i = slices.IndexFunc(ways, fits)
	}
	if i < 0 {
		return workflow.Way{}, fmt.Errorf("the workflow has no status for an order that is %s; it needs the effects settle, ship and void", what)
	}
	return ways[i], nil
}
