package orders

import (
	"context"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/stock"
	"orderd/workflow"
)

// Follow brings an order from another system, whose lines and payments are counted, to the end of a way through the workflow.
// No guard is asked, as it all happened long ago. If the way settles the order, what its payments lack counts as paid elsewhere,
// unless unpaid says that the money never came.
func (o *Order) Follow(flow *workflow.Workflow, way workflow.Way, unpaid bool) {
	o.Status, o.Version = way.Status, 1
	for _, effect := range way.Effects {
		// Refunds do not count here, because they came after the order was settled.
		o.AmountDue = max(0, o.Total-o.AmountPaid)
		if unpaid {
			o.AmountDue = 0
			o.NoteShortfall()
		}
		o.takeEffect(effect)
	}
	o.Derive(flow)
	o.review(flow.Editable(o.Status))
}

// IDsByReference returns the ids of the stored orders that have one of the references.
func IDsByReference(from store.Reader, references []string) (map[string]int64, error) {
	rows, err := store.SelectIn[struct {
		ID        int64
		Reference string
	}](from, `SELECT id, reference FROM orders WHERE reference`, references)
	ids := make(map[string]int64, len(rows))
	for _, row := range rows {
		ids[row.Reference] = row.ID
	}
	return ids, err
}

// Importer stores orders from another system.
type Importer struct{ service *Service }

// NewImporter returns an importer for a database.
func NewImporter(ctx context.Context, db *store.DB, flow *workflow.Workflow) (Importer, error) {
	service, err := New(ctx, db, flow, nil, nil)
	return Importer{service}, err
}

// Insert stores orders that have been through Follow, and sets their ids. Each must have a reference that is not taken.
// They get no timer. They reserve their open units, whatever is available, and move no stock.
func (im Importer) Insert(tx *store.Tx, by events.Source, batch []*Order) error {
	references := make([]string, len(batch))
	for i, o := range batch {
		references[i], o.KeyPrefix, o.UpdatedAt = *o.Reference, im.service.newKeyPrefix(), tx.Now()
		if err := tx.Exec(insertOrder, append(inserted.Values(o), o.CustomerID)...); err != nil {
			return err
		}
	}
	// On PostgreSQL, asking for each id as its row is inserted would take a round trip an order.
	ids, err := IDsByReference(tx.Reader, references)
	if err != nil {
		return err
	}
	var reserving []stock.Order
	for _, o := range batch {
		o.ID = ids[*o.Reference]
		if err := o.announceImport(tx, by); err != nil {
			return err
		}
		if open := o.Reserves(im.service.Flow); open != nil {
			reserving = append(reserving, stock.Order{ID: o.ID, Open: open})
		}
	}
	return stock.Reserve(tx, reserving)
}

func (o *Order) announceImport(tx *store.Tx, by events.Source) error {
	if err := o.AddWords(tx); err != nil {
		return err
	}
	return events.Append(tx, by, events.Change{
		Type: events.OrderImported, Subject: Subject(o.ID), Version: o.Version, Owner: o.CustomerID,
		Data: struct {
			Status         string `json:"status"`
			Currency       string `json:"currency"`
			Total          int64  `json:"total"`
			AmountPaid     int64  `json:"amount_paid"`
			AmountRefunded int64  `json:"amount_refunded"`
		}{o.Status, o.Currency, o.Total, o.AmountPaid, o.AmountRefunded},
	})
}
