package orders

import (
	"io"
	"net/http"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/problem"
)

const (
	viewers = httpapi.Readers | httpapi.Warehouse | httpapi.Customer
	// payers may spend from a wallet.
	payers = httpapi.Backend | httpapi.Customer
)

// Routes returns the routes of orders, payments and the workflow.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		// The workflow says who may apply what.
		{Method: "POST", Path: "/orders/{id}/apply/{transition}", Roles: httpapi.Anyone, Handle: s.apply},
		{Method: "POST", Path: "/orders", Roles: httpapi.Backend, Handle: s.create},
		{Method: "GET", Path: "/orders", Roles: viewers, Handle: s.list},
		{Method: "GET", Path: "/orders/{id}", Roles: viewers, Handle: s.get},
		{Method: "PATCH", Path: "/orders/{id}", Roles: httpapi.Backend, Handle: s.patch},
		{Method: "GET", Path: "/orders/{id}/history", Roles: viewers, Handle: s.history},
		{Method: "POST", Path: "/orders/{id}/payments", Roles: payers, Handle: s.pay},
		{Method: "GET", Path: "/payments", Roles: httpapi.Readers, Handle: paymentList.Handler(s.db)},
		{Method: "GET", Path: "/payments/{id}", Roles: httpapi.Readers, Handle: httpapi.Show[Payment](s.db, "payment", selectPayment)},
		{Method: "POST", Path: "/payments/{id}/refunds", Roles: httpapi.Backend | httpapi.Support, Handle: s.refund},
		{Method: "GET", Path: "/payments/{id}/refunds", Roles: httpapi.Readers, Handle: s.refunds},
		{Method: "GET", Path: "/payments/{id}/refunds/{refund}", Roles: httpapi.Readers, Handle: s.getRefund},
		{Method: "GET", Path: "/workflow", Roles: httpapi.Anyone, Handle: s.workflow},
	}
}

func (s *Service) get(r *httpapi.Request) (httpapi.Answer, error) {
	o, err := s.find(r.Context(), r.Caller, r.PathID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(shown{o, s.flow, r.Caller.Role}).WithVersion(o.Version), nil
}

func (s *Service) history(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := s.find(r.Context(), r.Caller, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return events.History(r, s.db, subject(r.PathID))
}

func (s *Service) workflow(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("format")
	if err != nil {
		return httpapi.Answer{}, err
	}
	var diagram string
	switch params["format"] {
	case "", "json":
		return httpapi.OK(s.flow), nil
	case "mermaid":
		diagram = s.flow.Mermaid()
	case "dot":
		diagram = s.flow.Dot()
	default:
		return httpapi.Answer{}, problem.Invalid("", "The query parameter format must be json, mermaid or dot.")
	}
	return httpapi.Answer{Stream: func(w http.ResponseWriter) error {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, err := io.WriteString(w, diagram)
		return err
	}}, nil
}
