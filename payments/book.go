package payments

import (
	"context"
	"errors"
	"fmt"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

// maxRedirects bounds how often one write follows a payment to another order. Each time takes a competing write.
const maxRedirects = 4

// book is where one write records payments: with an order, or, for those that are unmatched, with none.
type book struct {
	tx    *store.Tx
	call  *commit.Call
	order *orders.Edit
}

func bookOf(e *orders.Edit) book { return book{e.Tx, e.Call, e} }

// orderID is 0 for the book that has no order.
func (b book) orderID() int64 {
	if b.order == nil {
		return 0
	}
	return b.order.ID
}

// otherOrderError undoes a write that found its payment to belong elsewhere, and has it run again there.
type otherOrderError struct{ orderID int64 }

func (e *otherOrderError) Error() string {
	return fmt.Sprintf("the payment belongs to order %d", e.orderID)
}

// write runs change as a write to an order, or with an orderID of 0, to none. An order's lock comes before a payment's,
// so the order has to be guessed before the payment is read for certain. change returns an *otherOrderError to correct that.
func (s *Service) write(ctx context.Context, call *commit.Call, orderID int64, change func(book) error) (err error) {
	for range maxRedirects {
		if orderID == 0 {
			err = s.writes.Run(ctx, call, commit.Write{Change: func(tx *store.Tx) error { return change(book{tx: tx, call: call}) }})
		} else {
			_, err = s.orders.Update(ctx, call, orderID, func(e *orders.Edit) error { return change(bookOf(e)) })
		}
		other, redirected := errors.AsType[*otherOrderError](err)
		if !redirected {
			return err
		}
		orderID = other.orderID
	}
	return problem.Unavailable.New("Too many writes compete for the same payment.").Because(err)
}

// expect refuses a write that names another version than the order's.
func (b book) expect(version events.Version) error {
	switch {
	case b.order != nil:
		return b.order.Expect(version)
	case version.Given:
		return problem.Invalid("", "The header If-Match names an order's version, and this payment has no order.")
	}
	return nil
}

// alter makes a change to a stored payment, and moves its order's sums along with it.
func (b book) alter(p *Payment, change func()) error {
	before := *p
	change()
	if b.order != nil {
		b.order.Count(before.share(), -1)
		b.order.Count(p.share(), +1)
	}
	return b.tx.Update(`UPDATE payments SET refunded = ?, dispute = ?, mismatch = ?, reversed_at = ?
		WHERE id = ? AND refunded = ? AND reversed_at IS NULL`, p.Refunded, p.Dispute, p.Mismatch, p.ReversedAt, p.ID, before.Refunded)
}

// recordOn records a payment's event: in its order's history, or in one of its own while it is unmatched.
func (b book) recordOn(p *Payment, eventType string, data any) error {
	if b.order != nil {
		b.order.Record(eventType, data)
		return nil
	}
	subject := events.Subject("payment", p.ID)
	if p.ownEvents == 0 {
		if err := b.tx.Get(&p.ownEvents, `SELECT count(*) FROM events WHERE subject = ?`, subject); err != nil {
			return err
		}
	}
	p.ownEvents++
	return events.Append(b.tx, b.call.Source(), events.Change{Type: eventType, Subject: subject, Version: p.ownEvents, Data: data})
}
