// Package limits applies named rate limits to orderd's own requests, and offers them to a shop's code under /limits.
package limits

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/yamlfile"
	"orderd/kv"
	"orderd/problem"
)

// These keep the three kinds of key apart, so that no key sent to /limits can spend or reset a caller's own count.
const (
	byActor   = "a:"
	byAddress = "i:"
	byKey     = "k:"
)

type route struct{ method, path string }

// Service holds the limits.
type Service struct {
	config Config
	named  map[string]*limit
	routes map[route]*limit

	proxyWarning sync.Once
}

// New makes the built-in limits and those of config, all counted in store.
func New(store kv.Store, config Config) (*Service, error) {
	definitions, err := config.definitions()
	if err != nil {
		return nil, err
	}
	s := &Service{config: config, named: map[string]*limit{}, routes: map[route]*limit{}}
	for name, d := range definitions {
		if s.named[name], err = newLimit(store, name, d); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Names lists the limits in alphabetical order.
func (s *Service) Names() []string { return slices.Sorted(maps.Keys(s.named)) }

// Bind attaches the config's route limits to the server's routes. Call it once, before the first request.
func (s *Service) Bind(routes []httpapi.Route) error {
	file := &yamlfile.Reader{File: s.config.File}
	for _, e := range file.Entries(s.config.RouteLimits, "route_limits") {
		method, path, _ := strings.Cut(e.Key.Value, " ")
		if !slices.ContainsFunc(routes, func(r httpapi.Route) bool { return r.Method == method && r.Path == path }) {
			file.Failf(e.Key.Line, "there is no route %q; write it as /docs does, like POST /orders/{id}/apply/{transition}", e.Key.Value)
		} else if e.Value == nil {
			file.Failf(e.Key.Line, "%s needs the name of a limit", e.Key.Value)
		}
		s.routes[route{method, path}] = s.named[file.Choice(e.Value, "limit", s.Names())]
	}
	return file.Err()
}

// Admit counts a request against its route's limit and its caller's, if it has them.
func (s *Service) Admit(r *httpapi.Request) error {
	s.noticeProxy(r.Request)
	own, err := s.tier(r.Caller)
	if err != nil {
		return err
	}
	// The route's comes first: it is usually the tighter, and a refusal by the first limit writes nothing.
	limits := slices.DeleteFunc([]*limit{s.routes[route{r.Route.Method, r.Route.Path}], own}, func(l *limit) bool { return l == nil })
	switch {
	case len(limits) == 0:
		return nil
	case r.Caller == nil:
		return charge(r.Context(), r.Reply, s.address(r), limits...)
	default:
		return charge(r.Context(), r.Reply, byActor+r.Caller.Actor, slices.Compact(limits)...)
	}
}

// Unproven counts a request that has already failed to prove its sender, so it can never stop a valid one.
func (s *Service) Unproven(r *httpapi.Request) error {
	s.noticeProxy(r.Request)
	return charge(r.Context(), r.Reply, s.address(r), s.named["anonymous"])
}

func (s *Service) address(r *httpapi.Request) string {
	return byAddress + clientAddress(r.Request, s.config.TrustedProxies)
}

// tier returns the limit on all of a caller's requests, or nil.
func (s *Service) tier(caller *access.Caller) (l *limit, err error) {
	switch {
	case caller == nil:
	case caller.Role == access.Customer:
		l = s.named["customer"]
	case caller.Limit != "":
		// A limit that was dropped from the config must not turn into no limit.
		if l = s.named[caller.Limit]; l == nil {
			err = problem.Forbidden.New("This key was made with the limit %q, which the server's config does not define.", caller.Limit)
		}
	}
	return l, err
}

// charge takes a token from every limit, or from none.
func charge(ctx context.Context, reply http.Header, key string, limits ...*limit) (err error) {
	var verdicts []verdict
	refused := false
	for _, l := range limits {
		var v verdict
		if refused {
			// Retry-After has to cover this limit too.
			v, err = l.look(ctx, key)
		} else {
			v, err = l.consume(ctx, key, 1)
		}
		if err != nil {
			break
		}
		verdicts, refused = append(verdicts, v), refused || !v.Allowed
	}
	if refused || err != nil {
		for i := range verdicts {
			verdicts[i].refund(ctx, key)
		}
	}
	if err != nil {
		return err
	}
	return announce(reply, verdicts...)
}
