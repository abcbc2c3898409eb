package httpapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/mux"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/store"
	"orderd/problem"
)

// Server takes each request through the same steps: route, credential, role, limit, handler, answer, log.
type Server struct {
	// Lifetime ends when the server starts to stop.
	Lifetime context.Context //nolint:containedctx // it bounds the server, not a call
	// DB and Writes are for Request.Write.
	DB     *store.DB
	Writes *commit.Service
	// Authenticate returns the caller that a key or token stands for, or an unauthorized problem.
	Authenticate func(ctx context.Context, secret string) (*access.Caller, error)
	// Admit, if set, may refuse a request before its handler runs.
	Admit func(*Request) error
	// Unproven, if set, is told of each failed request that is Unproven. An error from it replaces the request's own.
	Unproven func(*Request) error
	// Log takes a line of JSON for each request, from many goroutines at once.
	Log io.Writer

	// Handled counts the requests that have begun, and Terminated those that have ended.
	Handled, Terminated atomic.Int64

	router    *mux.Router
	anonymous uploads
}

// resource is the routes of one path. Matching paths alone gives 405 and Allow, and halves the patterns to try.
type resource map[string]*endpoint

// ServeHTTP lets mux carry a resource. Server takes it out of the match instead of calling it.
func (resource) ServeHTTP(http.ResponseWriter, *http.Request) {}

// Mount sets the server's routes. Paths are tried in the order given, so the busiest should come first.
func (s *Server) Mount(routes []Route) {
	s.router = mux.NewRouter()
	resources := map[string]resource{}
	for _, route := range routes {
		if resources[route.Path] == nil {
			resources[route.Path] = resource{}
			s.router.Handle(route.Path, resources[route.Path])
		}
		resources[route.Path][route.Method] = newEndpoint(route)
		if route.Method == http.MethodGet {
			resources[route.Path][http.MethodHead] = resources[route.Path][route.Method]
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, raw *http.Request) {
	started := time.Now()
	s.Handled.Add(1)
	r := &Request{Request: raw, ID: requestID(raw), Reply: w.Header(), server: s, conn: http.NewResponseController(w)}
	r.Reply["X-Request-Id"] = []string{r.ID}
	out := &recorder{ResponseWriter: w}

	at, err := s.match(r)
	if err == nil {
		err = s.handle(out, r)
	}
	begun := out.status != 0
	if err != nil && !begun {
		err = s.refuse(out, r, err)
	}
	largeBytes.Give(r.Context(), r.reserved)
	s.observe(r, at, out.status, err, started)
	s.Terminated.Add(1)
	if err != nil && begun {
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) match(r *Request) (*endpoint, error) {
	var match mux.RouteMatch
	if !s.router.Match(r.Request, &match) {
		return unmatched, problem.NotFound.New("There is no route %.200q. /docs lists them all.", r.URL.Path)
	}
	methods := match.Handler.(resource) //nolint:forcetypeassert // Mount adds nothing else
	at := methods[r.Method]
	if at == nil {
		allow := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
		r.Reply.Set("Allow", allow)
		return unmatched, problem.MethodNotAllowed.New("This path takes %s.", allow)
	}
	r.Route, r.vars = &at.Route, match.Vars
	return at, nil
}

func (s *Server) handle(w *recorder, r *Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if r.Route.Roles != access.Public {
		if r.Caller, err = r.Authenticate(); err != nil {
			return err
		}
		if !r.Caller.In(r.Route.Roles) {
			return problem.Forbidden.New("The role %s may not %s %s.", r.Caller.Role, r.Route.Method, r.Route.Path)
		}
	}
	r.joinShare()
	if s.Admit != nil {
		if err := s.Admit(r); err != nil {
			return err
		}
	}
	if r.Param("id") != "" {
		if r.PathID, err = r.ParamID("id"); err != nil {
			return err
		}
	}
	answer, err := r.Route.Handle(r)
	if err != nil {
		return err
	}
	return send(w, r, answer)
}

// refuse sends err as a problem, and returns that problem.
func (s *Server) refuse(w http.ResponseWriter, r *Request, err error) *problem.Problem {
	r.Unproven = r.Unproven || problem.Unauthorized.Matches(err)
	if r.Unproven && s.Unproven != nil {
		r.joinShare() // counting it may be a write
		if limited := s.Unproven(r); limited != nil {
			err = limited
		}
	}
	p := problem.From(err)
	switch {
	case p.Kind == problem.Unauthorized:
		r.Reply.Set("WWW-Authenticate", "Bearer")
	case p.Kind == problem.Internal && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)):
		p = problem.Unavailable.New("The request ended before it was done.")
	}
	compress(w, r, func(w http.ResponseWriter) { sendProblem(w, r, p) })
	return p
}
