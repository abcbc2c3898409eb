package payments

import (
	"cmp"
	"time"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

// pendingLife is a little more than the 14 business days that a bank debit may take.
const pendingLife = 21 * 24 * time.Hour

// Why a pending payment ended.
const (
	outcomePaid     = "paid"
	outcomeFailed   = "failed" // or was cancelled at its provider
	outcomeExpired  = "expired"
	outcomeRemoved  = "removed"  // by a request
	outcomeReplaced = "replaced" // by one of another amount
)

var selectPendings = `SELECT ` + store.Tagged[Pending]("db").Join("") + ` FROM pending_payments`

// Pending is money that is authorised, or on its way. It pays nothing, but keeps a timer from calling its order off.
type Pending struct {
	ID         int64       `db:"id"          json:"id"`
	OrderID    int64       `db:"order_id"    json:"order_id"`
	Provider   string      `db:"provider"    json:"provider"`
	ExternalID string      `db:"external_id" json:"external_id"`
	Amount     int64       `db:"amount"      json:"amount"`
	Currency   string      `db:"currency"    json:"currency"`
	ExpiresAt  store.Time  `db:"expires_at"  json:"expires_at"`
	CreatedAt  store.Time  `db:"created_at"  json:"created_at"`
	EndedAt    *store.Time `db:"ended_at"    json:"ended_at"`
	Outcome    *string     `db:"outcome"     json:"outcome"`
}

// fetchPending returns a pending payment of an order, or a 404.
func fetchPending(from store.Reader, orderID, id int64) (*Pending, error) {
	p, err := store.Fetch[Pending](from, "pending payment", selectPendings+` WHERE id = ?`, id)
	if err == nil && p.OrderID != orderID {
		return nil, problem.Missing("pending payment", id)
	}
	return p, err
}

func (p *Pending) eventData() any {
	return struct {
		PendingID int64      `json:"pending_id"`
		Provider  string     `json:"provider"`
		Amount    int64      `json:"amount"`
		Currency  string     `json:"currency"`
		ExpiresAt store.Time `json:"expires_at"`
		Outcome   *string    `json:"outcome"`
	}{p.ID, p.Provider, p.Amount, p.Currency, p.ExpiresAt, p.Outcome}
}

// pendingFits reports whether the order's sums can take one more pending payment.
func (b book) pendingFits(p *Pending) bool {
	return p.Currency != b.order.Currency || b.order.AmountPending+p.Amount <= orders.MaxAmount
}

// addPending makes p the trail's pending payment, for the book's order. If its payment came first, it has ended already.
func (b book) addPending(t *trail, p *Pending) error {
	now := b.tx.Now()
	t.pending = p
	p.OrderID, p.Provider, p.ExternalID = b.order.ID, t.provider, t.externalID
	p.CreatedAt, p.ExpiresAt = now, cmp.Or(p.ExpiresAt, now.Add(pendingLife))
	if t.payment != nil {
		p.EndedAt, p.Outcome = &now, new(outcomePaid)
	}
	if err := b.tx.Insert(&p.ID, `INSERT INTO pending_payments
		(order_id, provider, external_id, amount, currency, expires_at, created_at, ended_at, outcome) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		p.OrderID, p.Provider, p.ExternalID, p.Amount, p.Currency, p.ExpiresAt, p.CreatedAt, p.EndedAt, p.Outcome); err != nil {
		return err
	}
	if p.EndedAt == nil {
		b.order.CountPending(p.Amount, p.Currency, +1)
		b.order.Record(events.PaymentPending, p.eventData())
	}
	return nil
}

// endPending ends a pending payment of the book's order.
func (b book) endPending(p *Pending, outcome string) error {
	p.EndedAt, p.Outcome = new(b.tx.Now()), &outcome
	b.order.CountPending(p.Amount, p.Currency, -1)
	b.order.Record(events.PaymentPendingEnded, p.eventData())
	return b.tx.Update(`UPDATE pending_payments SET ended_at = ?, outcome = ? WHERE id = ? AND ended_at IS NULL`, p.EndedAt, p.Outcome, p.ID)
}

// stopWaiting ends the trail's pending payment, if it has one. A write changes one order only,
// so one that was noted on another order is made to expire, and the timer ends it.
func (b book) stopWaiting(t *trail, outcome string) error {
	switch p := t.openPending(); {
	case p == nil:
		return nil
	case p.OrderID != b.orderID():
		return b.tx.Exec(`UPDATE pending_payments SET expires_at = ? WHERE id = ? AND ended_at IS NULL`, b.tx.Now(), p.ID)
	default:
		return b.endPending(p, outcome)
	}
}
