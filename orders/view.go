package orders

import (
	"slices"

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

type view struct {
	ID             int64        `json:"id"`
	Status         string       `json:"status"`
	Version        int64        `json:"version"`
	CustomerID     *string      `json:"customer_id"`
	Reference      *string      `json:"reference"`
	Currency       string       `json:"currency"`
	Lines          store.JSON   `json:"lines"`
	Total          int64        `json:"total"`
	AmountPaid     int64        `json:"amount_paid"`
	AmountRefunded int64        `json:"amount_refunded"`
	AmountDue      int64        `json:"amount_due"`
	RefundDue      int64        `json:"refund_due"`
	Attention      *store.Words `json:"attention,omitzero"`
	Metadata       *store.JSON  `json:"metadata,omitzero"`
	DueAt          *store.Time  `json:"due_at"`
	CreatedAt      store.Time   `json:"created_at"`
	UpdatedAt      store.Time   `json:"updated_at"`
	Transitions    []option     `json:"transitions"`
}

// option is a transition that the caller could ask for.
type option struct {
	Name     string             `json:"name"`
	To       string             `json:"to"`
	Blockers []workflow.Blocker `json:"blockers"`
}

// hiddenFrom names the members of an order that role never sees.
func hiddenFrom(role httpapi.Role) []string {
	if role == httpapi.Customer {
		return []string{"attention", "metadata"}
	}
	return nil
}

func (s shown) MarshalJSONTo(enc *jsontext.Encoder) error {
	o, role := s.order, s.role.String()
	v := view{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: o.CustomerID, Reference: o.Reference,
		Currency: o.Currency, Lines: o.Lines, Total: o.Total,
		AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded, AmountDue: o.amountDue(), RefundDue: o.refundDue(),
		DueAt: o.DueAt, CreatedAt: o.CreatedAt, UpdatedAt: o.UpdatedAt,
	}
	if hiddenFrom(s.role) == nil {
		v.Attention, v.Metadata = &o.Attention, &o.Metadata
	}
	for _, t := range s.flow.Leaving(o.Status) {
		if !t.Allows(role) {
			continue
		}
		facts, err := o.facts(t, role)
		if err != nil {
			return err
		}
		v.Transitions = append(v.Transitions, option{t.Name, t.To, slices.Concat(t.Blockers(facts), o.unpaid(t, s.role))})
	}
	return json.MarshalEncode(enc, &v)
}

// facts returns the order as t's guards see it. Lines and metadata are decoded only for guards that read them.
func (o *Order) facts(t *workflow.Transition, role string) (*workflow.Facts, error) {
	f := &workflow.Facts{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: o.CustomerID, Reference: o.Reference,
		Currency: o.Currency, Total: o.Total,
		AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded, AmountDue: o.amountDue(), RefundDue: o.refundDue(),
		Attention: o.Attention.List(), CreatedAt: o.CreatedAt.Time(), UpdatedAt: o.UpdatedAt.Time(), Role: role,
	}
	if o.DueAt != nil {
		f.DueAt = new(o.DueAt.Time())
	}
	if t.Reads("metadata") {
		if err := json.Unmarshal([]byte(o.Metadata), &f.Metadata); err != nil {
			return nil, err
		}
	}
	if t.Reads("lines") {
		return f, json.Unmarshal([]byte(o.Lines), &f.Lines)
	}
	return f, nil
}
