package payments

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"orderd/internal/commit"
	"orderd/internal/store"
	"orderd/problem"
)

// Receive merges what one event says about a PaymentIntent into its statement, and makes the records follow.
// Money that arrived is recorded whatever the order's status. If the event is none of ours, it returns the reason.
// The caller has checked that the event's values can be stored.
func (s *Service) Receive(ctx context.Context, call *commit.Call, intent string, event *Statement) (ignored string, err error) {
	var foreign bool
	switch event.OrderID, foreign, err = s.orders.FindByKey(ctx, event.Claim); {
	case err != nil:
		return "", err
	case foreign:
		return "The payment key belongs to another installation of orderd.", nil
	}
	err = s.write(ctx, call, event.OrderID, func(b book) error {
		t, err := lockTrail(b.tx, Stripe, intent)
		if err != nil {
			return err
		}
		before := t.said
		t.said = before.merged(event)
		if t.orderID() != b.orderID() {
			return &otherOrderError{t.orderID()}
		}
		if err := b.follow(t, &before, event); err != nil {
			return err
		}
		ignored = t.whyIgnored(event)
		return t.saveStatement(b.tx)
	})
	if problem.Locked.Matches(err) { // Stripe did nothing wrong, and should send its event again
		err = problem.Unavailable.New("The order is locked.").Because(err)
	}
	return ignored, err
}

func (t *trail) whyIgnored(event *Statement) string {
	mayComeEarly := event.Total != nil || event.Refunds != nil || event.Disputes != nil
	switch {
	case t.payment != nil:
	case t.reversed:
		return "The payment was reversed."
	case t.orderID() == 0 && !mayComeEarly:
		return "The metadata orderd_order_id is missing, or names no order."
	}
	return ""
}

// follow brings the book in line with the trail's statement, which was before until the event came.
func (b book) follow(t *trail, before, event *Statement) error {
	if t.said.Free && !before.Free && b.order != nil && b.order.AmountDue > 0 {
		b.order.NoteFreeCheckout()
		b.order.RecordUpdate()
	}
	if t.payment == nil && t.said.Received == nil {
		if t.reversed || (store.Same(before.Waiting, t.said.Waiting) && before.OrderID == t.said.OrderID) {
			return nil // so a repeat does not bring back a pending payment that has ended
		}
		return b.followWaiting(t)
	}
	if err := b.followPayment(t, before); err != nil || t.payment == nil {
		return err
	}
	if t.payment.OrderID == nil {
		b.order = nil
	}
	// Once a payment has been reversed and entered again, staff have chosen its order.
	if event.OrderID != 0 && b.order != nil && event.OrderID != b.order.ID && !t.reversed {
		if err := b.disagree(t.payment, fmt.Sprintf("Stripe named order %d.", event.OrderID)); err != nil {
			return err
		}
	}
	return b.compare(t.payment, event.Received)
}

// followWaiting starts, changes or ends the pending payment.
func (b book) followWaiting(t *trail) error {
	waiting, open := t.said.Waiting, t.openPending()
	switch {
	case waiting == nil:
		return nil
	case waiting.Amount == 0:
		return b.stopWaiting(t, outcomeFailed)
	case open == nil:
	case open.OrderID != b.orderID() || (open.Amount == waiting.Amount && open.Currency == waiting.Currency):
		return nil
	default:
		if err := b.endPending(open, outcomeReplaced); err != nil {
			return err
		}
	}
	if p := (&Pending{Amount: waiting.Amount, Currency: waiting.Currency}); b.order != nil && b.pendingFits(p) {
		return b.addPending(t, p)
	}
	return nil
}

// followPayment records the payment if it is new, attaches it if its order is new, and then sees to its refunds and disputes.
func (b book) followPayment(t *trail, before *Statement) error {
	p := t.payment
	if p == nil {
		if t.reversed || (b.order == nil && t.said.Claim == "") {
			return nil
		}
		received := t.said.Received
		p = &Payment{
			Provider: Stripe, ExternalID: &t.externalID, Amount: received.Amount, Currency: received.Currency, OccurredAt: received.At.time(),
		}
	}
	if b.order != nil && p.OrderID == nil && !b.fits(p.Amount, p.Currency) {
		b.order = nil // the money has arrived all the same
	}
	switch {
	case t.payment == nil:
		if b.order == nil && t.said.Claim != "" {
			p.ClaimedOrder = &t.said.Claim
		}
		return b.arrive(t, p)
	case p.OrderID == nil && b.order != nil:
		if err := b.arrive(t, p); err != nil {
			return err
		}
	}
	return b.reconcile(p, before, &t.said)
}

// compare flags a payment if Stripe received something else.
func (b book) compare(p *Payment, received *Figure) error {
	if received == nil || (received.Amount == p.Amount && received.Currency == p.Currency) {
		return nil
	}
	return b.disagree(p, fmt.Sprintf("Stripe reported an amount of %d in %s.", received.Amount, received.Currency))
}

// disagree notes, once, something that Stripe said against a stored payment. Refusing the event instead
// would only make Stripe send it for days, and then turn the webhook off.
func (b book) disagree(p *Payment, sentence string) error {
	if p.Mismatch != nil {
		if strings.Contains(*p.Mismatch, sentence) {
			return nil
		}
		sentence = *p.Mismatch + " " + sentence
	}
	b.tx.OnCommit(func() {
		slog.Warn("an event of Stripe's disagrees with the payment that is stored",
			"request_id", b.call.RequestID, "payment", p.ID, "external_id", *p.ExternalID, "mismatch", sentence)
	})
	if b.order != nil {
		b.order.NoteMismatch()
		b.order.RecordUpdate()
	}
	return b.alter(p, func() { p.Mismatch = &sentence })
}
