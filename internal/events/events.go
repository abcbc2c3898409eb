// Package events records every change in the commit that makes it. Package feed serves that record.
package events

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strconv"

	"github.com/go-json-experiment/json"

	"orderd/internal/access"
	"orderd/internal/store"
)

// The types of event.
const (
	OrderCreated          = "order.created"
	OrderUpdated          = "order.updated"
	OrderTransitioned     = "order.transitioned"
	OrderFlagDismissed    = "order.flag_dismissed"
	OrderShipmentCreated  = "order.shipment_created"
	OrderShipmentUpdated  = "order.shipment_updated"
	OrderShipmentReversed = "order.shipment_reversed"
	OrderLinesCancelled   = "order.lines_cancelled"
	OrderLinesReturned    = "order.lines_returned"
	OrderReturnReversed   = "order.return_reversed"
	OrderNoted            = "order.noted"
	OrderErased           = "order.erased"
	OrderImported         = "order.imported"
	PaymentRecorded       = "payment.recorded"
	PaymentRefunded       = "payment.refunded"
	PaymentPending        = "payment.pending"
	PaymentPendingEnded   = "payment.pending_ended"
	PaymentReversed       = "payment.reversed"
	PaymentRefundReversed = "payment.refund_reversed"
	PaymentDisputed       = "payment.disputed"
	PaymentDisputeClosed  = "payment.dispute_closed"
	ArticleCreated        = "article.created"
	ArticleUpdated        = "article.updated"
	ArticleDeleted        = "article.deleted"
	TransferCreated       = "transfer.created"
	StockAdjusted         = "stock.adjusted"
	DatabaseRestored      = "database.restored"
)

// Types lists every type of event.
var Types = []string{
	OrderCreated, OrderUpdated, OrderTransitioned, OrderFlagDismissed,
	OrderShipmentCreated, OrderShipmentUpdated, OrderShipmentReversed, OrderLinesCancelled, OrderLinesReturned, OrderReturnReversed,
	OrderNoted, OrderErased, OrderImported,
	PaymentRecorded, PaymentRefunded, PaymentPending, PaymentPendingEnded,
	PaymentReversed, PaymentRefundReversed, PaymentDisputed, PaymentDisputeClosed,
	ArticleCreated, ArticleUpdated, ArticleDeleted, TransferCreated, StockAdjusted, DatabaseRestored,
}

// Columns selects an Event.
const Columns = `position, type, subject, version, actor, request_id, at, data`

// Event is a change as it was stored.
type Event struct {
	Position  int64      `db:"position"   json:"position"`
	Type      string     `db:"type"       json:"type"`
	Subject   string     `db:"subject"    json:"subject"`
	Version   int64      `db:"version"    json:"version"`
	Actor     string     `db:"actor"      json:"actor"`
	RequestID string     `db:"request_id" json:"request_id"`
	At        store.Time `db:"at"         json:"at"`
	Data      store.JSON `db:"data"       json:"data"`
}

// For returns what role is shown of the event. It is the one redaction of history, feed and stream.
func (e *Event) For(role access.Role) any {
	if role != access.Customer {
		return e
	}
	return struct {
		Position int64      `json:"position"`
		Type     string     `json:"type"`
		Subject  string     `json:"subject"`
		Version  int64      `json:"version"`
		At       store.Time `json:"at"`
	}{e.Position, e.Type, e.Subject, e.Version, e.At}
}

// Source is who made a change, and in which request.
type Source struct {
	Actor     string
	RequestID string
}

// NewRequestID makes an id for a request, or for a piece of background work.
func NewRequestID() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64())) //nolint:gosec // it only needs to be distinct
}

// Change is an event that is about to be stored.
type Change struct {
	Type    string
	Subject string
	// Version is the subject's version after the change.
	Version int64
	// Changed names the subject's members that the change altered, for later conflicts to report.
	Changed store.Words
	// Owner is the customer who may see the event, if any. A transfer between two customers has an OtherOwner too.
	Owner, OtherOwner *string
	// Data is encoded as JSON.
	Data any
}

// Subject names a thing, like order:1.
func Subject(kind string, id int64) string { return kind + ":" + strconv.FormatInt(id, 10) }

// Append stores a change as part of tx.
func Append(tx *store.Tx, by Source, c Change) error {
	data, err := json.Marshal(c.Data)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO events (type, subject, version, changed, actor, request_id, at, data, owner, other_owner)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.Type, c.Subject, c.Version, string(c.Changed), by.Actor, by.RequestID, int64(tx.Now()), string(data), c.Owner, c.OtherOwner)
}

// SetOwner gives all of a subject's events to a customer, or to none.
func SetOwner(tx *store.Tx, subject string, owner *string) error {
	return tx.Exec(`UPDATE events SET owner = ? WHERE subject = ?`, owner, subject)
}
