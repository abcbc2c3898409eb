// Package fulfillment records what becomes of an order's units.
package fulfillment

import (
	"context"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/workflow"
)

// Service serves the routes.
type Service struct{}

// New returns the service.
func New(db *store.DB, shop *orders.Service) *Service { return &Service{} }

// Routes returns the routes.
func (s *Service) Routes() []httpapi.Route { return nil }

// Checks are the invariants.
var Checks []store.Check

// CatchUp marks the orders that passed a transition before it had the effect ship.
func CatchUp(ctx context.Context, db *store.DB, flow *workflow.Workflow) error { return nil }
