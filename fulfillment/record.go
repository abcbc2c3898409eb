package fulfillment

import (
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
)

// record is a shipment, a cancellation or a return. view.go has what callers see of it.
type record struct {
	Parcel

	ID             int64       `db:"id"`
	OrderID        int64       `db:"order_id"`
	Kind           string      `db:"kind"`
	ExternalID     *string     `db:"external_id"`
	Amount         int64       `db:"amount"`
	Tax            int64       `db:"tax"`
	Currency       string      `db:"currency"`
	Reason         *string     `db:"reason"`
	CreatedAt      store.Time  `db:"created_at"`
	CorrectedAt    *store.Time `db:"corrected_at"`
	ReversedAt     *store.Time `db:"reversed_at"`
	ReversalReason *string     `db:"reversal_reason"`
	Lines          parts       `db:"lines"`
}

// Parcel says how a shipment travels.
type Parcel struct {
	Carrier     *string `db:"carrier"      json:"carrier"`
	Tracking    *string `db:"tracking"     json:"tracking"`
	TrackingURL *string `db:"tracking_url" json:"tracking_url"`
	Location    *string `db:"location"     json:"location"`
}

func (p *Parcel) same(q Parcel) bool {
	return store.Same(p.Carrier, q.Carrier) && store.Same(p.Tracking, q.Tracking) &&
		store.Same(p.TrackingURL, q.TrackingURL) && store.Same(p.Location, q.Location)
}

// part is some units of one line.
type part struct {
	ID       int64 `json:"id"`
	Quantity int64 `json:"quantity"`
	Restock  bool  `json:"restock,omitzero"`
	// Amount and Tax are what the customer gets back for the units. A return may give less than their Worth and WorthTax.
	Amount   int64 `json:"amount,omitzero"`
	Tax      int64 `json:"tax,omitzero"`
	Worth    int64 `json:"worth,omitzero"`
	WorthTax int64 `json:"worth_tax,omitzero"`
}

// parts are a record's lines, which one column holds as JSON.
type parts []part //nolint:recvcheck // Scan needs a pointer

// Value implements driver.Valuer.
func (p parts) Value() (driver.Value, error) {
	encoded, err := json.Marshal([]part(p))
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (p *parts) Scan(src any) error {
	var stored store.JSON
	if err := stored.Scan(src); err != nil {
		return err
	}
	return json.Unmarshal([]byte(stored), (*[]part)(p))
}

var (
	columns       = store.Tagged[record]("db")
	selectRecords = `SELECT ` + columns.Join("") + ` FROM fulfillment_records`

	newColumns   = slices.DeleteFunc(slices.Clone(columns), func(f store.Field) bool { return f.Name == "id" })
	insertRecord = `INSERT INTO fulfillment_records (` + newColumns.Join("") + `) VALUES (?` + strings.Repeat(", ?", len(newColumns)-1) + `)`
)

// add stores a new record, and counts its units.
func (k *kind) add(e *orders.Edit, r *record) error {
	if err := e.Tx.Insert(&r.ID, insertRecord, newColumns.Values(r)...); err != nil {
		return err
	}
	if err := k.count(e, r, +1); err != nil {
		return err
	}
	e.Record(k.madeEvent, k.eventData(r, r.Reason))
	return e.Index(r.searchSource(), r.Tracking)
}

// reverse takes a record's units and its amount out of the order again. The record stays, marked as reversed.
func (k *kind) reverse(e *orders.Edit, r *record, reason *string) error {
	r.ReversedAt, r.ReversalReason = new(e.Tx.Now()), reason
	if err := e.Tx.Update(`UPDATE fulfillment_records SET reversed_at = ?, reversal_reason = ? WHERE id = ? AND reversed_at IS NULL`,
		r.ReversedAt, reason, r.ID); err != nil {
		return err
	}
	e.Undoes(r.CreatedAt)
	if err := k.count(e, r, -1); err != nil {
		return err
	}
	if r.Amount > 0 && e.AmountRefunded > 0 { // the money for a return may have gone back already
		e.NoteShortfall()
	}
	e.Record(k.reversedEvent, k.eventData(r, reason))
	if r.Tracking == nil {
		return nil
	}
	return e.Reindex(r.searchSource())
}

// correct gives a shipment another carrier or tracking.
func correct(e *orders.Edit, r *record, parcel Parcel) error {
	r.Parcel, r.CorrectedAt = parcel, new(e.Tx.Now())
	if err := e.Tx.Update(`UPDATE fulfillment_records SET carrier = ?, tracking = ?, tracking_url = ?, location = ?, corrected_at = ?
		WHERE id = ?`, r.Carrier, r.Tracking, r.TrackingURL, r.Location, r.CorrectedAt, r.ID); err != nil {
		return err
	}
	e.Record(events.OrderShipmentUpdated, shipments.eventData(r, nil))
	return e.Reindex(r.searchSource(), r.Tracking)
}

// searchSource names a shipment's tracking number among the words that find its order.
func (r *record) searchSource() string { return events.Subject(r.Kind, r.ID) }
