// Package wallets keeps customers' money on an append-only, double-entry ledger.
//
// The entries are the truth. A wallet's balance is their sum, kept in the same commit; the database does the
// arithmetic, so no balance is ever computed from a value that was read earlier.
package wallets

import (
	"slices"

	"orderd/internal/access"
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
	Currency     string     `db:"-"             json:"currency"`
}

// Find returns a wallet, or a 404 if there is none that caller may know of.
func Find(from store.Reader, caller *access.Caller, id int64) (*Wallet, error) {
	w, err := fetch(from, id)
	if err == nil && !caller.Sees(&w.CustomerID) {
		return nil, problem.Missing("wallet", id)
	}
	return w, err
}

func fetch(from store.Reader, id int64) (*Wallet, error) {
	return store.Fetch[Wallet](from, "wallet", selectWallets+` WHERE id = ?`, id)
}

// Move carries out t as part of tx, and fills in its ID and time. It is the only writer of the ledger.
func Move(tx *store.Tx, by events.Source, t *Transfer) error {
	sides := []side{{wallet: t.Source, amount: -t.Amount}, {wallet: t.Destination, amount: t.Amount}}
	if err := check(tx, t.Currency, sides); err != nil {
		return err
	}
	owner, otherOwner := sides[0].owner, sides[1].owner
	if owner == nil || store.Same(owner, otherOwner) {
		owner, otherOwner = otherOwner, nil
	}
	// Updating a wallet locks it. All transfers do that in id order, so that two in opposite directions cannot deadlock.
	if t.Source != nil && t.Destination != nil && *t.Destination < *t.Source {
		slices.Reverse(sides)
	}
	for _, s := range sides {
		if s.wallet == nil {
			continue
		}
		// The balance may have changed since check read it. If it no longer fits, the write runs again and check refuses.
		// It runs again too if the owner was erased meanwhile, so that the event does not name them.
		if err := tx.Update(`UPDATE wallets SET balance = balance + ? WHERE id = ? AND customer_id = ? AND balance + ? BETWEEN 0 AND ?`,
			s.amount, s.wallet, s.owner, s.amount, httpapi.MaxAmount); err != nil {
			return err
		}
	}
	t.ExecutedAt = tx.Now()
	if err := tx.Insert(&t.ID, `
		INSERT INTO transfers (source, destination, amount, currency, external_id, memo, order_id, reversal_of, executed_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.Source, t.Destination, t.Amount, t.Currency, t.ExternalID, t.Memo, t.OrderID, t.ReversalOf, t.ExecutedAt); err != nil {
		return err
	}
	for _, s := range sides {
		if err := tx.Exec(`INSERT INTO entries (transfer_id, wallet_id, amount, balance_after, created_at)
			VALUES (?, ?, ?, (SELECT balance FROM wallets WHERE id = ?), ?)`, t.ID, s.wallet, s.amount, s.wallet, t.ExecutedAt); err != nil {
			return err
		}
	}
	return events.Append(tx, by, events.Change{
		Type: events.TransferCreated, Subject: events.Subject("transfer", t.ID), Version: 1, Owner: owner, OtherOwner: otherOwner,
		Data: struct {
			Source      *int64 `json:"source"`
			Destination *int64 `json:"destination"`
			Amount      int64  `json:"amount"`
			Currency    string `json:"currency"`
		}{t.Source, t.Destination, t.Amount, t.Currency},
	})
}

// side is what a transfer adds to one wallet, or to the outside.
type side struct {
	wallet *int64
	amount int64
	owner  *string // check fills it in
}

// check refuses a transfer that cannot be made. A wallet that is missing or in another currency is named before any balance.
func check(tx *store.Tx, currency string, sides []side) (refusal error) {
	for i, s := range sides {
		if s.wallet == nil {
			continue
		}
		w, err := fetch(tx.Reader, *s.wallet)
		if err != nil {
			return err
		}
		if err := w.Holds(currency); err != nil {
			return err
		}
		sides[i].owner = &w.CustomerID
		switch after := w.Balance + s.amount; {
		case after < 0:
			refusal = problem.InsufficientFunds.New("Wallet %d holds less than %d.", w.ID, -s.amount)
		case after > httpapi.MaxAmount:
			refusal = problem.AmountOutOfRange.New("The balance of wallet %d would pass %d.", w.ID, httpapi.MaxAmount)
		}
	}
	return refusal
}

// Holds refuses any currency but the wallet's.
func (w *Wallet) Holds(currency string) error {
	if w.Currency != currency {
		return problem.CurrencyMismatch.New("Wallet %d holds %s, not %s.", w.ID, w.Currency, currency)
	}
	return nil
}
