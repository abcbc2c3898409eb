package orders

import (
	"context"
	"errors"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/internal/wallets"
	"orderd/problem"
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
func (e *edit) refund(p *Payment, r *Refund) error {
	if left := p.Amount - p.Refunded; r.Amount > left {
		return problem.AmountOutOfRange.New("Only %d of payment %d is left to refund.", left, p.ID)
	}
	if err := e.tx.Update(`UPDATE payments SET refunded = refunded + ? WHERE id = ? AND refunded = ?`,
		r.Amount, p.ID, p.Refunded); err != nil {
		return err
	}
	if p.WalletID != nil {
		back := wallets.Transfer{Destination: p.WalletID, Amount: r.Amount, Currency: p.Currency, OrderID: p.OrderID}
		if err := wallets.Move(e.tx, e.by, &back); err != nil {
			return err
		}
	}
	r.PaymentID, r.CreatedAt = p.ID, e.tx.Now()
	if err := e.tx.Insert(&r.ID, `INSERT INTO refunds (payment_id, amount, external_id, reason, created_at) VALUES (?, ?, ?, ?, ?)`,
		r.PaymentID, r.Amount, r.ExternalID, r.Reason, r.CreatedAt); err != nil {
		return err
	}
	before := *p
	if p.Refunded += r.Amount; e.Order != nil {
		e.count(&before, -1)
		e.count(p, +1)
	}
	return e.recordOn(p, events.PaymentRefunded, struct {
		PaymentID int64   `json:"payment_id"`
		RefundID  int64   `json:"refund_id"`
		Amount    int64   `json:"amount"`
		Currency  string  `json:"currency"`
		Reason    *string `json:"reason"`
	}{p.ID, r.ID, r.Amount, p.Currency, r.Reason})
}

// refundUpTo raises what is refunded of p to total. A lower total is old news, and changes nothing.
func (e *edit) refundUpTo(p *Payment, total int64) error {
	if more := min(total, p.Amount) - p.Refunded; more > 0 {
		return e.refund(p, &Refund{Amount: more})
	}
	return nil
}

// refundWallets returns all that the order holds from wallets.
func (e *edit) refundWallets() error {
	if e.held() == e.ProviderHeld {
		return nil
	}
	var payments []*Payment
	if err := e.tx.Select(&payments, selectPayments+` WHERE order_id = ? AND wallet_id IS NOT NULL ORDER BY wallet_id, id`, e.ID); err != nil {
		return err
	}
	for _, p := range payments {
		if err := e.refundUpTo(p, p.Amount); err != nil {
			return err
		}
	}
	return nil
}

var errMatched = errors.New("the payment has an order")

// writePayment runs change on the payment that lock finds, which may be nil: as a write to its order if it has one.
// A payment never leaves its order, so what the first look finds of that stays true.
func (s *Service) writePayment(
	ctx context.Context, c *call, lock func(*store.Tx) (*Payment, error), change func(*edit, *Payment) error,
) (httpapi.Answer, error) {
	var orderID int64
	run := func(e *edit) error {
		p, err := lock(e.tx)
		if err != nil {
			return err
		}
		if e.Order == nil && p != nil && p.OrderID != nil {
			orderID = *p.OrderID
			return errMatched
		}
		return change(e, p)
	}
	answer, err := s.keys.Write(ctx, c.key, func(tx *store.Tx) (httpapi.Answer, error) {
		e := unmatchedEdit(tx, c)
		err := run(e)
		return e.answer, err
	})
	if errors.Is(err, errMatched) {
		return s.write(ctx, c, orderID, run)
	}
	return answer, err
}
