package orders

import (
	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

// Edit is an order in the middle of a write. A change alters the order and then calls Record, or calls Want, or both.
type Edit struct {
	*Order

	Tx   *store.Tx
	Call *commit.Call
	Flow *workflow.Workflow

	onVoid func(*Edit) error
	// stored is the order as it was read, and recorded is the order as of the last call of Record.
	stored, recorded Order
	events           []events.Change
	wanted           *Wish
}

var selectLocked = `SELECT ` + columns.Join("") + `, ` + leases.Column + ` AS lease_record FROM orders WHERE id = ?`

// read begins an edit. It also returns the leases on the order's lock.
func (s *Service) read(tx *store.Tx, call *commit.Call, id int64) (*Edit, []byte, error) {
	var row struct {
		Order

		LeaseRecord []byte `db:"lease_record"`
	}
	switch found, err := tx.Find(&row, selectLocked, Subject(id), id); {
	case err != nil:
		return nil, nil, err
	case !found:
		return nil, nil, problem.Missing("order", id)
	}
	e := &Edit{Order: &row.Order, Tx: tx, Call: call, Flow: s.Flow, onVoid: s.onVoid, stored: row.Order}
	err := s.admit(call.Caller, e.Order)
	e.recorded = *e.Order
	return e, row.LeaseRecord, err
}

// Expect refuses the write if it names another version than the order's.
func (e *Edit) Expect(version events.Version) error {
	if !version.Stale(e.Version) {
		return nil
	}
	return &events.StaleError{Subject: Subject(e.ID), Sent: version, Version: e.Version, Current: e.Order}
}

// Changed names the members that the edit has altered since the last call of Record.
func (e *Edit) Changed() store.Words {
	e.Derive(e.Flow)
	return store.Words(members.Changed(&e.recorded, e.Order).Join(""))
}

// Record closes one change: it raises the version and notes the event.
func (e *Edit) Record(eventType string, data any) {
	e.Derive(e.Flow)
	e.Attention = e.attention(e.Flow.Editable(e.Status))
	e.Version++
	e.UpdatedAt = e.Tx.Now()
	e.TimerAt = e.DueAt // any change sets a resting timer again
	e.events = append(e.events, events.Change{Type: eventType, Version: e.Version, Changed: e.Changed(), Data: data})
	e.recorded = *e.Order
}

// changedColumns returns the SET list that stores the edit. Naming a column runs its checks and rewrites its index entries,
// so it names only those that changed.
func (e *Edit) changedColumns() (set string, values []any) {
	changed := columns.Changed(&e.stored, e.Order)
	return changed.Join(" = ?"), changed.Values(e.Order)
}

func (e *Edit) appendEvents() error {
	subject := Subject(e.ID)
	for _, event := range e.events {
		event.Subject, event.Owner = subject, e.CustomerID
		if err := events.Append(e.Tx, e.Call.Source(), event); err != nil {
			return err
		}
	}
	return nil
}
