package fulfillment

import (
	"fmt"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
)

// Checks recount every line of every order from its records.
var Checks = []store.Check{{Table: "orders", Run: recountAll}}

// recountBatch bounds the orders in memory, each of which may have a megabyte of lines.
const recountBatch = 100

// recount is an order beside what its records add up to.
type recount struct {
	*orders.Order

	// recorded has only the two amounts. lines and tallies are by line id.
	recorded orders.Order
	lines    map[int64]*recountedLine
	tallies  map[int64]tally
	// reopened says that a shipment was reversed.
	reopened bool
	fault    string
}

type recountedLine struct {
	orders.Line

	gone value
}

func recountAll(from store.Reader, report func(string)) error {
	for after := int64(0); ; {
		var batch []*orders.Order
		if err := from.Select(&batch, `SELECT id, lines, amount_cancelled, amount_returned FROM orders WHERE id > ? ORDER BY id LIMIT ?`,
			after, recountBatch); err != nil || len(batch) == 0 {
			return err
		}
		counts, err := recountOrders(from, batch)
		if err != nil {
			return err
		}
		for _, o := range batch {
			fault, err := counts[o.ID].verdict(from)
			if err != nil {
				return err
			}
			if fault != "" {
				fault = fmt.Sprintf("order %d: %s", o.ID, fault)
			}
			report(fault)
			after = o.ID
		}
	}
}

func recountOrders(from store.Reader, batch []*orders.Order) (map[int64]*recount, error) {
	counts := map[int64]*recount{}
	for _, o := range batch {
		counts[o.ID] = &recount{Order: o, lines: map[int64]*recountedLine{}, tallies: map[int64]tally{}}
	}
	const ofBatch = ` WHERE order_id BETWEEN ? AND ?`
	bounds := []any{batch[0].ID, batch[len(batch)-1].ID}
	if err := store.Each(from, selectRecords+ofBatch, bounds, func(r *record) bool {
		if c := counts[r.OrderID]; c != nil {
			c.add(r)
		}
		return true
	}); err != nil {
		return nil, err
	}
	const selectTallies = `SELECT order_id, line_id, shipped, cancelled, returned, worth_gone, tax_gone FROM line_units`
	return counts, store.Each(from, selectTallies+ofBatch, bounds, func(t *tally) bool {
		if c := counts[t.OrderID]; c != nil {
			c.tallies[t.LineID] = *t
		}
		return true
	})
}

func (c *recount) add(r *record) {
	k := kinds[r.Kind]
	switch {
	case k == nil:
		c.fault = fmt.Sprintf("record %d is of the unknown kind %q", r.ID, r.Kind)
		return
	case r.ReversedAt != nil:
		c.reopened = c.reopened || k == shipments
		return
	case k.priced():
		*k.amount(&c.recorded) += r.Amount
	}
	var whole value
	for _, p := range r.Lines {
		if c.Lines.Find(p.ID) == nil {
			c.fault = fmt.Sprintf("%s %d names line %d, which the order lacks", k.name, r.ID, p.ID)
		}
		line := c.line(p.ID)
		*k.counter(&line.Line) += p.Quantity
		line.gone = line.gone.plus(value{p.Worth, p.WorthTax})
		whole = whole.plus(value{p.Amount, p.Tax})
	}
	if whole != (value{r.Amount, r.Tax}) {
		c.fault = fmt.Sprintf("%s %d has the amount %d and the tax %d, but its lines sum to %d and %d",
			k.name, r.ID, r.Amount, r.Tax, whole.amount, whole.tax)
	}
}

func (c *recount) line(id int64) *recountedLine {
	if c.lines[id] == nil {
		c.lines[id] = new(recountedLine)
	}
	return c.lines[id]
}

func (c *recount) verdict(from store.Reader) (string, error) {
	switch {
	case c.fault != "":
		return c.fault, nil
	case c.AmountCancelled != c.recorded.AmountCancelled:
		return fmt.Sprintf("amount_cancelled is %d, but its cancellations sum to %d", c.AmountCancelled, c.recorded.AmountCancelled), nil
	case c.AmountReturned != c.recorded.AmountReturned:
		return fmt.Sprintf("amount_returned is %d, but its returns sum to %d", c.AmountReturned, c.recorded.AmountReturned), nil
	}
	var unexplained string
	for i := range c.Lines {
		line := &c.Lines[i]
		counted := c.line(line.ID)
		if fault := lineFault(line, counted, c.tallies[line.ID]); fault != "" {
			return fault, nil
		}
		// A transition ships units without a record, but then it ships all that are left.
		if line.Shipped > counted.Shipped && line.Left() > 0 && !c.reopened {
			unexplained = fmt.Sprintf("line %d has %d shipped, but its shipments sum to %d", line.ID, line.Shipped, counted.Shipped)
		}
	}
	if unexplained == "" {
		return "", nil
	}
	// An imported order may have come with any number shipped.
	imported, err := from.Find(new(int), `SELECT 1 FROM events WHERE subject = ? AND version = 1 AND type = ?`,
		orders.Subject(c.ID), events.OrderImported)
	if imported {
		return "", nil
	}
	return unexplained, err
}

func lineFault(line *orders.Line, counted *recountedLine, t tally) string {
	describe := func(against string) string {
		return fmt.Sprintf("line %d has %d shipped, %d cancelled and %d returned, %s",
			line.ID, line.Shipped, line.Cancelled, line.Returned, against)
	}
	switch {
	case line.Left() < 0 || chargeLeft(line) < 0 || (line.Kind == orders.Item && line.Returned > line.Shipped):
		return describe(fmt.Sprintf("which cannot be with a quantity of %d", line.Quantity))
	case line.Shipped < counted.Shipped || line.Cancelled != counted.Cancelled || line.Returned != counted.Returned:
		return describe(fmt.Sprintf("but its records sum to %d, %d and %d", counted.Shipped, counted.Cancelled, counted.Returned))
	case t.Shipped < counted.Shipped || t.Shipped > line.Shipped || t.Cancelled != line.Cancelled || t.Returned != line.Returned:
		return describe(fmt.Sprintf("but line_units has %d, %d and %d", t.Shipped, t.Cancelled, t.Returned))
	case counted.gone != value{t.WorthGone, t.TaxGone}:
		return fmt.Sprintf("line %d has lost a worth of %d with %d of tax, but line_units has %d and %d",
			line.ID, counted.gone.amount, counted.gone.tax, t.WorthGone, t.TaxGone)
	}
	return ""
}
