package api

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

var (
	kinds   = []string{orders.Item, orders.Shipping, orders.Fee, orders.Discount, orders.Tax}
	taxRate = regexp.MustCompile(`^\d{1,3}(\.\d{1,6})?$`)
)

// LineInput is a line as it is sent.
type LineInput struct {
	ID        *int64              `json:"id"`
	Kind      *string             `json:"kind"`
	SKU       *string             `json:"sku"`
	Name      httpapi.Opt[string] `json:"name"`
	Quantity  httpapi.Opt[int64]  `json:"quantity"`
	UnitPrice httpapi.Opt[int64]  `json:"unit_price"`
	Discount  int64               `json:"discount"`
	Tax       int64               `json:"tax"`
	TaxRate   *string             `json:"tax_rate"`
	Metadata  *jsontext.Value     `json:"metadata"`

	// A line may be sent back as it was read, so these are taken, and ignored.
	Amount    int64 `json:"amount"`
	Shipped   int64 `json:"shipped"`
	Cancelled int64 `json:"cancelled"`
	Returned  int64 `json:"returned"`
}

// Check implements httpapi.Input.
func (in *LineInput) Check(f *httpapi.Faults) {
	if in.SKU != nil && strings.TrimSpace(*in.SKU) == "" {
		in.SKU = nil
	}
	f.Name("/sku", in.SKU)
	f.RequiredName("/name", in.Name)
	if f.Required("/quantity", in.Quantity.Set) && in.Quantity.Value < 1 {
		f.Add("/quantity", "must be 1 or more")
	}
	f.Required("/unit_price", in.UnitPrice.Set)
	if in.Kind != nil && !slices.Contains(kinds, *in.Kind) {
		f.Add("/kind", "must be one of: %s", strings.Join(kinds, ", "))
	}
	discountLine := in.Line().Kind == orders.Discount
	if in.UnitPrice.Value < 0 && !discountLine {
		f.Add("/unit_price", "may be negative only on a discount line")
	}
	if in.Tax < 0 && !discountLine {
		f.Add("/tax", "may be negative only on a discount line")
	}
	if in.Discount < 0 {
		f.Add("/discount", "must be 0 or more")
	}
	if in.TaxRate != nil && !taxRate.MatchString(*in.TaxRate) {
		f.Add("/tax_rate", `must be a percentage as text, like "7.7"`)
	}
	CheckMetadata(f, in.Metadata)

	// It divides, because the product could wrap around into range.
	within := func(n, limit int64) bool { return -limit <= n && n <= limit }
	if quantity := max(in.Quantity.Value, 1); quantity > orders.MaxAmount || !within(in.UnitPrice.Value, orders.MaxAmount/quantity) ||
		!within(in.Discount, orders.MaxAmount) || !within(in.Tax, orders.MaxAmount) {
		f.OutOfRange("A line's quantity, that times its price, its discount and its tax must each be at most %d.", orders.MaxAmount)
	}
}

// Line returns the line that the input describes, without an id.
func (in *LineInput) Line() orders.Line {
	line := orders.Line{
		SKU: in.SKU, Name: in.Name.Value, Quantity: in.Quantity.Value, UnitPrice: in.UnitPrice.Value,
		Discount: in.Discount, Tax: in.Tax, TaxRate: in.TaxRate,
	}
	if in.Kind != nil {
		line.Kind = *in.Kind
	}
	if in.Metadata != nil {
		line.Metadata = store.JSON(*in.Metadata)
	}
	line.FillDefaults()
	return line
}

func checkLines(f *httpapi.Faults, input []LineInput) {
	for i := range input {
		f.Item("/lines", i, &input[i])
	}
}

// setLines gives the order the lines that were sent. One that names an id takes the place of the line that has it.
func setLines(o *orders.Order, input []LineInput) error {
	lines, named := make(orders.Lines, len(input)), map[int64]bool{}
	for i := range input {
		lines[i] = input[i].Line()
		// A new order has no ids yet, and may well be made from the lines of another.
		if id := input[i].ID; id != nil && o.Version > 0 {
			if named[*id] || o.Lines.Find(*id) == nil {
				return problem.Invalid(fmt.Sprintf("/lines/%d/id", i), "must be the id of one of the order's lines, once; leave it out of a new line")
			}
			lines[i].ID, named[*id] = *id, true
		}
	}
	return o.SetLines(lines)
}
