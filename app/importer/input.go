package importer

import (
	"fmt"
	"strings"
	"time"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/orders/api"
	"orderd/payments"
	"orderd/problem"
	"orderd/workflow"
)

// clockSlack is how far ahead a past order's time may be, for a wrong clock or time zone.
const clockSlack = 24 * time.Hour

// orderInput is a line of NDJSON: the body that creates an order, and what has happened to the order since.
type orderInput struct {
	api.NewOrder

	Status    httpapi.Opt[string]  `json:"status"`
	CreatedAt httpapi.Opt[string]  `json:"created_at"`
	Payments  []payments.PastInput `json:"payments"`

	createdAt store.Time
}

// pastOrder is an order that is checked and ready to be stored.
type pastOrder struct {
	Order    *orders.Order
	Payments []payments.Past

	row   int
	notes []rowError
}

// Check implements httpapi.Input.
func (in *orderInput) Check(f *httpapi.Faults) {
	if f.Required("/reference", in.Reference != nil) {
		in.Reference = new(strings.TrimSpace(*in.Reference))
	}
	in.NewOrder.Check(f)
	f.Required("/status", in.Status.Set)
	if f.Required("/created_at", in.CreatedAt.Set) {
		var err error
		if in.createdAt, err = httpapi.ParseTime(in.CreatedAt.Value); err != nil {
			f.Add("/created_at", "%v", err)
		} else if in.createdAt <= 0 || time.Until(in.createdAt.Time()) > clockSlack {
			f.Add("/created_at", "must be after 1970, and not in the future")
		}
	}
	if f.Required("/lines", in.Lines != nil) && len(in.Lines) > httpapi.MaxItems {
		f.Add("/lines", "must have at most %d items", httpapi.MaxItems)
	}
	for i := range in.Lines {
		f.Item("/lines", i, (*pastLine)(&in.Lines[i]))
	}
	for i := range in.Payments {
		f.Item("/payments", i, &in.Payments[i])
	}
}

// pastLine checks the counts of a line, which the API ignores.
type pastLine api.LineInput

func (l *pastLine) Check(f *httpapi.Faults) {
	if l.Shipped < 0 || l.Shipped > max(0, l.Quantity.Value) {
		f.Add("/shipped", "must be from 0 to the line's quantity")
	}
	if l.Shipped > 0 && (*api.LineInput)(l).Line().Kind != orders.Item {
		f.Add("/shipped", "may be given only on an item")
	}
	if l.Cancelled != 0 || l.Returned != 0 {
		f.Add("", "must have no cancelled or returned units; record those after the import")
	}
}

// pastOrder returns the order that the checked input describes, at the end of way. Order.Follow explains unpaid.
func (in *orderInput) pastOrder(flow *workflow.Workflow, way workflow.Way, unpaid bool) (*pastOrder, error) {
	o, err := in.Order()
	if err != nil {
		return nil, err
	}
	for i := range o.Lines {
		line := &o.Lines[i]
		switch line.Shipped = in.Lines[i].Shipped; {
		case line.Shipped > 0 && flow.Editable(way.Status):
			return nil, problem.Invalid(fmt.Sprintf("/lines/%d/shipped", i), "must be 0, because the status %s is editable", way.Status)
		case line.Shipped > 0 && line.Left() > 0 && way.Has(workflow.Ship):
			return nil, problem.Invalid(fmt.Sprintf("/lines/%d/shipped", i),
				"must be the line's quantity, because in the status %s every unit has shipped", way.Status)
		}
	}
	if err := o.SetLines(o.Lines); err != nil {
		return nil, err
	}
	o.CreatedAt = in.createdAt
	past := &pastOrder{Order: o}
	for i := range in.Payments {
		payment := in.Payments[i].Past(o.CreatedAt)
		past.Payments = append(past.Payments, payment)
		if o.Count(payment.Share(o.Currency), 1); o.AmountPaid > orders.MaxAmount {
			return nil, problem.Invalid("/payments", "must add up to at most %d", orders.MaxAmount)
		}
	}
	o.Follow(flow, way, unpaid)
	return past, nil
}
