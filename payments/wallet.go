package payments

import (
	"cmp"
	"slices"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
	"orderd/wallets"
)

// PayDue takes all that an order still owes from a wallet of its customer.
func PayDue(e *orders.Edit, walletID int64) error {
	_, err := bookOf(e).payFromWallet(walletID, e.AmountDue)
	return err
}

// checkWallet refuses a wallet that is not the order's customer's, or holds another currency.
func (b book) checkWallet(id int64, currency string) error {
	w, err := wallets.Find(b.tx.Reader, b.call.Caller, id)
	if err != nil {
		return err
	}
	if b.order == nil || !store.Same(&w.CustomerID, b.order.CustomerID) {
		return problem.Invalid("/wallet_id", "must be a wallet of the order's customer")
	}
	return w.Holds(currency)
}

// move makes a transfer between a wallet and the book's order. One of source and destination is nil.
func (b book) move(source, destination *int64, amount int64, currency string) error {
	return wallets.Move(b.tx, b.call.Source(),
		&wallets.Transfer{Source: source, Destination: destination, Amount: amount, Currency: currency, OrderID: &b.order.ID})
}

// payFromWallet takes amount from a wallet of the order's customer. For an amount of 0 it only checks the wallet.
func (b book) payFromWallet(walletID, amount int64) (*Payment, error) {
	if err := b.checkWallet(walletID, b.order.Currency); err != nil || amount == 0 {
		return nil, err
	}
	p := &Payment{Provider: walletProvider, WalletID: &walletID, Amount: amount, Currency: b.order.Currency}
	if err := b.admit(p); err != nil {
		return nil, err
	}
	if err := b.move(p.WalletID, nil, amount, p.Currency); err != nil {
		return nil, err
	}
	return p, b.addPayment(p)
}

// RefundWallets gives back all that an order holds from wallets. An order of format 1 may have any number of such payments,
// so it refunds them all with one statement.
func RefundWallets(e *orders.Edit) error {
	if e.AmountPaid == 0 {
		return nil
	}
	const held = ` WHERE order_id = ? AND wallet_id IS NOT NULL AND refunded < amount`
	var refunds []*Refund
	if err := e.Tx.Select(&refunds, `INSERT INTO refunds (payment_id, amount, wallet_id, created_at, occurred_at)
		SELECT id, amount - refunded, wallet_id, ?, ? FROM payments`+held+` ORDER BY wallet_id, id
		RETURNING id, payment_id, amount, wallet_id, kind`, e.Tx.Now(), e.Tx.Now(), e.ID); err != nil || len(refunds) == 0 {
		return err
	}
	if err := e.Tx.Exec(`UPDATE payments SET refunded = amount`+held, e.ID); err != nil {
		return err
	}
	// Wallets are locked in the order of their ids.
	slices.SortFunc(refunds, func(a, b *Refund) int { return cmp.Or(cmp.Compare(*a.WalletID, *b.WalletID), cmp.Compare(a.ID, b.ID)) })
	var owed int64
	for i, r := range refunds {
		r.Currency = e.Currency
		e.Count(orders.Share{Refunded: r.Amount, Currency: e.Currency, FromWallet: true}, +1)
		e.Record(events.PaymentRefunded, r.eventData(r.Reason))
		// Each refund has a transfer of its own, unless there are too many for that. Then each wallet has one.
		owed += r.Amount
		if len(refunds) > maxPayments && i+1 < len(refunds) && *refunds[i+1].WalletID == *r.WalletID {
			continue
		}
		if err := bookOf(e).move(nil, r.WalletID, owed, e.Currency); err != nil {
			return err
		}
		owed = 0
	}
	return nil
}
