// Package payments records the money that arrives for orders and goes back, each time in the commit of the order that it changes.
package payments

import (
	"time"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
	"orderd/wallets"
)

const (
	selectPayments = `SELECT id, order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at FROM payments`
	selectPayment  = selectPayments + ` WHERE id = ?`
	walletProvider = "wallet"
	// paymentWait is how long a write waits for another to the same payment, which is one short transaction.
	paymentWait = 5 * time.Second
)

// Payment is money that arrived, from a provider or a wallet. It has no OrderID while it is unmatched.
type Payment struct {
	ID         int64      `db:"id"          json:"id"`
	OrderID    *int64     `db:"order_id"    json:"order_id"`
	Provider   string     `db:"provider"    json:"provider"`
	ExternalID *string    `db:"external_id" json:"external_id"`
	WalletID   *int64     `db:"wallet_id"   json:"wallet_id"`
	Amount     int64      `db:"amount"      json:"amount"`
	Currency   string     `db:"currency"    json:"currency"`
	Refunded   int64      `db:"refunded"    json:"refunded"`
	CreatedAt  store.Time `db:"created_at"  json:"created_at"`
}

// lockPayment returns a provider's payment, or nil. It locks the payment's name rather than its row,
// because a payment and its refund may both arrive before there is a row.
func lockPayment(tx *store.Tx, provider, externalID string) (*Payment, error) {
	if err := tx.Lock("payment "+provider+" "+externalID, paymentWait); err != nil {
		return nil, err
	}
	var p Payment
	if found, err := tx.Find(&p, selectPayments+` WHERE external_id = ? AND provider = ?`, externalID, provider); !found {
		return nil, err
	}
	return &p, nil
}

func (p *Payment) share() orders.Share {
	return orders.Share{Amount: p.Amount, Refunded: p.Refunded, Currency: p.Currency, FromWallet: p.WalletID != nil}
}

// book is where one write records payments: with an order, or, for those that are unmatched, with none.
type book struct {
	tx    *store.Tx
	call  *commit.Call
	order *orders.Edit
}

func bookOf(e *orders.Edit) book { return book{e.Tx, e.Call, e} }

// addPayment stores a new payment, as the book's order's if it has one.
func (b book) addPayment(p *Payment) error {
	if b.order != nil {
		p.OrderID = &b.order.ID
	}
	p.CreatedAt = b.tx.Now()
	if err := b.tx.Insert(&p.ID, `INSERT INTO payments (order_id, provider, external_id, wallet_id, amount, currency, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		p.OrderID, p.Provider, p.ExternalID, p.WalletID, p.Amount, p.Currency, p.CreatedAt); err != nil {
		return err
	}
	return b.recordPayment(p)
}

// attach gives an unmatched payment, with whatever was refunded of it, to the book's order.
func (b book) attach(p *Payment) error {
	p.OrderID = &b.order.ID
	if err := b.tx.Update(`UPDATE payments SET order_id = ? WHERE id = ? AND order_id IS NULL AND refunded = ?`,
		b.order.ID, p.ID, p.Refunded); err != nil {
		return err
	}
	return b.recordPayment(p)
}

func (b book) recordPayment(p *Payment) error {
	if b.order != nil {
		b.order.Count(p.share(), +1)
		if b.order.AmountPaid > httpapi.MaxAmount {
			return problem.AmountOutOfRange.New("The payments of order %d would add up to more than %d.", b.order.ID, httpapi.MaxAmount)
		}
	}
	return b.recordOn(p, events.PaymentRecorded, struct {
		PaymentID int64  `json:"payment_id"`
		Provider  string `json:"provider"`
		Amount    int64  `json:"amount"`
		Currency  string `json:"currency"`
	}{p.ID, p.Provider, p.Amount, p.Currency})
}

// recordOn records a payment's event: in its order's history, or in one of its own while it is unmatched.
func (b book) recordOn(p *Payment, eventType string, data any) error {
	if b.order != nil {
		b.order.Record(eventType, data)
		return nil
	}
	change := events.Change{Type: eventType, Subject: events.Subject("payment", p.ID), Data: data}
	if err := b.tx.Get(&change.Version, `SELECT 1 + count(*) FROM refunds WHERE payment_id = ?`, p.ID); err != nil {
		return err
	}
	return events.Append(b.tx, b.call.Source(), change)
}

// report records a provider's payment once, however often and by whatever route it is told of.
func (b book) report(p *Payment) (httpapi.Answer, error) {
	first, err := lockPayment(b.tx, p.Provider, *p.ExternalID)
	switch {
	case err != nil:
		return httpapi.Answer{}, err
	case first == nil:
		err = b.receive(p)
		return httpapi.Created("/payments", p.ID, p), err
	case first.Amount != p.Amount || first.Currency != p.Currency || (b.order != nil && first.OrderID != nil && *first.OrderID != b.order.ID):
		err = problem.Duplicate.New("Payment %d has this provider and external_id, with another order, amount or currency.", first.ID)
	case b.order != nil && first.OrderID == nil:
		err = b.attach(first)
	}
	return httpapi.OK(first), err
}

// receive records a provider's payment that is new, with any refund of it that came first.
func (b book) receive(p *Payment) error {
	if err := b.addPayment(p); err != nil {
		return err
	}
	var refunded int64
	if early, err := b.tx.Find(&refunded, `DELETE FROM early_refunds WHERE provider = ? AND external_id = ? RETURNING refunded`,
		p.Provider, p.ExternalID); !early {
		return err
	}
	// The order settles before the refund counts, as it would have if the two had arrived in their real order.
	if b.order != nil {
		if err := b.order.Advance(); err != nil {
			return err
		}
	}
	return b.refundUpTo(p, refunded)
}

// PayDue takes all that an order still owes from a wallet of its customer.
func PayDue(e *orders.Edit, walletID int64) error {
	_, err := bookOf(e).payFromWallet(walletID, e.AmountDue)
	return err
}

// payFromWallet takes amount from a wallet of the order's customer. For an amount of 0 it only checks the wallet.
func (b book) payFromWallet(walletID, amount int64) (*Payment, error) {
	w, err := wallets.Find(b.tx.Reader, b.call.Caller, walletID)
	if err != nil {
		return nil, err
	}
	if !store.Same(&w.CustomerID, b.order.CustomerID) {
		return nil, problem.Invalid("/wallet_id", "must be a wallet of the order's customer")
	}
	if err := w.Holds(b.order.Currency); err != nil || amount == 0 {
		return nil, err
	}
	if err := wallets.Move(b.tx, b.call.Source(), &wallets.Transfer{Source: &w.ID, Amount: amount, Currency: b.order.Currency, OrderID: &b.order.ID}); err != nil {
		return nil, err
	}
	p := &Payment{Provider: walletProvider, WalletID: &w.ID, Amount: amount, Currency: b.order.Currency}
	return p, b.addPayment(p)
}
