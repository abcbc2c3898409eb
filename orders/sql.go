package orders

import (
	"context"

	"orderd/internal/httpapi"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	columns = `id, status, version, customer_id, reference, currency, total, amount_paid, amount_refunded, provider_held, foreign_held,
		settlement, attention, due_at, created_at, updated_at, metadata, lines`
	selectOrders = `SELECT ` + columns + ` FROM orders`
)

// readLocked reads an order, and in the same statement the leases on its lock.
func readLocked(tx *store.Tx, caller *httpapi.Caller, id int64, lock string) (*Order, []byte, error) {
	var row struct {
		Order

		Leases []byte
	}
	found, err := tx.Find(&row, `SELECT `+columns+`, `+leases.Column+` AS leases FROM orders WHERE id = ?`, lock, id)
	if err == nil && (!found || !caller.Sees(row.CustomerID)) {
		err = httpapi.NotFound("order", id)
	}
	return &row.Order, row.Leases, err
}

func insertOrder(tx *store.Tx, o *Order) error {
	if err := claimReference(tx, o.Reference); err != nil {
		return err
	}
	return tx.Get(&o.ID, `
		INSERT INTO orders (status, version, customer_id, reference, currency, total, due_at, timer_at, created_at, updated_at, metadata, lines)
		VALUES (?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		o.Status, o.CustomerID, o.Reference, o.Currency, o.Total, o.DueAt, o.DueAt, o.CreatedAt, o.UpdatedAt, o.Metadata, o.Lines)
}

// claimReference refuses a reference that is taken. Of two writes that both find it free, the unique index sends one back here.
func claimReference(tx *store.Tx, reference *string) error {
	if reference == nil {
		return nil
	}
	var owner int64
	taken, err := tx.Find(&owner, `SELECT id FROM orders WHERE reference = ?`, reference)
	if taken {
		return problem.Duplicate.New("Order %d already has this reference.", owner)
	}
	return err
}

// saveContent stores the members that only a PATCH changes. They are kept out of the guarded UPDATE before it,
// because naming a column there would rewrite its index entry in every transition.
func (e *edit) saveContent() error {
	if e.Lines == e.read.Lines && e.Metadata == e.read.Metadata &&
		store.Same(e.CustomerID, e.read.CustomerID) && store.Same(e.Reference, e.read.Reference) {
		return nil
	}
	return e.tx.Exec(`UPDATE orders SET customer_id = ?, reference = ?, metadata = ?, lines = ? WHERE id = ?`,
		e.CustomerID, e.Reference, e.Metadata, e.Lines, e.ID)
}

// StoredStatuses returns the statuses that orders have. It hops along the index, one look-up a status.
func StoredStatuses(ctx context.Context, db *store.DB) (statuses []string, err error) {
	err = db.Read(ctx).Select(&statuses, `
		WITH RECURSIVE seen (status) AS (
			SELECT min(status) FROM orders
			UNION ALL
			SELECT (SELECT min(status) FROM orders WHERE status > seen.status) FROM seen WHERE seen.status IS NOT NULL
		) SELECT status FROM seen WHERE status IS NOT NULL`)
	return statuses, err
}
