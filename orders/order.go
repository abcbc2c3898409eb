// Package orders is orderd's main job: orders, their transitions, their payments and their timers.
//
// Read transition.go first. Every write to an order goes through the one function there.
package orders

import (
	"orderd/internal/events"
	"orderd/internal/idempotency"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/workflow"
)

// Order is an order as it is stored. view.go has what callers see of it, and schema.sql explains the columns.
type Order struct {
	ID             int64       `db:"id"`
	Status         string      `db:"status"`
	Version        int64       `db:"version"`
	CustomerID     *string     `db:"customer_id"`
	Reference      *string     `db:"reference"`
	Currency       string      `db:"currency"`
	Total          int64       `db:"total"`
	AmountPaid     int64       `db:"amount_paid"`
	AmountRefunded int64       `db:"amount_refunded"`
	ProviderHeld   int64       `db:"provider_held"`
	ForeignHeld    int64       `db:"foreign_held"`
	Settlement     string      `db:"settlement"`
	Attention      store.Words `db:"attention"`
	DueAt          *store.Time `db:"due_at"`
	CreatedAt      store.Time  `db:"created_at"`
	UpdatedAt      store.Time  `db:"updated_at"`
	// Metadata and Lines stay encoded, as most writes and all reads only pass them on.
	Metadata store.JSON `db:"metadata"`
	Lines    store.JSON `db:"lines"`
}

// Service serves orders and payments.
type Service struct {
	db     *store.DB
	flow   *workflow.Workflow
	counts counts
	locks  *leases.Service
	keys   *idempotency.Service
	// selfReporting is the provider whose refunds arrive by webhook, and so may not be entered by hand.
	selfReporting string
}

// New returns the service.
func New(db *store.DB, flow *workflow.Workflow, locks *leases.Service, keys *idempotency.Service) *Service {
	return &Service{db: db, flow: flow, counts: newCounts(flow), locks: locks, keys: keys}
}

// subject names an order's events, and its lock.
func subject(id int64) string { return events.Subject("order", id) }
