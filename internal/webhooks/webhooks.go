// Package webhooks sends events to receivers, signed as Standard Webhooks, at least once.
//
// Writes know nothing of it. Each webhook follows the feed with a cursor of its own, which moves in the commit that
// queues the deliveries (queue.go), so only committed events are sent and none is skipped. A delivery stays pending until
// its receiver has taken it (sender.go), and a receiver that is down or asks for a pause is spared (health.go).
// One node at a time serves a webhook (run.go); should two overlap, the receiver gets a duplicate, which it must expect anyway.
package webhooks

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net/netip"
	"net/url"

	"orderd/internal/store"
)

// Webhook is a receiver.
type Webhook struct {
	ID        int64       `db:"id" json:"id"`
	URL       address     `db:"url" json:"url"`
	Types     store.Words `db:"types" json:"types"`
	CreatedAt store.Time  `db:"created_at" json:"created_at"`
	// Down and PausedUntil say why little or nothing is being sent.
	Down        bool        `db:"down" json:"down"`
	DownSince   *store.Time `db:"down_since" json:"down_since"`
	PausedUntil *store.Time `db:"paused_until" json:"paused_until"`
	// RetriedAt is for the sender alone.
	RetriedAt store.Time `db:"retried_at" json:"-"`
	// Secret is read only to sign with, and so is shown only at creation.
	Secret string `db:"secret" json:"secret,omitzero"`
}

// address is a receiver's URL. It encodes without its password, so no answer or export can show that.
type address string

// MarshalText puts xxxxx in the password's place.
func (a address) MarshalText() ([]byte, error) {
	target, err := url.Parse(string(a))
	if err != nil {
		return nil, errors.New("a webhook's stored URL is damaged") // The parser's message would quote it.
	}
	if _, has := target.User.Password(); has {
		return []byte(target.Redacted()), nil
	}
	return []byte(a), nil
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
	Subject       string      `db:"subject" json:"subject"`
}

const (
	webhookColumns = `id, url, types, created_at, down_since IS NOT NULL AS down, down_since, paused_until`
	// subjectOfDelivery is SQL for a query on deliveries.
	subjectOfDelivery = `(SELECT subject FROM events WHERE position = deliveries.id)`
	deliveryColumns   = `id, webhook_id, id AS position, type, status, attempts, last_status, last_error, next_attempt_at, created_at,
		COALESCE(` + subjectOfDelivery + `, '') AS subject`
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
