package orders

import (
	"context"
	"sync"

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

// fields are the places of columns, and of any that a query adds.
func (o *Order) fields(more ...any) store.Row {
	return append(append(make(store.Row, 0, 19),
		&o.ID, &o.Status, &o.Version, &o.CustomerID, &o.Reference, &o.Currency,
		&o.Total, &o.AmountPaid, &o.AmountRefunded, &o.ProviderHeld, &o.ForeignHeld,
		&o.Settlement, &o.Attention, &o.DueAt, &o.CreatedAt, &o.UpdatedAt, &o.Metadata, &o.Lines,
	), more...)
}

func (o *Order) sums() [5]int64 {
	return [5]int64{o.Total, o.AmountPaid, o.AmountRefunded, o.ProviderHeld, o.ForeignHeld}
}

// lockedRow is where readLocked's columns land. It is reused, as the list of places is larger than the order.
type lockedRow struct {
	order  Order
	leases []byte
	fields any
}

var lockedRows = sync.Pool{New: func() any {
	row := new(lockedRow)
	row.fields = row.order.fields(&row.leases)
	return row
}}

// readLocked reads an order, and in the same statement the leases on its lock.
func readLocked(tx *store.Tx, caller *httpapi.Caller, id int64, lock string) (*Order, []byte, error) {
	row, _ := lockedRows.Get().(*lockedRow)
	defer lockedRows.Put(row)
	found, err := tx.Find(row.fields, `SELECT `+columns+`, `+leases.Column+` FROM orders WHERE id = ?`, lock, id)
	if err := row.order.reveal(caller, id, found, err); err != nil {
		return nil, nil, err
	}
	return new(row.order), row.leases, nil
}

func insertOrder(tx *store.Tx, o *Order) error {
	if err := claimReference(tx, o.Reference); err != nil {
		return err
	}
	return tx.Insert(&o.ID, `
		INSERT INTO orders (status, version, customer_id, reference, currency, total, due_at, timer_at, created_at, updated_at, metadata, lines)
		VALUES (?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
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

// changedColumns returns the SET list that stores an edit. It leaves out the groups of columns that are as they were read,
// because naming a column runs its checks and rewrites its index entries.
func (e *edit) changedColumns() (set string, values []any) {
	o, was := e.Order, &e.read
	set = `status = ?, version = ?, settlement = ?, updated_at = ?`
	values = append(make([]any, 0, 6), o.Status, o.Version, o.Settlement, o.UpdatedAt)
	if o.DueAt != nil || was.DueAt != nil { // any change sets a resting timer again
		set += `, due_at = ?, timer_at = ?`
		values = append(values, o.DueAt, o.DueAt)
	}
	if o.sums() != was.sums() || o.Attention != was.Attention {
		set += `, total = ?, amount_paid = ?, amount_refunded = ?, provider_held = ?, foreign_held = ?, attention = ?`
		values = append(values, o.Total, o.AmountPaid, o.AmountRefunded, o.ProviderHeld, o.ForeignHeld, o.Attention)
	}
	if o.Lines != was.Lines || o.Metadata != was.Metadata ||
		!store.Same(o.CustomerID, was.CustomerID) || !store.Same(o.Reference, was.Reference) {
		set += `, customer_id = ?, reference = ?, metadata = ?, lines = ?`
		values = append(values, o.CustomerID, o.Reference, o.Metadata, o.Lines)
	}
	return set, values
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
