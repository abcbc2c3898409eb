// Package reports adds up the books.
package reports

import (
	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// Service serves the routes.
type Service struct{}

// New returns the service.
func New(db *store.DB) *Service { return &Service{} }

// Routes returns the routes.
func (s *Service) Routes() []httpapi.Route { return nil }
