package orders

import (
	"slices"

	"orderd/workflow"
)

// How much of an order has shipped.
const (
	NotShipped    = "none"
	PartlyShipped = "partial"
	FullyShipped  = "complete"
)

// Left is how many of the line's units are neither shipped nor cancelled.
func (l *Line) Left() int64 { return l.Quantity - l.Shipped - l.Cancelled }

// units adds up a count over the items. Quantities are within MaxAmount, and lines at most 1,000, so it cannot wrap around.
func (l Lines) units(count func(*Line) int64) (sum int64) {
	for i := range l {
		if l[i].Kind == Item {
			sum += count(&l[i])
		}
	}
	return sum
}

func (l Lines) left() int64    { return l.units((*Line).Left) }
func (l Lines) shipped() int64 { return l.units(func(line *Line) int64 { return line.Shipped }) }
func (l Lines) out() int64 {
	return l.units(func(line *Line) int64 { return line.Shipped - line.Returned })
}

// Fixed reports whether a unit has been shipped or cancelled, after which the lines no longer change.
func (l Lines) Fixed() bool {
	return slices.ContainsFunc(l, func(line Line) bool { return line.Shipped+line.Cancelled+line.Returned > 0 })
}

func (l Lines) fulfillment() string {
	switch {
	case l.shipped() == 0:
		return NotShipped
	case l.left() > 0:
		return PartlyShipped
	}
	return FullyShipped
}

// allShipped returns a copy in which every unit that was left has shipped.
func (l Lines) allShipped() Lines {
	lines := slices.Clone(l)
	for i := range lines {
		if lines[i].Kind == Item {
			lines[i].Shipped += lines[i].Left()
		}
	}
	return lines
}

// deriveLines works out what the stored lines leave out.
func (o *Order) deriveLines() {
	for i := range o.Lines {
		o.Lines[i].Amount = o.Lines[i].amount(bool(o.TaxIncluded))
	}
	// An order that passed a transition before that had the effect ship is only marked, so that its lines need no rewriting.
	if o.Fulfillment == FullyShipped && o.Lines.left() > 0 {
		o.Lines = o.Lines.allShipped()
	}
}

// MayShip reports whether the units that are left of the order's items are open, which is to say that they may yet ship.
func (o *Order) MayShip(flow *workflow.Workflow) bool { return !o.Voided() && flow.CanShip(o.Status) }

// OpenUnits counts the units that may yet ship.
func (o *Order) OpenUnits(flow *workflow.Workflow) int64 {
	if !o.MayShip(flow) {
		return 0
	}
	return o.Lines.left()
}

// SetCounts takes a copy of the order's lines in which only the counts of shipped, cancelled and returned units differ.
// If that uses up the last unit, Update goes on to ship or void the order.
func (o *Order) SetCounts(lines Lines) {
	done := lines.left() == 0 && (o.Lines.left() > 0 || o.Marks.Has(markClosing))
	o.Marks = o.Marks.With(markClosing, done)
	o.Lines, o.Fulfillment = lines, lines.fulfillment()
}
