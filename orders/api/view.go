package api

import (
	"slices"

	"orderd/internal/access"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/workflow"
)

// view is an order as one caller sees it. It is the only way that an order leaves the server.
// Its members are also the columns of a CSV export, so new ones go last.
type view struct {
	ID               int64            `json:"id"`
	Status           string           `json:"status"`
	Version          int64            `json:"version"`
	CustomerID       *string          `json:"customer_id"`
	Reference        *string          `json:"reference"`
	Currency         string           `json:"currency"`
	Lines            []orders.Line    `json:"lines"`
	Total            int64            `json:"total"`
	AmountPaid       int64            `json:"amount_paid"`
	AmountRefunded   int64            `json:"amount_refunded"`
	AmountDue        int64            `json:"amount_due"`
	RefundDue        int64            `json:"refund_due"`
	Attention        *store.Words     `json:"attention,omitzero"`
	Metadata         *store.JSON      `json:"metadata,omitzero"`
	DueAt            *store.Time      `json:"due_at"`
	CreatedAt        store.Time       `json:"created_at"`
	UpdatedAt        store.Time       `json:"updated_at"`
	Transitions      []openTransition `json:"transitions"`
	PaymentKey       string           `json:"payment_key"`
	AmountPending    int64            `json:"amount_pending"`
	AmountUnrecorded *int64           `json:"amount_unrecorded,omitzero"`
	AmountCancelled  int64            `json:"amount_cancelled"`
	AmountReturned   int64            `json:"amount_returned"`
	TaxIncluded      bool             `json:"tax_included"`
	Fulfillment      string           `json:"fulfillment"`
	Contact          store.JSON       `json:"contact"`
}

// openTransition is a transition that the caller could ask for, with what blocks it now.
type openTransition struct {
	Name     string             `json:"name"`
	To       string             `json:"to"`
	Blockers []workflow.Blocker `json:"blockers"`
}

// staffOnly are the members that are for the shop's own eyes.
var staffOnly = []string{"attention", "metadata", "amount_unrecorded"}

// hiddenFrom names the members of an order that role never sees.
func hiddenFrom(role access.Role) []string {
	if role == access.Customer {
		return staffOnly
	}
	return nil
}

func newView(o *orders.Order, flow *workflow.Workflow, caller *access.Caller) *view {
	v := &view{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: o.CustomerID, Reference: o.Reference, Currency: o.Currency,
		Lines: o.Lines, Total: o.Total, AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded,
		AmountDue: o.AmountDue, RefundDue: o.RefundDue, DueAt: o.DueAt, CreatedAt: o.CreatedAt, UpdatedAt: o.UpdatedAt,
		PaymentKey: o.PaymentKey(), AmountPending: o.AmountPending, AmountCancelled: o.AmountCancelled, AmountReturned: o.AmountReturned,
		TaxIncluded: bool(o.TaxIncluded), Fulfillment: o.Fulfillment, Contact: o.Contact,
	}
	if caller.Role == access.Customer {
		v.Lines = slices.Clone(o.Lines)
		for i := range v.Lines {
			v.Lines[i].Metadata = ""
		}
	} else {
		v.Attention, v.Metadata, v.AmountUnrecorded = &o.Attention, &o.Metadata, &o.AmountUnrecorded
	}
	for _, t := range flow.Leaving(o.Status) {
		if t.Allows(caller.RoleName()) {
			v.Transitions = append(v.Transitions, openTransition{t.Name, t.To, append(o.Blockers(flow, t, caller), unpaid(o, t, caller)...)})
		}
	}
	return v
}
