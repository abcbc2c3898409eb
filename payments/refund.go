package payments

import (
	"context"
	"errors"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
	"orderd/wallets"
)

const selectRefunds = `SELECT id, payment_id, amount, external_id, reason, created_at FROM refunds`

// Refund is money that went back.
type Refund struct {
	ID         int64      `db:"id"          json:"id"`
	PaymentID  int64      `db:"payment_id"  json:"payment_id"`
	Amount     int64      `db:"amount"      json:"amount"`
	ExternalID *string    `db:"external_id" json:"external_id"`
	Reason     *string    `db:"reason"      json:"reason"`
	CreatedAt  store.Time `db:"created_at"  json:"created_at"`
}

// refund gives back part of p: into its wallet, or as a record of what its provider did.
func (b book) refund(p *Payment, r *Refund) error {
	if left := p.Amount - p.Refunded; r.Amount > left {
		return problem.AmountOutOfRange.New("Only %d of payment %d is left to refund.", left, p.ID)
	}
	if err := b.tx.Update(`UPDATE payments SET refunded = refunded + ? WHERE id = ? AND refunded = ?`,
		r.Amount, p.ID, p.Refunded); err != nil {
		return err
	}
	if p.WalletID != nil {
		back := wallets.Transfer{Destination: p.WalletID, Amount: r.Amount, Currency: p.Currency, OrderID: p.OrderID}
		if err := wallets.Move(b.tx, b.call.Source(), &back); err != nil {
			return err
		}
	}
	r.PaymentID, r.CreatedAt = p.ID, b.tx.Now()
	if err := b.tx.Insert(&r.ID, `INSERT INTO refunds (payment_id, amount, external_id, reason, created_at) VALUES (?, ?, ?, ?, ?)`,
		r.PaymentID, r.Amount, r.ExternalID, r.Reason, r.CreatedAt); err != nil {
		return err
	}
	before := *p
	p.Refunded += r.Amount
	if b.order != nil {
		b.order.Count(before.share(), -1)
		b.order.Count(p.share(), +1)
	}
	return b.recordOn(p, events.PaymentRefunded, struct {
		PaymentID int64   `json:"payment_id"`
		RefundID  int64   `json:"refund_id"`
		Amount    int64   `json:"amount"`
		Currency  string  `json:"currency"`
		Reason    *string `json:"reason"`
	}{p.ID, r.ID, r.Amount, p.Currency, r.Reason})
}

// refundUpTo raises what is refunded of p to total. A lower total is old news, and changes nothing.
func (b book) refundUpTo(p *Payment, total int64) error {
	if more := min(total, p.Amount) - p.Refunded; more > 0 {
		return b.refund(p, &Refund{Amount: more})
	}
	return nil
}

// RefundWallets gives back all that an order holds from wallets.
func RefundWallets(e *orders.Edit) error {
	b := bookOf(e)
	if b.order.Held() == b.order.ProviderHeld {
		return nil
	}
	var payments []*Payment
	if err := b.tx.Select(&payments, selectPayments+` WHERE order_id = ? AND wallet_id IS NOT NULL ORDER BY wallet_id, id`, b.order.ID); err != nil {
		return err
	}
	for _, p := range payments {
		if err := b.refundUpTo(p, p.Amount); err != nil {
			return err
		}
	}
	return nil
}

var errMatched = errors.New("the payment has an order")

// writePayment runs change on the payment that lock finds, which may be nil: as a write to its order if it has one.
// A payment never leaves its order, so what the first look finds of that stays true.
func (s *Service) writePayment(
	ctx context.Context, call *commit.Call, lock func(*store.Tx) (*Payment, error), change func(book, *Payment) error,
) error {
	var orderID int64
	run := func(b book) error {
		p, err := lock(b.tx)
		if err != nil {
			return err
		}
		if b.order == nil && p != nil && p.OrderID != nil {
			orderID = *p.OrderID
			return errMatched
		}
		return change(b, p)
	}
	err := s.writes.Run(ctx, call, commit.Write{Change: func(tx *store.Tx) error { return run(book{tx: tx, call: call}) }})
	if errors.Is(err, errMatched) {
		_, err = s.orders.Update(ctx, call, orderID, func(e *orders.Edit) error { return run(bookOf(e)) })
	}
	return err
}
