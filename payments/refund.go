package payments

import (
	"cmp"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

// The kinds of refund.
const (
	kindRefund      = "refund"
	kindStoreCredit = "store_credit"
	kindChargeback  = "chargeback"
)

// selectRefunds joins in a subquery, which both engines flatten, so that conditions can name columns without a table.
var selectRefunds = `SELECT ` + store.Tagged[Refund]("db").Join("") + ` FROM (
	SELECT r.id, r.payment_id, r.amount, r.external_id, r.reason, r.created_at, r.kind, r.wallet_id, r.reported, r.occurred_at,
		r.reversed_at, p.order_id, p.provider, p.currency
	FROM refunds r JOIN payments p ON p.id = r.payment_id) AS refunds`

// Refund is money that went back. Its members are also the columns of a CSV export, so new ones go last.
type Refund struct {
	ID         int64       `db:"id"          json:"id"`
	PaymentID  int64       `db:"payment_id"  json:"payment_id"`
	Amount     int64       `db:"amount"      json:"amount"`
	ExternalID *string     `db:"external_id" json:"external_id"`
	Reason     *string     `db:"reason"      json:"reason"`
	CreatedAt  store.Time  `db:"created_at"  json:"created_at"`
	Kind       string      `db:"kind"        json:"kind"`
	WalletID   *int64      `db:"wallet_id"   json:"wallet_id"`
	OrderID    *int64      `db:"order_id"    json:"order_id"`
	Provider   string      `db:"provider"    json:"provider"`
	Currency   string      `db:"currency"    json:"currency"`
	OccurredAt store.Time  `db:"occurred_at" json:"occurred_at"`
	ReversedAt *store.Time `db:"reversed_at" json:"reversed_at"`
	Reported   store.Bool  `db:"reported"    json:"-"`
}

// fetchRefund returns a refund of a payment, or a 404.
func fetchRefund(from store.Reader, paymentID, id int64) (*Refund, error) {
	r, err := store.Fetch[Refund](from, "refund", selectRefunds+` WHERE id = ?`, id)
	if err == nil && r.PaymentID != paymentID {
		return nil, problem.Missing("refund", id)
	}
	return r, err
}

func (r *Refund) insert(tx *store.Tx, p *Payment) error {
	r.PaymentID, r.OrderID, r.Provider, r.Currency = p.ID, p.OrderID, p.Provider, p.Currency
	r.CreatedAt, r.OccurredAt = tx.Now(), cmp.Or(r.OccurredAt, tx.Now())
	return tx.Insert(&r.ID, `INSERT INTO refunds (payment_id, amount, external_id, reason, created_at, kind, wallet_id, reported, occurred_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.PaymentID, r.Amount, r.ExternalID, r.Reason, r.CreatedAt, r.Kind, r.WalletID, r.Reported, r.OccurredAt)
}

// eventData is the data of the refund's event, or of its reversal's.
func (r *Refund) eventData(reason *string) any {
	return struct {
		PaymentID int64   `json:"payment_id"`
		RefundID  int64   `json:"refund_id"`
		Amount    int64   `json:"amount"`
		Currency  string  `json:"currency"`
		Reason    *string `json:"reason"`
		Kind      string  `json:"kind"`
	}{r.PaymentID, r.ID, r.Amount, r.Currency, reason, r.Kind}
}

// addRefund gives back part of p: into a wallet, or as a record of what its provider did.
func (b book) addRefund(p *Payment, r *Refund) error {
	if err := b.alter(p, func() { p.Refunded += r.Amount }); err != nil {
		return err
	}
	if r.WalletID != nil {
		if err := b.move(nil, r.WalletID, r.Amount, p.Currency); err != nil {
			return err
		}
	}
	if err := r.insert(b.tx, p); err != nil {
		return err
	}
	return b.recordOn(p, events.PaymentRefunded, r.eventData(r.Reason))
}
