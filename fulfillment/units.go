package fulfillment

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"orderd/orders"
	"orderd/problem"
)

// draft checks a request against the order, and returns the record that it would make. It changes nothing.
func (k *kind) draft(e *orders.Edit, sent *request) (*record, error) {
	if err := k.admit(e); err != nil {
		return nil, err
	}
	r := &record{
		OrderID: e.ID, Kind: k.name, ExternalID: sent.ExternalID, Currency: e.Currency, Reason: sent.reason, Parcel: sent.parcel,
		CreatedAt: e.Tx.Now(), Lines: slices.Clone(sent.lines),
	}
	left := k.left(e)
	if r.Lines == nil {
		r.Lines = allItems(e.Lines, left)
	}
	if r.Lines == nil {
		return nil, problem.QuantityOutOfRange.New("The order has no unit left to %s.", k.verb)
	}
	if err := k.checkLines(e.Lines, r.Lines); err != nil {
		return nil, err
	}
	if err := checkUnits(e.Lines, r.Lines, left, k.verb); err != nil || !k.priced() {
		return r, err
	}
	if err := appraise(e, r.Lines); err != nil {
		return nil, err
	}
	return r, r.price(sent.amount, e.Voided())
}

func allItems(lines orders.Lines, left func(*orders.Line) int64) (all parts) {
	for i := range lines {
		if line := &lines[i]; line.Kind == orders.Item && left(line) > 0 {
			all = append(all, part{ID: line.ID, Quantity: left(line)})
		}
	}
	return all
}

// checkLines refuses a line that the order lacks, or that is not for this kind of record.
func (k *kind) checkLines(lines orders.Lines, named parts) error {
	for i, p := range named {
		line := lines.Find(p.ID)
		switch {
		case line == nil:
			return problem.Invalid(fmt.Sprintf("/lines/%d/id", i), "must be the id of one of the order's lines")
		case line.Kind == orders.Discount || line.Kind == orders.Tax:
			return problem.Invalid(fmt.Sprintf("/lines/%d/id", i), "names a %s line, which is spread over the other lines", line.Kind)
		case line.Kind != orders.Item && !k.priced():
			return problem.Invalid(fmt.Sprintf("/lines/%d/id", i), "names a %s line, and only items ship", line.Kind)
		}
	}
	return nil
}

// checkUnits refuses more units than are left. A line may be named twice, as when only one of two units goes back on the shelf.
func checkUnits(lines orders.Lines, named parts, left func(*orders.Line) int64, verb string) error {
	taken := map[int64]int64{}
	for _, p := range named {
		line := lines.Find(p.ID)
		if p.Quantity > left(line)-taken[p.ID] {
			return problem.QuantityOutOfRange.New("Line %d (%.80s) has %d left to %s.", line.ID, line.Name, left(line), verb)
		}
		taken[p.ID] += p.Quantity
	}
	return nil
}

// appraise gives each part its worth.
func appraise(e *orders.Edit, named parts) error {
	var rows []tally
	byID := func(a, b part) int { return cmp.Compare(a.ID, b.ID) }
	if err := e.Tx.Select(&rows, `SELECT line_id, worth_gone, tax_gone FROM line_units
		WHERE order_id = ? AND line_id BETWEEN ? AND ? AND cancelled + returned > 0`,
		e.ID, slices.MinFunc(named, byID).ID, slices.MaxFunc(named, byID).ID); err != nil {
		return err
	}
	worth, units, gone := worths(e.Lines), map[int64]int64{}, map[int64]value{}
	for _, row := range rows {
		gone[row.LineID] = value{row.WorthGone, row.TaxGone}
	}
	for i, p := range named {
		line := e.Lines.Find(p.ID)
		units[p.ID] += p.Quantity
		next := nextUnits(worth[p.ID], line.Cancelled+line.Returned+units[p.ID], line.Quantity, gone[p.ID])
		gone[p.ID] = gone[p.ID].plus(next)
		named[i].Worth, named[i].WorthTax = next.amount, next.tax
	}
	return nil
}

// price sets what the customer gets back: what the units are worth, or the lower amount that was asked for.
func (r *record) price(asked *int64, voided bool) error {
	amounts, taxes := make([]int64, len(r.Lines)), make([]int64, len(r.Lines))
	if !voided { // a voided order owes everything back already
		for i, p := range r.Lines {
			amounts[i], taxes[i] = p.Worth, p.WorthTax
		}
	}
	r.Amount, r.Tax = sum(amounts), sum(taxes)
	if asked != nil && *asked > r.Amount {
		return problem.AmountOutOfRange.New("The amount for these units can be at most %d.", r.Amount)
	}
	if asked != nil && *asked < r.Amount {
		r.Tax, _ = scale(r.Tax, *asked, r.Amount)
		r.Amount = *asked
		amounts, taxes = shares(r.Amount, amounts), shares(r.Tax, taxes)
	}
	for i := range r.Lines {
		r.Lines[i].Amount, r.Lines[i].Tax = amounts[i], taxes[i]
	}
	return nil
}

// count adds a record to the order's counts and sums. With a sign of -1 it takes the record out again.
func (k *kind) count(e *orders.Edit, r *record, sign int64) error {
	lines, gone := slices.Clone(e.Lines), map[int64]value{}
	e.Restocked = map[int64]int64{}
	for _, p := range r.Lines {
		line := lines.Find(p.ID)
		*k.counter(line) += sign * p.Quantity
		gone[p.ID] = gone[p.ID].plus(value{sign * p.Worth, sign * p.WorthTax})
		if p.Restock && line.Kind == orders.Item {
			e.Restocked[p.ID] += sign * p.Quantity
		}
	}
	e.SetCounts(lines)
	if k.priced() {
		*k.amount(e.Order) += sign * r.Amount
	}
	return saveTallies(e, gone)
}

// tally is a row of line_units.
type tally struct {
	OrderID   int64 `db:"order_id"`
	LineID    int64 `db:"line_id"`
	Shipped   int64 `db:"shipped"`
	Cancelled int64 `db:"cancelled"`
	Returned  int64 `db:"returned"`
	WorthGone int64 `db:"worth_gone"`
	TaxGone   int64 `db:"tax_gone"`
}

// saveTallies puts the new counts of some lines before the database's constraints, and adds to what has gone of their worth.
// The counts cannot be stale: they commit only together with the order's guarded UPDATE.
// They travel as one JSON object, which both engines can take apart, so that 1,000 lines are one statement.
func saveTallies(e *orders.Edit, gone map[int64]value) error {
	rows := make(map[int64][7]int64, len(gone))
	for id, more := range gone {
		line, item := e.Lines.Find(id), int64(0)
		if line.Kind == orders.Item {
			item = 1
		}
		rows[id] = [...]int64{item, line.Quantity, line.Shipped, line.Cancelled, line.Returned, more.amount, more.tax}
	}
	encoded, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	return e.Tx.Exec(`
		INSERT INTO line_units (order_id, line_id, item, quantity, shipped, cancelled, returned, worth_gone, tax_gone)
		SELECT CAST(? AS BIGINT), CAST(key AS BIGINT), CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT), CAST(value ->> 2 AS BIGINT),
			CAST(value ->> 3 AS BIGINT), CAST(value ->> 4 AS BIGINT), CAST(value ->> 5 AS BIGINT), CAST(value ->> 6 AS BIGINT)
		FROM JSON_EACH(?) WHERE true
		ON CONFLICT (order_id, line_id) DO UPDATE SET item = excluded.item, quantity = excluded.quantity,
			shipped = excluded.shipped, cancelled = excluded.cancelled, returned = excluded.returned,
			worth_gone = line_units.worth_gone + excluded.worth_gone, tax_gone = line_units.tax_gone + excluded.tax_gone`,
		e.ID, string(encoded))
}
