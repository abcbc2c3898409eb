package payments

import (
	"cmp"
	"strings"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

const (
	// Stripe is the provider of Stripe's payments, and the actor in their history.
	Stripe         = "stripe"
	walletProvider = "wallet"
	// maxPayments bounds what requests may add to one order, and so the work of a cancellation.
	maxPayments = 1000
)

var (
	selectPayments = `SELECT ` + store.Tagged[Payment]("db").Join("") + ` FROM payments`
	selectPayment  = selectPayments + ` WHERE id = ?`
)

// Payment is money that arrived, from a provider or a wallet. It has no OrderID while it is unmatched.
// Its members are also the columns of a CSV export, so new ones go last.
type Payment struct {
	ID           int64       `db:"id"            json:"id"`
	OrderID      *int64      `db:"order_id"      json:"order_id"`
	Provider     string      `db:"provider"      json:"provider"`
	ExternalID   *string     `db:"external_id"   json:"external_id"`
	WalletID     *int64      `db:"wallet_id"     json:"wallet_id"`
	Amount       int64       `db:"amount"        json:"amount"`
	Currency     string      `db:"currency"      json:"currency"`
	Refunded     int64       `db:"refunded"      json:"refunded"`
	CreatedAt    store.Time  `db:"created_at"    json:"created_at"`
	OccurredAt   store.Time  `db:"occurred_at"   json:"occurred_at"`
	ReversedAt   *store.Time `db:"reversed_at"   json:"reversed_at"`
	ClaimedOrder *string     `db:"claimed_order" json:"claimed_order"`
	Dispute      *string     `db:"dispute"       json:"dispute"`
	Mismatch     *string     `db:"mismatch"      json:"mismatch"`
	OrderVersion int64       `db:"order_version" json:"-"`

	ownEvents int64 // how many events it has had while unmatched, once that has been read
}

// sameProvider compares names as people type them. Format 1 stored the white space around a name too.
func sameProvider(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

func (p *Payment) orderID() int64 {
	if p.OrderID == nil {
		return 0
	}
	return *p.OrderID
}

func (p *Payment) disputeIs(state string) bool { return p.Dispute != nil && *p.Dispute == state }

func (p *Payment) share() orders.Share {
	if p.ReversedAt != nil {
		return orders.Share{}
	}
	return orders.Share{
		Amount: p.Amount, Refunded: p.Refunded, Currency: p.Currency, FromWallet: p.WalletID != nil,
		Disputed: p.disputeIs(DisputeOpen) || p.disputeIs(DisputeLost),
	}
}

const insertPayment = `INSERT INTO payments
	(order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at, occurred_at, claimed_order, order_version)
	VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

// stamp gives a new payment its times, and returns the arguments of insertPayment.
func (p *Payment) stamp(tx *store.Tx) []any {
	p.CreatedAt, p.OccurredAt = tx.Now(), cmp.Or(p.OccurredAt, tx.Now())
	return []any{
		p.OrderID, p.Provider, p.ExternalID, p.WalletID,
		p.Amount, p.Currency, p.Refunded, p.CreatedAt, p.OccurredAt, p.ClaimedOrder, p.OrderVersion,
	}
}

func (p *Payment) insert(tx *store.Tx) error { return tx.Insert(&p.ID, insertPayment, p.stamp(tx)...) }

// fits reports whether the order's sums can take one more payment.
func (b book) fits(amount int64, currency string) bool {
	return currency != b.order.Currency || b.order.AmountPaid+amount <= orders.MaxAmount
}

// admit refuses a payment that a request may not add to the order.
func (b book) admit(p *Payment) error {
	if !b.fits(p.Amount, p.Currency) {
		return problem.AmountOutOfRange.New("The payments of order %d would add up to more than %d.", b.order.ID, orders.MaxAmount)
	}
	if b.order.Version < maxPayments { // each payment was a version, so there is no need to count
		return nil
	}
	var count int
	if err := b.tx.Get(&count, `SELECT count(*) FROM payments WHERE order_id = ? AND reversed_at IS NULL`, b.order.ID); err != nil {
		return err
	}
	if count >= maxPayments {
		return problem.AmountOutOfRange.New("Order %d has %d payments, and may have no more.", b.order.ID, count)
	}
	return nil
}

// addPayment stores a new payment, as the book's order's if it has one.
func (b book) addPayment(p *Payment) error {
	if b.order != nil {
		p.OrderID, p.OrderVersion = &b.order.ID, b.order.Version
	}
	if err := p.insert(b.tx); err != nil {
		return err
	}
	return b.countPayment(p)
}

// attach gives an unmatched payment, with its refunds and disputes, to the book's order.
func (b book) attach(p *Payment) error {
	p.OrderID, p.OrderVersion = &b.order.ID, b.order.Version
	if err := b.tx.Update(`UPDATE payments SET order_id = ?, order_version = ? WHERE id = ? AND order_id IS NULL AND refunded = ?`,
		p.OrderID, p.OrderVersion, p.ID, p.Refunded); err != nil {
		return err
	}
	if p.Mismatch != nil {
		b.order.NoteMismatch()
	}
	if p.share().Disputed {
		b.order.Undismiss(orders.FlagDisputed)
	}
	return b.countPayment(p)
}

func (b book) countPayment(p *Payment) error {
	if b.order != nil {
		b.order.Count(p.share(), +1)
	}
	if b.order != nil && p.ExternalID != nil {
		if err := b.order.Index(events.Subject("payment", p.ID), p.ExternalID); err != nil {
			return err
		}
	}
	return b.recordOn(p, events.PaymentRecorded, struct {
		PaymentID int64  `json:"payment_id"`
		Provider  string `json:"provider"`
		Amount    int64  `json:"amount"`
		Currency  string `json:"currency"`
	}{p.ID, p.Provider, p.Amount, p.Currency})
}
