// Package events records every change in the commit that makes it, and serves the record three ways:
// as one thing's history, as a feed, and as a stream.
package events

import (
	"strconv"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// The types of event.
const (
	OrderCreated      = "order.created"
	OrderUpdated      = "order.updated"
	OrderTransitioned = "order.transitioned"
	PaymentRecorded   = "payment.recorded"
	PaymentRefunded   = "payment.refunded"
	ArticleCreated    = "article.created"
	ArticleUpdated    = "article.updated"
	ArticleDeleted    = "article.deleted"
	TransferCreated   = "transfer.created"
)

// Types lists every type of event.
var Types = []string{
	OrderCreated, OrderUpdated, OrderTransitioned, PaymentRecorded, PaymentRefunded,
	ArticleCreated, ArticleUpdated, ArticleDeleted, TransferCreated,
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
func (e *Event) For(role httpapi.Role) any {
	if role != httpapi.Customer {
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

// SourceOf returns the source of a request's changes.
func SourceOf(r *httpapi.Request) Source { return Source{r.Caller.Actor, r.ID} }

// Change is an event that is about to be stored.
type Change struct {
	Type    string
	Subject string
	// Version is the subject's version after the change.
	Version int64
	// Changed names the subject's members that the change altered, for later conflicts to report.
	Changed store.Words
	// Data is encoded as JSON.
	Data any
}

// Subject names a thing, like order:1.
func Subject(kind string, id int64) string { return kind + ":" + strconv.FormatInt(id, 10) }

// Append stores a change as part of tx.
func Append(tx *store.Tx, by Source, c Change) error {
	data, err := httpapi.EncodeJSON(c.Data)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO events (type, subject, version, changed, actor, request_id, at, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		c.Type, c.Subject, c.Version, string(c.Changed), by.Actor, by.RequestID, int64(tx.Now()), string(data))
}
