package api

import (
	"context"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
)

// lineRow is a line with what a bookkeeper needs of its order. Its members are also the columns of an export.
type lineRow struct {
	OrderID   int64       `json:"order_id"`
	Reference *string     `json:"reference"`
	Status    string      `json:"status"`
	CreatedAt store.Time  `json:"created_at"`
	Country   *string     `json:"country"`
	Currency  string      `json:"currency"`
	Line      orders.Line `json:",embed"`
	// TaxIncluded says whether unit_price has the tax in it. The amount always has.
	TaxIncluded bool `json:"tax_included"`

	// position is the line's place among its order's, from 0.
	position int64
}

// The rows are not in a table, so the list's Read gives them: newest order first, and an order's lines in their own order.
var lineList = httpapi.List[lineRow]{
	Name:  "order-lines",
	Order: "created_at, id, position", Key: func(l *lineRow) []int64 { return []int64{int64(l.CreatedAt), l.OrderID, l.position} },
	Filters: orderFilters, Time: "created_at",
	Amounts: []string{"unit_price", "discount", "tax", "amount"},
}

func (s *Service) listLines(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := lineList.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	find, where, err := s.newFinder(r, params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	where = append(where, httpapi.Where("lines <> '[]'")) // so that a page needs no more orders than it has rows
	list := lineList
	list.Read = func(ctx context.Context, where []httpapi.Condition, after []int64, limit int, each func(*lineRow) bool) error {
		start := placeOf(after)
		if after != nil {
			start.ID++ // the cursor's own order may have more lines
		}
		return find.each(ctx, where, start, limit+1, func(o *orders.Order) bool {
			o.Derive(s.orders.Flow)
			for _, row := range lineRows(o) {
				sent := after != nil && o.ID == after[1] && row.position <= after[2]
				if !sent && !each(&row) {
					return false
				}
			}
			return true
		})
	}
	return list.AnswerTo(r.Context(), params, s.db, func(row *lineRow) any {
		row.Line.FillDefaults() // an export takes its columns from a blank row
		if r.Caller.Role == access.Customer {
			row.Line.Metadata = ""
		}
		return row
	}, where...)
}

func lineRows(o *orders.Order) []lineRow {
	row := lineRow{
		OrderID: o.ID, Reference: o.Reference, Status: o.Status, CreatedAt: o.CreatedAt, Currency: o.Currency,
		TaxIncluded: bool(o.TaxIncluded),
	}
	contact, _ := o.ReadContact() // it was checked when it was stored
	if country := countryOf(contact); country != "" {
		row.Country = &country
	}
	rows := make([]lineRow, len(o.Lines))
	for i, line := range o.Lines {
		row.Line, row.position = line, int64(i)
		rows[i] = row
	}
	return rows
}
