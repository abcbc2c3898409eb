package orders

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/workflow"
)

// shown is an order as one role sees it. It is the only way that an order leaves the server, and it does
// its work only when it is encoded, which keeps that off the database's writer.
type shown struct {
	order *Order
	flow  *workflow.Workflow
	role  httpapi.Role
}

// staffOnly are the members that are for the shop's own eyes.
var staffOnly = []string{"attention", "metadata"}

// hiddenFrom names the members of an order that role never sees.
func hiddenFrom(role httpapi.Role) []string {
	if role == httpapi.Customer {
		return staffOnly
	}
	return nil
}

// AppendJSON writes the order member by member. Every answer holds one, and reflection made that a tenth of a write's work.
func (s shown) AppendJSON(b []byte) ([]byte, error) {
	o, out := s.order, httpapi.NewObject(b)
	o.reopen(s.flow)
	out.Int("id", o.ID)
	out.Text("status", &o.Status)
	out.Int("version", o.Version)
	out.Text("customer_id", o.CustomerID)
	out.Text("reference", o.Reference)
	out.Text("currency", &o.Currency)
	out.JSON("lines", o.Lines)
	out.Int("total", o.Total)
	out.Int("amount_paid", o.AmountPaid)
	out.Int("amount_refunded", o.AmountRefunded)
	out.Int("amount_due", o.amountDue())
	out.Int("refund_due", o.refundDue())
	if hiddenFrom(s.role) == nil {
		out.Words("attention", o.Attention)
		out.JSON("metadata", o.Metadata)
	}
	out.Time("due_at", o.DueAt)
	out.Time("created_at", &o.CreatedAt)
	out.Time("updated_at", &o.UpdatedAt)
	b, err := s.appendTransitions(out.Member("transitions"))
	return append(b, '}'), err
}

// appendTransitions lists what the role could ask for, each with what blocks it now.
func (s shown) appendTransitions(b []byte) ([]byte, error) {
	b = append(b, '[')
	for _, t := range s.flow.Leaving(s.order.Status) {
		if !t.Allows(s.role.String()) {
			continue
		}
		blockers, err := s.blockers(t)
		if err != nil {
			return nil, err
		}
		out := httpapi.NewObject(b)
		out.Text("name", &t.Name)
		out.Text("to", &t.To)
		out.JSON("blockers", blockers)
		b = out.End()
	}
	return append(b, ']'), nil
}

func (s shown) blockers(t *workflow.Transition) (store.JSON, error) {
	facts, err := s.order.facts(t, s.role.String())
	if err != nil {
		return "", err
	}
	blockers := append(t.Blockers(&facts), s.order.unpaid(t, s.role)...)
	if blockers == nil {
		return "[]", nil
	}
	return httpapi.EncodeJSON(blockers)
}

// MarshalJSON is for an order inside a problem.
func (s shown) MarshalJSON() ([]byte, error) { return s.AppendJSON(nil) }

// facts returns the order as t's guards see it. Lines and metadata are decoded only for guards that read them.
func (o *Order) facts(t *workflow.Transition, role string) (f workflow.Facts, err error) {
	if len(t.Guards) == 0 {
		return workflow.Facts{Status: o.Status}, nil
	}
	f = workflow.Facts{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: o.CustomerID, Reference: o.Reference,
		Currency: o.Currency, Total: o.Total,
		AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded, AmountDue: o.amountDue(), RefundDue: o.refundDue(),
		Attention: o.Attention.List(), CreatedAt: o.CreatedAt.Time(), UpdatedAt: o.UpdatedAt.Time(), Role: role,
	}
	if o.DueAt != nil {
		f.DueAt = new(o.DueAt.Time())
	}
	if t.Reads("metadata") || t.Counts("metadata") {
		if f.Metadata, err = decode[map[string]any](o.Metadata, wholeNumbers); err != nil {
			return f, err
		}
	}
	if t.Reads("lines") {
		f.Lines, err = decode[[]workflow.Line](o.Lines)
	} else if t.Counts("lines") {
		// Guards that only count the lines can count blank ones. This text opens each line, and in a string its quotes would be escaped.
		f.Lines = blankLines[:strings.Count(string(o.Lines), `{"sku":`)]
	}
	return f, err
}

// decode returns a new value: decoding into a member of Facts would move all of that to the heap.
func decode[T any](stored store.JSON, options ...json.Options) (value T, err error) {
	err = json.Unmarshal([]byte(stored), &value, options...)
	return value, err
}

// wholeNumbers gives guards integers as integers, so that % works and large ids compare exactly.
var wholeNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *any) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	number, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if *value, err = strconv.ParseInt(string(number), 10, 64); err != nil {
		*value, err = strconv.ParseFloat(string(number), 64)
	}
	return err
}))

var blankLines [httpapi.MaxItems]workflow.Line
