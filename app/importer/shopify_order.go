package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bojanz/currency"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/orders/api"
	"orderd/payments"
)

// The values of Financial Status.
var (
	paidStatuses   = []string{"paid", "partially_refunded", "refunded"}
	unpaidStatuses = []string{"partially_paid", "pending", "authorized", "unpaid", "due", "overdue", "expired", "voided"}
)

// shopifyOrder turns the rows of one order into the input that a line of NDJSON would give.
type shopifyOrder struct {
	reading

	own      cells // the row with the order's own fields
	decimals int
	total    int64
	in       orderInput
	notes    []rowError
}

func (im *orderImport) fromShopify(t *table, own cells, rows []cells) (*pastOrder, error) {
	s := &shopifyOrder{reading: reading{table: t}, own: own}
	if err := s.read(rows); err != nil {
		return nil, err
	}
	stage := s.stage()
	s.noteDoubtfulUnits(stage, rows)
	way, err := stage.way(im.Flow, im.ways)
	if err := errors.Join(s.err(), err); err != nil {
		return nil, err
	}
	s.in.Status = given(way.Status)
	var faults httpapi.Faults
	if s.in.Check(&faults); faults.Err() != nil {
		return nil, faults.Err()
	}
	past, err := s.in.pastOrder(im.Flow, way, !stage.paid)
	if err == nil {
		past.notes = s.notes
	}
	return past, err
}

func (s *shopifyOrder) read(rows []cells) error {
	if len(rows) > httpapi.MaxItems {
		return fmt.Errorf("an order has at most %d lines", httpapi.MaxItems)
	}
	for _, row := range rows {
		if err := s.checkShape(row); err != nil {
			return err
		}
	}
	if !s.require(s.own, "name", "currency", "financial status", "subtotal", "created at") {
		return s.err()
	}
	code := strings.ToUpper(s.cell(s.own, "currency"))
	decimals, known := currency.GetDigits(code)
	if !known {
		s.fail(s.own, "currency", "it must be an ISO 4217 currency code, like EUR")
		return s.err()
	}
	s.decimals = int(decimals)
	s.total = s.amount(s.own, "total")
	s.in.Currency, s.in.Reference = given(code), new(s.code(s.own, "name"))
	s.in.CreatedAt = given(s.time(s.own, "created at"))
	s.readContact()
	s.readLines(rows)
	s.readPayment()
	return errors.Join(s.readMetadata(), s.err())
}

func given[T any](value T) httpapi.Opt[T] { return httpapi.Opt[T]{Value: value, Set: true} }

// word reads one of Shopify's statuses.
func (s *shopifyOrder) word(row cells, column string) string {
	return strings.ReplaceAll(strings.ToLower(s.cell(row, column)), " ", "_")
}

func (s *shopifyOrder) amount(row cells, column string) int64 {
	n := s.number(row, column, s.decimals)
	if n < 0 {
		s.fail(row, column, "it must not be negative")
	}
	return n
}

func (s *shopifyOrder) readContact() {
	text := func(columns ...string) httpapi.Nullable[string] {
		for _, column := range columns {
			if value := s.code(s.own, column); value != "" {
				return httpapi.Nullable[string]{Value: &value, Set: true}
			}
		}
		return httpapi.Nullable[string]{}
	}
	address := func(of string) httpapi.Nullable[api.AddressInput] {
		a := api.AddressInput{
			Name: text(of + "name"), Company: text(of + "company"), Line1: text(of+"address1", of+"street"), Line2: text(of + "address2"),
			City: text(of + "city"), Region: text(of + "province"), PostalCode: text(of + "zip"), Country: text(of + "country"),
			Phone: text(of + "phone"),
		}
		return httpapi.Nullable[api.AddressInput]{Value: &a, Set: a != api.AddressInput{}}
	}
	s.in.Contact = &api.ContactInput{
		Name: text("billing name", "shipping name"), Email: text("email"), Phone: text("phone"),
		ShippingAddress: address("shipping "), BillingAddress: address("billing "),
	}
}

// readMetadata keeps what support may want to look up, and orderd has no member for.
func (s *shopifyOrder) readMetadata() error {
	encoded, err := json.Marshal(struct {
		Notes          string `json:"notes,omitzero"`
		NoteAttributes string `json:"note_attributes,omitzero"`
		Tags           string `json:"tags,omitzero"`
		PaymentMethod  string `json:"payment_method,omitzero"`
	}{s.cell(s.own, "notes"), s.cell(s.own, "note attributes"), s.cell(s.own, "tags"), s.cell(s.own, "payment method")})
	s.in.Metadata = new(jsontext.Value(encoded))
	return err
}

// readPayment makes one payment of all that was received. The file does not tell an order's payments apart, nor date its refunds.
func (s *shopifyOrder) readPayment() {
	var paid int64
	refunded, outstanding := s.amount(s.own, "refunded amount"), s.number(s.own, "outstanding balance", s.decimals)
	switch status := s.word(s.own, "financial status"); status {
	case "refunded":
		paid = cmp.Or(refunded, s.total)
		refunded = paid
	case "paid", "partially_refunded":
		// An order whose items were exchanged is paid with a balance: its Total has both the old and the new item.
		if paid = s.total; outstanding > rounding(s.total) {
			paid -= outstanding
		}
		if status == "partially_refunded" && s.cell(s.own, "refunded amount") == "" {
			s.fail(s.own, "financial status", "that needs a Refunded Amount")
		}
	case "partially_paid":
		if paid = s.total - outstanding; s.cell(s.own, "outstanding balance") == "" {
			s.fail(s.own, "financial status", "that needs an Outstanding Balance")
		}
	default:
		if !slices.Contains(unpaidStatuses, status) {
			s.fail(s.own, "financial status", "it must be one of: %s", strings.Join(slices.Concat(paidStatuses, unpaidStatuses), ", "))
		}
	}
	if paid = max(paid, refunded); paid == 0 {
		return
	}
	paidAt := cmp.Or(s.time(s.own, "paid at"), s.in.CreatedAt.Value)
	payment := payments.PastInput{
		Provider: given("shopify"), ExternalID: given(cmp.Or(s.code(s.own, "payment reference"), *s.in.Reference)),
		Amount: given(paid), OccurredAt: &paidAt,
	}
	if refunded > 0 {
		payment.Refunds = []payments.PastRefundInput{{Amount: given(refunded), OccurredAt: new(cmp.Or(s.time(s.own, "cancelled at"), paidAt))}}
	}
	s.in.Payments = []payments.PastInput{payment}
}
