// Package webhooks sends events to receivers, signed as Standard Webhooks, at least once.
//
// Writes know nothing of it. Each webhook follows the feed with a cursor of its own, which moves in the commit that
// queues the deliveries (queue.go), so only committed events are sent and none is skipped. A delivery stays pending until
// its receiver has taken it (sender.go). One node at a time serves a webhook (run.go); should two overlap, the receiver
// gets a duplicate, which it must expect anyway.
package webhooks

import (
	"crypto/rand"
	"log/slog"
	"net/netip"

	"orderd/internal/store"
)

// Webhook is a receiver.
type Webhook struct {
	ID        int64       `db:"id" json:"id"`
	URL       string      `db:"url" json:"url"`
	Types     store.Words `db:"types" json:"types"`
	CreatedAt store.Time  `db:"created_at" json:"created_at"`
	// Secret is read only to sign with, and so is shown only at creation.
	Secret string `db:"secret" json:"secret,omitzero"`
}

// Delivery is one event on its way to one receiver. Its id is the event's position.
type Delivery struct {
	ID            int64       `db:"id" json:"id"`
	WebhookID     int64       `db:"webhook_id" json:"webhook_id"`
	Position      int64       `db:"position" json:"position"`
	Type          string      `db:"type" json:"type"`
	Status        string      `db:"status" json:"status"`
	Attempts      int         `db:"attempts" json:"attempts"`
	LastStatus    *int        `db:"last_status" json:"last_status"`
	LastError     *string     `db:"last_error" json:"last_error"`
	NextAttemptAt *store.Time `db:"next_attempt_at" json:"next_attempt_at"`
	CreatedAt     store.Time  `db:"created_at" json:"created_at"`
}

const (
	webhookColumns  = `id, url, types, created_at`
	deliveryColumns = `id, webhook_id, id AS position, type, status, attempts, last_status, last_error, next_attempt_at, created_at`
)

// Service manages webhooks and delivers to them.
type Service struct {
	db    *store.DB
	log   *slog.Logger
	guard guard
	// node names this process as a webhook's sender. Only one server can have a SQLite file open, so there the name
	// is always the same, and a restart need not wait for the last one's claims to lapse.
	node    string
	changed signal
}

// New returns the service. allow holds the private ranges that webhooks may reach.
func New(db *store.DB, log *slog.Logger, allow []netip.Prefix) *Service {
	s := &Service{db: db, log: log, guard: allow, node: "only", changed: make(signal, 1)}
	if db.Shared() {
		s.node = rand.Text()
	}
	return s
}

// signal wakes a goroutine without waiting for it. Several signals count as one.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}
