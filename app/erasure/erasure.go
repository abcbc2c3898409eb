// Package erasure removes a person and keeps the books.
package erasure

import (
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
)

// Service serves the routes.
type Service struct{}

// New returns the service.
func New(db *store.DB, shop *orders.Service, writes *commit.Service) *Service { return &Service{} }

// Routes returns the routes.
func (s *Service) Routes() []httpapi.Route { return nil }
