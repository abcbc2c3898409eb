package orders

import (
	"time"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/internal/wallets"
	"orderd/problem"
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

// unmatchedEdit is a write to a payment that has no order. Its Order is nil.
func unmatchedEdit(tx *store.Tx, c *call) *edit { return &edit{call: c, tx: tx} }

// addPayment stores a new payment, as the edit's order's if it has one.
func (e *edit) addPayment(p *Payment) error {
	if e.Order != nil {
		p.OrderID = &e.ID
	}
	p.CreatedAt = e.tx.Now()
	if err := e.tx.Insert(&p.ID, `INSERT INTO payments (order_id, provider, external_id, wallet_id, amount, currency, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		p.OrderID, p.Provider, p.ExternalID, p.WalletID, p.Amount, p.Currency, p.CreatedAt); err != nil {
		return err
	}
	return e.recordPayment(p)
}

// attach gives an unmatched payment, with whatever was refunded of it, to the edit's order.
func (e *edit) attach(p *Payment) error {
	p.OrderID = &e.ID
	if err := e.tx.Update(`UPDATE payments SET order_id = ? WHERE id = ? AND order_id IS NULL AND refunded = ?`,
		e.ID, p.ID, p.Refunded); err != nil {
		return err
	}
	return e.recordPayment(p)
}

func (e *edit) recordPayment(p *Payment) error {
	if e.Order != nil {
		if e.count(p, +1); e.AmountPaid > httpapi.MaxAmount {
			return problem.AmountOutOfRange.New("The payments of order %d would add up to more than %d.", e.ID, httpapi.MaxAmount)
		}
	}
	return e.recordOn(p, events.PaymentRecorded, struct {
		PaymentID int64  `json:"payment_id"`
		Provider  string `json:"provider"`
		Amount    int64  `json:"amount"`
		Currency  string `json:"currency"`
	}{p.ID, p.Provider, p.Amount, p.Currency})
}

// recordOn records a payment's event: in its order's history, or in one of its own while it is unmatched.
func (e *edit) recordOn(p *Payment, eventType string, data any) error {
	if e.Order != nil {
		e.record(eventType, data)
		return nil
	}
	change := events.Change{Type: eventType, Subject: events.Subject("payment", p.ID), Data: data}
	if err := e.tx.Get(&change.Version, `SELECT 1 + count(*) FROM refunds WHERE payment_id = ?`, p.ID); err != nil {
		return err
	}
	return events.Append(e.tx, e.by, change)
}

// report records a provider's payment once, however often and by whatever route it is told of.
func (e *edit) report(p *Payment) (httpapi.Answer, error) {
	first, err := lockPayment(e.tx, p.Provider, *p.ExternalID)
	switch {
	case err != nil:
		return httpapi.Answer{}, err
	case first == nil:
		err = e.receive(p)
		return httpapi.Created("/payments", p.ID, p), err
	case first.Amount != p.Amount || first.Currency != p.Currency || (e.Order != nil && first.OrderID != nil && *first.OrderID != e.ID):
		err = problem.Duplicate.New("Payment %d has this provider and external_id, with another order, amount or currency.", first.ID)
	case e.Order != nil && first.OrderID == nil:
		err = e.attach(first)
	}
	return httpapi.OK(first), err
}

// receive records a provider's payment that is new, with any refund of it that came first.
func (e *edit) receive(p *Payment) error {
	if err := e.addPayment(p); err != nil {
		return err
	}
	var refunded int64
	if early, err := e.tx.Find(&refunded, `DELETE FROM early_refunds WHERE provider = ? AND external_id = ? RETURNING refunded`,
		p.Provider, p.ExternalID); !early {
		return err
	}
	// The order settles before the refund counts, as it would have if the two had arrived in their real order.
	if err := e.settleIfCovered(); err != nil {
		return err
	}
	return e.refundUpTo(p, refunded)
}

// payFromWallet takes amount from a wallet of the order's customer. For an amount of 0 it only checks the wallet.
func (e *edit) payFromWallet(walletID, amount int64) (*Payment, error) {
	w, err := wallets.Find(e.tx.Reader, e.caller, walletID)
	if err != nil {
		return nil, err
	}
	if !store.Same(&w.CustomerID, e.CustomerID) {
		return nil, problem.Invalid("/wallet_id", "must be a wallet of the order's customer")
	}
	if err := w.Holds(e.Currency); err != nil || amount == 0 {
		return nil, err
	}
	if err := wallets.Move(e.tx, e.by, &wallets.Transfer{Source: &w.ID, Amount: amount, Currency: e.Currency, OrderID: &e.ID}); err != nil {
		return nil, err
	}
	p := &Payment{Provider: walletProvider, WalletID: &w.ID, Amount: amount, Currency: e.Currency}
	return p, e.addPayment(p)
}
