// Package payments records the money that arrives for orders and goes back, each time in the commit of the order that it changes.
//
// Requests record payments, pending payments and refunds, and correct them by reversals. Stripe's events go another way:
// each is merged into a Statement of all that Stripe has said about one payment, and the records are made to follow that.
package payments

import (
	"sync/atomic"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/orders/api"
)

// Service serves payments and refunds.
type Service struct {
	db     *store.DB
	orders *orders.Service
	writes *commit.Service
	// stripeReports says that Stripe's refunds arrive by webhook, and so may not be entered by hand.
	stripeReports bool
	// seenLive spares each event a query, once the database is known to have had a live one.
	seenLive atomic.Bool
}

// New returns the service.
func New(db *store.DB, shop *orders.Service, writes *commit.Service) *Service {
	return &Service{db: db, orders: shop, writes: writes}
}

// LeaveRefundsToStripe refuses by hand what Stripe reports itself, as it would count twice. Call it before serving.
func (s *Service) LeaveRefundsToStripe() { s.stripeReports = true }

// Routes returns the routes of payments, refunds and flags.
func (s *Service) Routes() []httpapi.Route {
	const staff = access.Backend | access.Support
	return []httpapi.Route{
		{Method: "POST", Path: "/orders/{id}/payments", Roles: api.Payers, Handle: s.pay},
		{Method: "GET", Path: "/payments", Roles: access.Readers, Handle: s.payments},
		{Method: "GET", Path: "/payments/{id}", Roles: access.Readers, Handle: httpapi.Show[Payment](s.db, "payment", selectPayment)},
		{Method: "POST", Path: "/payments/{id}/reversal", Roles: staff, Handle: s.reversePayment},

		{Method: "POST", Path: "/payments/{id}/refunds", Roles: staff, Handle: s.refund},
		{Method: "GET", Path: "/refunds", Roles: access.Readers, Handle: s.allRefunds},
		{Method: "GET", Path: "/payments/{id}/refunds", Roles: access.Readers, Handle: s.refunds},
		{Method: "GET", Path: "/payments/{id}/refunds/{refund}", Roles: access.Readers, Handle: s.getRefund},
		{Method: "POST", Path: "/payments/{id}/refunds/{refund}/reversal", Roles: staff, Handle: s.reverseRefund},

		{Method: "POST", Path: "/orders/{id}/pending-payments", Roles: access.Backend, Handle: s.notePending},
		{Method: "GET", Path: "/orders/{id}/pending-payments", Roles: access.Readers, Handle: s.pendingPayments},
		{Method: "GET", Path: "/orders/{id}/pending-payments/{pending}", Roles: access.Readers, Handle: s.getPending},
		{Method: "DELETE", Path: "/orders/{id}/pending-payments/{pending}", Roles: access.Backend, Handle: s.removePending},

		{Method: "POST", Path: "/orders/{id}/dismissals", Roles: staff, Handle: s.dismiss},
	}
}
