// Package fulfillment records what becomes of an order's units: shipments, cancellations and returns.
//
// The three are one kind of row with different rules, which kinds.go lists. Each is a write to its order, through orders.Update,
// that changes the counts on the order's lines. Update then ships or voids the order if no unit is left, and moves the stock.
// worth.go says what a unit is worth. No record moves money: it only changes what the order costs.
package fulfillment

import (
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/orders/api"
)

// Service serves the routes.
type Service struct {
	db     *store.DB
	orders *orders.Service
}

// New returns the service.
func New(db *store.DB, shop *orders.Service) *Service { return &Service{db, shop} }

// handlers serves one kind of record.
type handlers struct {
	*Service
	*kind

	newInput func() input
}

// Routes returns the routes of shipments, cancellations and returns.
func (s *Service) Routes() (routes []httpapi.Route) {
	for _, h := range []handlers{
		{s, shipments, func() input { return new(shipmentInput) }},
		{s, cancellations, func() input { return new(cancellationInput) }},
		{s, returns, func() input { return new(returnInput) }},
	} {
		all := "/" + h.name + "s"
		one := "/orders/{id}" + all + "/{" + h.name + "}"
		routes = append(routes,
			httpapi.Route{Method: "POST", Path: "/orders/{id}" + all, Roles: h.roles, Handle: h.create},
			httpapi.Route{Method: "GET", Path: "/orders/{id}" + all, Roles: api.Viewers, Handle: h.listOfOrder},
			httpapi.Route{Method: "GET", Path: all, Roles: api.Viewers, Handle: h.listAll},
			httpapi.Route{Method: "GET", Path: one, Roles: api.Viewers, Handle: h.get},
		)
		if h.reversible() {
			routes = append(routes, httpapi.Route{Method: "POST", Path: one + "/reversal", Roles: h.roles, Handle: h.createReversal})
		}
		if h.kind == shipments {
			routes = append(routes, httpapi.Route{Method: "PATCH", Path: one, Roles: h.roles, Handle: h.patch})
		}
	}
	return routes
}
