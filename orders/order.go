// Package orders is orderd's main job: an order, its money, its transitions and its timers. It knows no HTTP; orders/api does.
//
// Read update.go first. Every write to an order goes through the one function there.
package orders

import (
	"context"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

// Order is an order. schema.sql explains the columns, and api/view.go has what callers see.
//
// The tag db names a field's column, and is all that reading and saving it take.
// The tag member gives the name under which a change to the field is reported.
type Order struct {
	ID               int64       `db:"id"`
	Status           string      `db:"status"            member:"status"`
	Version          int64       `db:"version"`
	CustomerID       *string     `db:"customer_id"       member:"customer_id"`
	Reference        *string     `db:"reference"         member:"reference"`
	Contact          store.JSON  `db:"contact"           member:"contact"`
	Currency         string      `db:"currency"`
	Lines            Lines       `db:"lines"             member:"lines"`
	LastLine         int64       `db:"last_line"`
	TaxIncluded      store.Bool  `db:"tax_included"      member:"tax_included"`
	Total            int64       `db:"total"             member:"total"`
	AmountPaid       int64       `db:"amount_paid"       member:"amount_paid"`
	AmountRefunded   int64       `db:"amount_refunded"   member:"amount_refunded"`
	AmountDue        int64       `db:"-"                 member:"amount_due"`
	RefundDue        int64       `db:"-"                 member:"refund_due"`
	AmountPending    int64       `db:"amount_pending"    member:"amount_pending"`
	AmountUnrecorded int64       `db:"-"                 member:"amount_unrecorded"`
	AmountCancelled  int64       `db:"amount_cancelled"  member:"amount_cancelled"`
	AmountReturned   int64       `db:"amount_returned"   member:"amount_returned"`
	Fulfillment      string      `db:"fulfillment"       member:"fulfillment"`
	ProviderHeld     int64       `db:"provider_held"`
	ForeignHeld      int64       `db:"foreign_held"`
	PendingPayments  int64       `db:"pending_payments"`
	Disputes         int64       `db:"disputes"`
	Claimed          int64       `db:"claimed"`
	PaidBeforeClaim  int64       `db:"paid_before_claim"`
	Settlement       string      `db:"settlement"`
	Marks            store.Words `db:"marks"`
	Dismissed        store.Words `db:"dismissed"`
	Attention        store.Words `db:"attention"         member:"attention"`
	Metadata         store.JSON  `db:"metadata"          member:"metadata"`
	KeyPrefix        string      `db:"key_prefix"`
	DueAt            *store.Time `db:"due_at"            member:"due_at"`
	TimerAt          *store.Time `db:"timer_at"`
	CreatedAt        store.Time  `db:"created_at"`
	UpdatedAt        store.Time  `db:"updated_at"`
}

var (
	columns = store.Tagged[Order]("db")
	members = store.Tagged[Order]("member")

	// Select reads whole orders. Call Derive on each.
	Select = `SELECT ` + columns.Join("") + ` FROM orders`
)

// Service reads and writes orders.
type Service struct {
	Flow *workflow.Workflow

	db     *store.DB
	writes *commit.Service
	onVoid func(*Edit) error
	// installation begins the payment keys of this database.
	installation string
}

// New returns the service. onVoid runs in the commit of each transition that voids an order.
func New(ctx context.Context, db *store.DB, flow *workflow.Workflow, writes *commit.Service, onVoid func(*Edit) error) (*Service, error) {
	for _, t := range flow.Transitions {
		transitions.WithLabelValues(t.Name) // so that each is reported from the start
	}
	installation, err := installationOf(ctx, db)
	return &Service{Flow: flow, db: db, writes: writes, onVoid: onVoid, installation: installation}, err
}

// Subject names an order's events, and its lock.
func Subject(id int64) string { return events.Subject("order", id) }

// Find returns an order, or a 404 if there is none that caller may know of.
func (s *Service) Find(ctx context.Context, caller *access.Caller, id int64) (*Order, error) {
	o, err := store.Fetch[Order](s.db.Read(ctx), "order", Select+` WHERE id = ?`, id)
	if err != nil {
		return nil, err
	}
	return o, s.admit(caller, o)
}

// admit finishes reading an order for a caller. To a customer, another's order does not exist.
func (s *Service) admit(caller *access.Caller, o *Order) error {
	if !caller.Sees(o.CustomerID) {
		return problem.Missing("order", o.ID)
	}
	o.Derive(s.Flow)
	return nil
}

// Derive works out the fields that are not stored.
func (o *Order) Derive(flow *workflow.Workflow) {
	// An order owes its total again in a status in which it is still to be paid. That holds for stored orders too:
	// a new workflow may let a cancelled order be paid, and that must not be free.
	if o.Settlement != "" && (flow.Editable(o.Status) || flow.Leaves(o.Status, workflow.Settle)) {
		o.Settlement = ""
	}
	o.deriveLines()
	o.deriveAmounts()
}

// CheckStatuses fails if stored orders have a status that the workflow lacks. It hops along the index, one look-up a status.
func CheckStatuses(ctx context.Context, db *store.DB, flow *workflow.Workflow) error {
	var statuses []string
	if err := db.Read(ctx).Select(&statuses, `
		WITH RECURSIVE seen (status) AS (
			SELECT min(status) FROM orders
			UNION ALL
			SELECT (SELECT min(status) FROM orders WHERE status > seen.status) FROM seen WHERE seen.status IS NOT NULL
		) SELECT status FROM seen WHERE status IS NOT NULL`); err != nil {
		return err
	}
	return flow.Covers(statuses)
}
