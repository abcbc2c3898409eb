package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bojanz/currency"

	"orderd/orders"
	"orderd/orders/api"
)

// rounding is how far Shopify's figures for an amount may disagree because it converted each from the customer's currency.
func rounding(amount int64) int64 { return max(1, amount/100) }

// readLines makes lines that add up to the Total exactly.
func (s *shopifyOrder) readLines(rows []cells) {
	var price, lineDiscounts, tips int64
	for _, row := range rows {
		line := s.item(row)
		switch {
		case line.Quantity.Value == 0: // it was taken out of the order
			continue
		case line.Kind != nil:
			tips += line.Quantity.Value*line.UnitPrice.Value - line.Discount
		default:
			price += line.Quantity.Value * line.UnitPrice.Value
			lineDiscounts += line.Discount
		}
		s.in.Lines = append(s.in.Lines, line)
	}
	subtotal, discounts := s.amount(s.own, "subtotal"), s.amount(s.own, "discount amount")
	if len(s.faults) > 0 {
		return
	}
	if subtotal > price+tips+rounding(subtotal) || subtotal < price-lineDiscounts-discounts-rounding(subtotal) {
		s.fail(s.own, "subtotal", "the order's items come to %s before discounts; one of its rows is missing, or is there twice", s.format(price))
		return
	}
	// Subtotal is after the discounts on items. Discount Amount has those, and any discount on shipping.
	onOrder := min(max(0, price-lineDiscounts-subtotal), discounts)
	s.addCharges(price-lineDiscounts+tips, onOrder, max(0, discounts-onOrder-lineDiscounts))
}

func (s *shopifyOrder) item(row cells) api.LineInput {
	s.require(row, "lineitem name", "lineitem quantity", "lineitem price")
	name, sku := s.cell(row, "lineitem name"), s.code(row, "lineitem sku")
	quantity, price := s.number(row, "lineitem quantity", 0), s.amount(row, "lineitem price")
	if quantity < 0 || quantity > orders.MaxAmount/max(price, 1) {
		s.fail(row, "lineitem quantity", "it is out of range")
	}
	line := api.LineInput{
		SKU: &sku, Name: given(name), Quantity: given(quantity), UnitPrice: given(price), Discount: s.amount(row, "lineitem discount"),
	}
	status := s.word(row, "lineitem fulfillment status")
	switch {
	case name == "Tip" && sku == "" && s.word(row, "lineitem requires shipping") != "true":
		line.Kind = new(orders.Fee)
	case status == "fulfilled":
		line.Shipped = quantity
	case status == "partial" || (status == "" && strings.HasPrefix(s.word(s.own, "fulfillment status"), "partial")):
		s.notes = append(s.notes,
			atRow(row.Row, "the file does not say how many of %.60q have shipped, so none count; record that shipment", name))
	case status != "" && !slices.Contains(unshipped, status):
		s.fail(row, "lineitem fulfillment status", "it must be one of: fulfilled, partial, %s", strings.Join(unshipped, ", "))
	}
	return line
}

// addCharges adds the lines that are not items. The file does not say whether prices include the tax, nor whether Shipping is
// before or after its discount, which is otherDiscount. It takes the reading that gives the Total.
func (s *shopifyOrder) addCharges(items, discount, otherDiscount int64) {
	shipping, taxes, duties := s.amount(s.own, "shipping"), s.amount(s.own, "taxes"), s.amount(s.own, "duties")
	type guess struct{ addedTax, taken int64 }
	gap := func(g guess) int64 { return s.total - (items - discount + shipping + duties + g.addedTax - g.taken) }
	best := slices.MinFunc([]guess{{0, 0}, {taxes, 0}, {0, otherDiscount}, {taxes, otherDiscount}}, func(a, b guess) int {
		return cmp.Compare(max(gap(a), -gap(a)), max(gap(b), -gap(b)))
	})
	difference := gap(best)
	s.in.TaxIncluded = given(best.addedTax == 0)
	var freeShipping int64
	if best.taken == shipping {
		freeShipping = shipping
	}
	s.add(orders.Discount, strings.TrimSpace("Discount "+s.cell(s.own, "discount code")), -(discount + best.taken - freeShipping), 0, 0)
	s.add(orders.Shipping, cmp.Or(s.cell(s.own, "shipping method"), "Shipping"), shipping, freeShipping, 0)
	s.add(orders.Fee, "Duties", duties, 0, 0)
	s.add(orders.Tax, "Tax", 0, 0, taxes)
	if difference != 0 {
		const name = "Difference to Shopify's total"
		s.add(orders.Fee, name, max(0, difference), 0, 0)
		s.add(orders.Discount, name, min(0, difference), 0, 0)
		s.notes = append(s.notes, atRow(s.own.Row, "the parts of %s do not add up to its Total; a line of %s makes up the difference",
			*s.in.Reference, s.format(difference)))
	}
}

// add adds a line, unless it has no figure.
func (s *shopifyOrder) add(kind, name string, price, discount, tax int64) {
	if price != 0 || tax != 0 {
		s.in.Lines = append(s.in.Lines, api.LineInput{
			Kind: &kind, Name: given(name), Quantity: given[int64](1), UnitPrice: given(price), Discount: discount, Tax: tax,
		})
	}
}

func (s *shopifyOrder) format(amount int64) string {
	written, _ := currency.NewAmountFromInt64(amount, s.in.Currency.Value) // the currency is checked
	return written.Number()
}
