// Package feed serves the record of events three ways: as one thing's history, as pages, and as a stream.
package feed

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// Service serves the feed, as pages and as a stream.
type Service struct {
	db  *store.DB
	hub *hub
}

// New returns the service. Streams get new events only while Run runs.
func New(db *store.DB, log *slog.Logger) *Service { return &Service{db, newHub(db, log)} }

// Routes returns the feed's routes.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		{Method: http.MethodGet, Path: "/events", Roles: access.Anyone, Handle: s.page},
		{Method: http.MethodGet, Path: "/events/stream", Roles: access.Anyone, Handle: s.stream},
	}
}

// Run feeds the streams until ctx ends.
func (s *Service) Run(ctx context.Context) { s.hub.run(ctx) }

func (s *Service) page(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("after", "limit", "type")
	if err != nil {
		return httpapi.Answer{}, err
	}
	limit, err := httpapi.Limit(params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	selected, err := newSelection(r.Caller, params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	text, given := params["after"]
	if !given {
		text = "0"
	}
	after, head, err := s.locate(r.Context(), "The query parameter after", text)
	if err != nil {
		return httpapi.Answer{}, err
	}
	entries, _, err := selected.read(s.db.List(r.Context()), after, head, limit, httpapi.PageBytes(r.Context()))
	body := []byte(`{"data":[`)
	for i, e := range entries {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, e.json...)
	}
	return httpapi.Answer{Status: http.StatusOK, Raw: append(body, "]}"...)}, err
}

// locate reads a position that a client sent, and returns it with the feed's last.
func (s *Service) locate(ctx context.Context, what, text string) (after, head int64, err error) {
	if after, err = strconv.ParseInt(text, 10, 64); err != nil || after < 0 {
		return 0, 0, problem.Invalid("", "%s must be an event's position, or 0 for the start.", what)
	}
	if head, err = events.Head(ctx, s.db); err == nil && after > head {
		// Waiting for the feed to get there would skip events without a word.
		err = problem.Invalid("", "%s is %d, but the feed ends at %d. Is it from another database, or from before a restore?", what, after, head)
	}
	return after, head, err
}
