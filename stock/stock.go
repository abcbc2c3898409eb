// Package stock counts what is on hand and what orders have reserved.
package stock

import (
	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// Service serves the routes.
type Service struct{}

// New returns the service.
func New(db *store.DB, source Orders) *Service { return &Service{} }

// Routes returns the routes.
func (s *Service) Routes() []httpapi.Route { return nil }

// Orders is what stock needs to know of orders.
type Orders struct{}

// Checks are the invariants.
var Checks []store.Check
