// Package api serves orders over HTTP: it checks what is sent, hands the change to package orders, and shows the result.
package api

import (
	"io"
	"net/http"

	"orderd/internal/access"
	"orderd/internal/feed"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

const (
	// Viewers may read an order. A customer reads only its own.
	Viewers = access.Readers | access.Warehouse | access.Customer
	// Payers may spend from a wallet.
	Payers = access.Backend | access.Customer
)

// Service serves the routes.
type Service struct {
	db     *store.DB
	orders *orders.Service
	payDue func(e *orders.Edit, walletID int64) error
}

// New returns the service. payDue takes all that an order still owes from a wallet.
func New(db *store.DB, shop *orders.Service, payDue func(e *orders.Edit, walletID int64) error) *Service {
	return &Service{db, shop, payDue}
}

// Routes returns the routes of orders and the workflow.
func (s *Service) Routes() []httpapi.Route {
	return append([]httpapi.Route{
		// The workflow says who may apply what.
		{Method: "POST", Path: "/orders/{id}/apply/{transition}", Roles: access.Anyone, Handle: s.apply},
		{Method: "POST", Path: "/orders", Roles: access.Backend, Handle: s.create},
		{Method: "GET", Path: "/orders/{id}", Roles: Viewers, Handle: s.get},
		{Method: "PATCH", Path: "/orders/{id}", Roles: access.Backend | access.Support, Handle: s.patch},
		{Method: "GET", Path: "/orders/{id}/history", Roles: Viewers, Handle: s.history},
		{Method: "GET", Path: "/workflow", Roles: access.Anyone, Handle: s.workflow},
	}, s.supportRoutes()...)
}

func (s *Service) get(r *httpapi.Request) (httpapi.Answer, error) {
	o, err := s.orders.Find(r.Context(), r.Caller, r.PathID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(newView(o, s.orders.Flow, r.Caller)).WithVersion(o.Version), nil
}

func (s *Service) history(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := s.orders.Find(r.Context(), r.Caller, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return feed.History(r, s.db, orders.Subject(r.PathID))
}

func (s *Service) workflow(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("format")
	if err != nil {
		return httpapi.Answer{}, err
	}
	var diagram string
	switch params["format"] {
	case "", "json":
		return httpapi.OK(s.orders.Flow), nil
	case "mermaid":
		diagram = s.orders.Flow.Mermaid()
	case "dot":
		diagram = s.orders.Flow.Dot()
	default:
		return httpapi.Answer{}, problem.Invalid("", "The query parameter format must be json, mermaid or dot.")
	}
	return httpapi.Answer{Stream: func(w http.ResponseWriter) error {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, err := io.WriteString(w, diagram)
		return err
	}}, nil
}
