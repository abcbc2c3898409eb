package orders

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
	"orderd/problem"
)

// The kinds of line. Only an item has units that ship.
const (
	Item     = "item"
	Shipping = "shipping"
	Fee      = "fee"
	Discount = "discount"
	Tax      = "tax"
)

// Line is one line of an order.
type Line struct {
	SKU       *string    `json:"sku"`
	Name      string     `json:"name"`
	Quantity  int64      `json:"quantity"`
	UnitPrice int64      `json:"unit_price"`
	ID        int64      `json:"id"`
	Kind      string     `json:"kind"`
	Discount  int64      `json:"discount"`
	Tax       int64      `json:"tax"`
	TaxRate   *string    `json:"tax_rate"`
	Amount    int64      `json:"amount"`
	Shipped   int64      `json:"shipped"`
	Cancelled int64      `json:"cancelled"`
	Returned  int64      `json:"returned"`
	Metadata  store.JSON `json:"metadata,omitzero"`
}

// storedLine leaves out what is zero, and the amount, which follows from the rest.
type storedLine struct {
	SKU       *string    `json:"sku,omitzero"`
	Name      string     `json:"name"`
	Quantity  int64      `json:"quantity"`
	UnitPrice int64      `json:"unit_price"`
	ID        int64      `json:"id"`
	Kind      string     `json:"kind"`
	Discount  int64      `json:"discount,omitzero"`
	Tax       int64      `json:"tax,omitzero"`
	TaxRate   *string    `json:"tax_rate,omitzero"`
	Amount    int64      `json:"-"`
	Shipped   int64      `json:"shipped,omitzero"`
	Cancelled int64      `json:"cancelled,omitzero"`
	Returned  int64      `json:"returned,omitzero"`
	Metadata  store.JSON `json:"metadata,omitempty"`
}

// Lines are an order's lines, which one column holds as JSON. To change them, give a copy to SetLines or SetCounts.
type Lines []Line //nolint:recvcheck // Scan needs a pointer

// Value implements driver.Valuer.
func (l Lines) Value() (driver.Value, error) {
	stored := make([]storedLine, len(l))
	for i := range l {
		stored[i] = storedLine(l[i])
	}
	encoded, err := json.Marshal(stored)
	return string(encoded), err
}

// Scan implements sql.Scanner. The lines that format 1 stored have no id and no kind.
func (l *Lines) Scan(src any) error {
	var stored store.JSON
	if err := stored.Scan(src); err != nil {
		return err
	}
	*l = nil
	err := json.Unmarshal([]byte(stored), (*[]Line)(l))
	for i := range *l {
		line := &(*l)[i]
		line.ID = cmp.Or(line.ID, int64(i+1))
		line.FillDefaults()
	}
	return err
}

// FillDefaults gives the line a kind and metadata if it has none.
func (l *Line) FillDefaults() {
	l.Metadata = cmp.Or(l.Metadata, "{}")
	if l.Kind == "" && l.UnitPrice < 0 {
		l.Kind = Discount
	}
	l.Kind = cmp.Or(l.Kind, Item)
}

// Find returns the line with that id, or nil.
func (l Lines) Find(id int64) *Line {
	if id >= 1 && id <= int64(len(l)) && l[id-1].ID == id { // as it is until lines are removed or reordered
		return &l[id-1]
	}
	if i := slices.IndexFunc(l, func(line Line) bool { return line.ID == id }); i >= 0 {
		return &l[i]
	}
	return nil
}

func (l *Line) amount(taxIncluded bool) int64 {
	if taxIncluded {
		return l.Quantity*l.UnitPrice - l.Discount
	}
	return l.Quantity*l.UnitPrice - l.Discount + l.Tax
}

// SetLines replaces the order's lines, gives an id to each that has none, and adds them up. It refuses amounts that are out of range.
// Each quantity times its price, each discount and each tax must be within MaxAmount, so that no sum of 1,000 can wrap around.
func (o *Order) SetLines(lines Lines) error {
	for _, line := range o.Lines {
		o.LastLine = max(o.LastLine, line.ID)
	}
	o.Lines, o.Total = lines, 0
	for i := range lines {
		line := &lines[i]
		if line.ID == 0 {
			o.LastLine++
			line.ID = o.LastLine
		}
		line.FillDefaults()
		line.Amount = line.amount(bool(o.TaxIncluded))
		if line.Amount < 0 && line.Kind != Discount {
			return problem.Invalid(fmt.Sprintf("/lines/%d", i), "would come to %d, and only a discount line may be negative", line.Amount)
		}
		if max(line.Amount, -line.Amount) > MaxAmount {
			return problem.AmountOutOfRange.New("The amount of line %d must be at most %d.", i, MaxAmount)
		}
		o.Total += line.Amount
	}
	if o.Total < 0 || o.Total > MaxAmount {
		return problem.AmountOutOfRange.New("The total would be %d, and must be from 0 to %d.", o.Total, MaxAmount)
	}
	o.Fulfillment = lines.fulfillment()
	return nil
}
