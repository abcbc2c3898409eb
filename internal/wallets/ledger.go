// Package wallets keeps customers' money on an append-only, double-entry ledger.
//
// The entries are the truth. A wallet's balance is their sum, kept in the same commit; the database does the
// arithmetic, so no balance is ever computed from a value that was read earlier.
package wallets

import (
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	selectWallets   = `SELECT id, customer_id, currency, balance FROM wallets`
	selectTransfers = `SELECT id, source, destination, amount, currency, external_id, memo, order_id, reversal_of, executed_at FROM transfers`
)

// Wallet is one customer's money in one currency.
type Wallet struct {
	ID         int64  `db:"id"          json:"id"`
	CustomerID string `db:"customer_id" json:"customer_id"`
	Currency   string `db:"currency"    json:"currency"`
	Balance    int64  `db:"balance"     json:"balance"`
}

// Transfer is a move of money. A nil Source or Destination is the world outside.
type Transfer struct {
	ID          int64      `db:"id"          json:"id"`
	Source      *int64     `db:"source"      json:"source"`
	Destination *int64     `db:"destination" json:"destination"`
	Amount      int64      `db:"amount"      json:"amount"`
	Currency    string     `db:"currency"    json:"currency"`
	ExternalID  *string    `db:"external_id" json:"external_id"`
	Memo        *string    `db:"memo"        json:"memo"`
	OrderID     *int64     `db:"order_id"    json:"order_id"`
	ReversalOf  *int64     `db:"reversal_of" json:"reversal_of"`
	ExecutedAt  store.Time `db:"executed_at" json:"executed_at"`
}

// Entry is one side of a transfer.
type Entry struct {
	ID           int64      `db:"id"            json:"id"`
	WalletID     *int64     `db:"wallet_id"     json:"wallet_id"`
	TransferID   int64      `db:"transfer_id"   json:"transfer_id"`
	Amount       int64      `db:"amount"        json:"amount"`
	BalanceAfter *int64     `db:"balance_after" json:"balance_after"`
	CreatedAt    store.Time `db:"created_at"    json:"created_at"`
}

// Find returns a wallet, or a 404 if there is none that caller may know of.
func Find(from store.Reader, caller *httpapi.Caller, id int64) (*Wallet, error) {
	w, err := fetch(from, id)
	if err == nil && !caller.Sees(&w.CustomerID) {
		return nil, httpapi.NotFound("wallet", id)
	}
	return w, err
}

func fetch(from store.Reader, id int64) (*Wallet, error) {
	return httpapi.Fetch[Wallet](from, "wallet", selectWallets+` WHERE id = ?`, id)
}

// Move carries out t as part of tx, and fills in its ID and time. It is the only writer of the ledger.
func Move(tx *store.Tx, by events.Source, t *Transfer) error {
	out, in := &Entry{WalletID: t.Source, Amount: -t.Amount}, &Entry{WalletID: t.Destination, Amount: t.Amount}
	// Updating a wallet locks it. All transfers do that in id order, so that two in opposite directions cannot deadlock.
	sides := []*Entry{out, in}
	if t.Source != nil && t.Destination != nil && *t.Destination < *t.Source {
		sides = []*Entry{in, out}
	}
	for _, side := range sides {
		if side.WalletID == nil {
			continue
		}
		if fits, err := tx.Find(&side.BalanceAfter, `UPDATE wallets SET balance = balance + ?
			WHERE id = ? AND currency = ? AND balance + ? BETWEEN 0 AND ? RETURNING balance`,
			side.Amount, side.WalletID, t.Currency, side.Amount, httpapi.MaxAmount); err != nil {
			return err
		} else if !fits {
			return refusal(tx, t, side)
		}
	}
	t.ExecutedAt = tx.Now()
	if err := tx.Get(&t.ID, `
		INSERT INTO transfers (source, destination, amount, currency, external_id, memo, order_id, reversal_of, executed_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		t.Source, t.Destination, t.Amount, t.Currency, t.ExternalID, t.Memo, t.OrderID, t.ReversalOf, t.ExecutedAt); err != nil {
		return err
	}
	if err := tx.Exec(`INSERT INTO entries (transfer_id, wallet_id, amount, balance_after, created_at)
		VALUES (?, ?, ?, ?, ?), (?, ?, ?, ?, ?)`,
		t.ID, out.WalletID, out.Amount, out.BalanceAfter, t.ExecutedAt,
		t.ID, in.WalletID, in.Amount, in.BalanceAfter, t.ExecutedAt); err != nil {
		return err
	}
	return events.Append(tx, by, events.Change{
		Type: events.TransferCreated, Subject: events.Subject("transfer", t.ID), Version: 1,
		Data: struct {
			Source      *int64 `json:"source"`
			Destination *int64 `json:"destination"`
			Amount      int64  `json:"amount"`
			Currency    string `json:"currency"`
		}{t.Source, t.Destination, t.Amount, t.Currency},
	})
}

// refusal says why one side of t did not fit. It looks at both wallets, so that the answer does not depend on their ids.
func refusal(tx *store.Tx, t *Transfer, side *Entry) error {
	for _, id := range []*int64{t.Source, t.Destination} {
		if id == nil {
			continue
		}
		w, err := fetch(tx.Reader, *id)
		if err != nil {
			return err
		}
		if err := w.Holds(t.Currency); err != nil {
			return err
		}
	}
	if side.Amount < 0 {
		return problem.InsufficientFunds.New("Wallet %d holds less than %d.", *side.WalletID, t.Amount)
	}
	return problem.AmountOutOfRange.New("The balance of wallet %d would pass %d.", *side.WalletID, httpapi.MaxAmount)
}

// Holds refuses any currency but the wallet's.
func (w *Wallet) Holds(currency string) error {
	if w.Currency != currency {
		return problem.CurrencyMismatch.New("Wallet %d holds %s, not %s.", w.ID, w.Currency, currency)
	}
	return nil
}
