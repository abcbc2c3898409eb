package orders

import (
	"context"
	"strings"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

// isFrequent is 1 if the customer in its parameter has 200 orders already. schema.sql says what that mark is for.
const isFrequent = `COALESCE((SELECT 1 FROM orders WHERE customer_id = ? AND frequent = 0 ORDER BY created_at, id LIMIT 1 OFFSET 199), 0)`

var (
	inserted    = columns[1:] // all but the id
	insertOrder = `INSERT INTO orders (` + inserted.Join("") + `, frequent) VALUES (` + strings.Repeat("?, ", len(inserted)) + isFrequent + `)`
)

// Create stores o, which has what its caller chose, as a new order in the workflow's first status, and fills in the rest.
// It takes no lock: until it commits, nobody else can know the order.
func (s *Service) Create(ctx context.Context, call *commit.Call, o *Order) error {
	draft, keyPrefix := *o, s.newKeyPrefix()
	return s.writes.Run(ctx, call, commit.Write{Change: func(tx *store.Tx) error {
		*o = draft
		o.Status, o.Reference, o.KeyPrefix, o.CreatedAt = s.Flow.Initial, nil, keyPrefix, tx.Now()
		e := &Edit{Order: o, Tx: tx, Call: call, Flow: s.Flow, onVoid: s.onVoid}
		if err := e.SetReference(draft.Reference); err != nil {
			return err
		}
		if err := e.begin(); err != nil {
			return err
		}
		if err := tx.Insert(&o.ID, insertOrder, append(inserted.Values(o), o.CustomerID)...); err != nil {
			return err
		}
		return e.publish()
	}})
}

// begin records a new order's entry into its first status, and whatever follows from that by itself.
func (e *Edit) begin() error {
	e.Derive(e.Flow)
	switch shortage, err := e.checkStock(&e.initial); {
	case err != nil:
		return err
	case shortage != nil:
		e.stored.Status, e.stored.Version = e.Status, 1
		return e.Blocked(shortage...)
	}
	if err := e.startTimeout(); err != nil {
		return err
	}
	e.Record(events.OrderCreated, struct {
		Status   string `json:"status"`
		Currency string `json:"currency"`
		Total    int64  `json:"total"`
	}{e.Status, e.Currency, e.Total})
	return e.Advance()
}

// SetReference refuses a reference that is taken. Of two writes that both find it free, the unique index sends one back here.
func (e *Edit) SetReference(reference *string) error {
	if reference != nil && !store.Same(reference, e.Reference) {
		var owner int64
		switch taken, err := e.Tx.Find(&owner, `SELECT id FROM orders WHERE reference = ?`, reference); {
		case err != nil:
			return err
		case taken:
			return problem.Duplicate.New("Order %d already has this reference.", owner)
		}
	}
	e.Reference = reference
	return nil
}

// SetCustomer gives the order to a customer, or to none.
func (e *Edit) SetCustomer(id *string) error {
	if store.Same(id, e.CustomerID) {
		return nil
	}
	e.CustomerID = id
	if err := e.Tx.Exec(`UPDATE orders SET frequent = `+isFrequent+` WHERE id = ?`, id, e.ID); err != nil {
		return err
	}
	return events.SetOwner(e.Tx, Subject(e.ID), id)
}
