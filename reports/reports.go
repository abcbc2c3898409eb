// Package reports adds up the books.
package reports

import (
	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// Service serves the routes.
type Service struct{ db *store.DB }

// New returns the service.
func New(db *store.DB) *Service { return &Service{db} }

// Routes returns the routes.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{{Method: "GET", Path: "/reports/daily", Roles: access.Readers, Handle: s.daily}}
}
