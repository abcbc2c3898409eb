package orders

import (
	"reflect"
	"slices"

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

	// Restocked is, by line id, how many returned units the change puts back on the shelf. A reversal makes it negative.
	Restocked map[int64]int64

	onVoid func(*Edit) error
	stock  stockView
	// stored is the row as it was read, and initial is that after Derive. recorded is the order as of the last call of Record.
	stored, initial, recorded Order
	events                    []events.Change
	wanted                    *Wish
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
	e.initial, e.recorded = *e.Order, *e.Order
	return e, row.LeaseRecord, err
}

// Expect refuses the write if it names another version than the order's.
func (e *Edit) Expect(version events.Version) error {
	if !version.Stale(e.Version) {
		return nil
	}
	return &events.StaleError{Subject: Subject(e.ID), Sent: version, Version: e.Version, Current: e.Order}
}

// changes brings the order's derived members up to date, and returns the members that differ since the last call of Record.
func (e *Edit) changes() store.Fields[Order] {
	if !store.Same(e.DueAt, e.recorded.DueAt) {
		e.Marks = e.Marks.With(markOverdue, false)
	}
	e.Derive(e.Flow)
	e.review(e.Flow.Editable(e.Status))
	return members.Changed(&e.recorded, e.Order)
}

// Record closes one change: it raises the version and notes the event.
func (e *Edit) Record(eventType string, data any) {
	changed := store.Words(e.changes().Join(""))
	e.Version++
	e.UpdatedAt = e.Tx.Now()
	e.TimerAt = e.DueAt // any change sets a resting timer again
	e.events = append(e.events, events.Change{Type: eventType, Version: e.Version, Changed: changed, Data: data})
	e.recorded = *e.Order
}

// RecordUpdate is Record for an order.updated event, which has the old and the new value of each member that changed.
func (e *Edit) RecordUpdate() {
	changed := e.changes()
	values := func(o, other *Order) map[string]any {
		named := map[string]any{}
		for i, value := range changed.Values(o) {
			named[changed[i].Name] = value
		}
		if _, ok := named["lines"]; ok {
			named["lines"] = slices.DeleteFunc(slices.Clone(o.Lines), func(line Line) bool {
				return reflect.DeepEqual(&line, other.Lines.Find(line.ID))
			})
		}
		return named
	}
	e.Record(events.OrderUpdated, struct {
		Changed store.Words    `json:"changed_fields"`
		Before  map[string]any `json:"before"`
		After   map[string]any `json:"after"`
	}{store.Words(changed.Join("")), values(&e.recorded, e.Order), values(e.Order, &e.recorded)})
}

// changedColumns returns the SET list that stores the edit. Naming a column runs its checks and rewrites its index entries,
// so it names only those that changed.
func (e *Edit) changedColumns() (set string, values []any) {
	changed := columns.Changed(&e.stored, e.Order)
	return changed.Join(" = ?"), changed.Values(e.Order)
}

// publish stores what follows from the order's new state. No route can forget it, as every write ends here.
func (e *Edit) publish() error {
	if err := e.followStock(); err != nil {
		return err
	}
	if err := e.indexOwnWords(); err != nil {
		return err
	}
	subject := Subject(e.ID)
	for _, event := range e.events {
		event.Subject, event.Owner = subject, e.CustomerID
		if err := events.Append(e.Tx, e.Call.Source(), event); err != nil {
			return err
		}
	}
	return nil
}
