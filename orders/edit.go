package orders

import (
	"context"
	"sync"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/idempotency"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

// call is who asks for a write, and on what terms.
type call struct {
	by     events.Source
	caller *httpapi.Caller
	// role is what guards see.
	role      string
	key       idempotency.Key
	lockToken string
}

// systemCall is a write of orderd's own, by a timer or a provider's webhook. It sees every order.
func systemCall(by events.Source) *call {
	return &call{by: by, caller: &httpapi.Caller{Actor: by.Actor, Role: httpapi.Admin}, role: by.Actor}
}

// callOf returns the call that a request makes. Its body must have been decoded.
func callOf(r *httpapi.Request) (*call, error) {
	key, err := idempotency.KeyOf(r)
	return &call{events.SourceOf(r), r.Caller, r.Caller.Role.String(), key, r.Header.Get("Lock-Token")}, err
}

// serve runs change as a request's write to the order in its path.
func (s *Service) serve(r *httpapi.Request, change func(*edit) error) (httpapi.Answer, error) {
	ctx := r.Context()
	c, err := callOf(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	answer, err := s.keys.AroundLock(ctx, c.key, func() (httpapi.Answer, error) { return s.write(ctx, c, r.PathID, change) })
	if problem.Locked.Matches(err) {
		// A customer must not learn from the lock that someone else's order exists.
		if _, err := s.find(ctx, r.Caller, r.PathID); err != nil {
			return httpapi.Answer{}, err
		}
	}
	return answer, err
}

func (s *Service) find(ctx context.Context, caller *httpapi.Caller, id int64) (*Order, error) {
	var o Order
	found, err := s.db.Read(ctx).Find(o.fields(), selectOrders+` WHERE id = ?`, id)
	return &o, o.reveal(caller, id, found, err)
}

// reveal passes on the outcome of reading an order, which to a customer is not found unless it is its own.
func (o *Order) reveal(caller *httpapi.Caller, id int64, found bool, err error) error {
	if err == nil && (!found || !caller.Sees(o.CustomerID)) {
		return httpapi.NotFound("order", id)
	}
	return err
}

// edit is an order in the middle of a write. A change alters the order, then calls record.
type edit struct {
	*Order
	*call

	subject string
	tx      *store.Tx
	flow    *workflow.Workflow
	counts  counts
	// read is the order as it is stored, and recorded is the order as of the last change.
	read, recorded Order
	changes        []events.Change
	// answer is set by a change that answers with something other than the order.
	answer httpapi.Answer
}

// edits are reused, as each holds two orders. So an answer or an error may point to e.Order, but never into e.
var edits = sync.Pool{New: func() any { return new(edit) }}

func (s *Service) newEdit(tx *store.Tx, c *call, o *Order, subject string) *edit {
	o.reopen(s.flow)
	e, _ := edits.Get().(*edit)
	*e = edit{Order: o, call: c, subject: subject, tx: tx, flow: s.flow, counts: s.counts, read: *o, recorded: *o, changes: e.changes[:0]}
	return e
}

// record closes one change: it raises the version and notes the event.
func (e *edit) record(eventType string, data any) {
	e.Attention = e.attention(editable(e.flow, e.Status))
	e.Version++
	e.changes = append(e.changes, events.Change{
		Type: eventType, Subject: e.subject, Version: e.Version, Changed: e.changedSince(&e.recorded), Data: data,
	})
	e.recorded = *e.Order
}

// changedSince names the members of the order, as callers know them, that differ from old.
func (o *Order) changedSince(old *Order) store.Words {
	return store.Words("").
		Add("status", o.Status != old.Status).
		Add("customer_id", !store.Same(o.CustomerID, old.CustomerID)).
		Add("reference", !store.Same(o.Reference, old.Reference)).
		Add("lines", o.Lines != old.Lines).
		Add("total", o.Total != old.Total).
		Add("amount_paid", o.AmountPaid != old.AmountPaid).
		Add("amount_refunded", o.AmountRefunded != old.AmountRefunded).
		Add("amount_due", o.amountDue() != old.amountDue()).
		Add("refund_due", o.refundDue() != old.refundDue()).
		Add("attention", o.Attention != old.Attention).
		Add("metadata", o.Metadata != old.Metadata).
		Add("due_at", !store.Same(o.DueAt, old.DueAt))
}

// expect refuses the write if it names another version than the order's.
func (e *edit) expect(version httpapi.Version) error {
	switch {
	case !version.Given:
		return nil
	case e.Order == nil:
		return problem.Invalid("", "The header If-Match names an order's version, and this payment has no order.")
	case !version.Stale(e.Version):
		return nil
	}
	return &events.StaleError{
		Subject: e.subject, Sent: version, Version: e.Version,
		Current: shown{e.Order, e.flow, e.caller.Role}, Hidden: hiddenFrom(e.caller.Role),
	}
}

func (e *edit) result() httpapi.Answer {
	if e.answer.Status != 0 {
		return e.answer
	}
	return httpapi.OK(shown{e.Order, e.flow, e.caller.Role}).WithVersion(e.Version)
}
