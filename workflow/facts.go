package workflow

import "time"

// Facts is all that a guard can see: the order's members, and the role of whoever asks.
//
// Text that may be absent is any, holding a string or nil: expr would compare and group a *string by its address.
type Facts struct {
	ID               int64          `expr:"id"`
	Status           string         `expr:"status"`
	Version          int64          `expr:"version"`
	CustomerID       any            `expr:"customer_id"`
	Reference        any            `expr:"reference"`
	Currency         string         `expr:"currency"`
	Lines            []Line         `expr:"lines"`
	Total            int64          `expr:"total"`
	TaxIncluded      bool           `expr:"tax_included"`
	AmountPaid       int64          `expr:"amount_paid"`
	AmountRefunded   int64          `expr:"amount_refunded"`
	AmountDue        int64          `expr:"amount_due"`
	RefundDue        int64          `expr:"refund_due"`
	AmountPending    int64          `expr:"amount_pending"`
	AmountUnrecorded int64          `expr:"amount_unrecorded"`
	AmountCancelled  int64          `expr:"amount_cancelled"`
	AmountReturned   int64          `expr:"amount_returned"`
	Fulfillment      string         `expr:"fulfillment"`
	OpenUnits        int64          `expr:"open_units"`
	Attention        []string       `expr:"attention"`
	Metadata         map[string]any `expr:"metadata"`
	Contact          Contact        `expr:"contact"`
	DueAt            *time.Time     `expr:"due_at"`
	CreatedAt        time.Time      `expr:"created_at"`
	UpdatedAt        time.Time      `expr:"updated_at"`
	Role             string         `expr:"role"`
	// HoldsStock takes a query to find out, so only a timeout's condition may name it.
	HoldsStock bool `expr:"holds_stock"`

	// UnitsOut says that shipped units have not come back.
	UnitsOut bool `expr:"-"`
	// Step is how a condition that is running spends its budget.
	Step func() bool `expr:"_step"`
}

// Line is one line of an order.
type Line struct {
	ID        int64          `expr:"id"`
	Kind      string         `expr:"kind"`
	SKU       any            `expr:"sku"`
	Name      string         `expr:"name"`
	Quantity  int64          `expr:"quantity"`
	UnitPrice int64          `expr:"unit_price"`
	Discount  int64          `expr:"discount"`
	Tax       int64          `expr:"tax"`
	TaxRate   any            `expr:"tax_rate"`
	Amount    int64          `expr:"amount"`
	Shipped   int64          `expr:"shipped"`
	Cancelled int64          `expr:"cancelled"`
	Returned  int64          `expr:"returned"`
	Metadata  map[string]any `expr:"metadata"`
}

// Contact is whom an order is for. An address that is absent has nil in every member.
type Contact struct {
	Name            any     `expr:"name"             json:"name"`
	Email           any     `expr:"email"            json:"email"`
	Phone           any     `expr:"phone"            json:"phone"`
	ShippingAddress Address `expr:"shipping_address" json:"shipping_address"`
	BillingAddress  Address `expr:"billing_address"  json:"billing_address"`
}

// Address is a postal address.
type Address struct {
	Name       any `expr:"name"        json:"name"`
	Company    any `expr:"company"     json:"company"`
	Line1      any `expr:"line1"       json:"line1"`
	Line2      any `expr:"line2"       json:"line2"`
	City       any `expr:"city"        json:"city"`
	Region     any `expr:"region"      json:"region"`
	PostalCode any `expr:"postal_code" json:"postal_code"`
	Country    any `expr:"country"     json:"country"`
	Phone      any `expr:"phone"       json:"phone"`
}
