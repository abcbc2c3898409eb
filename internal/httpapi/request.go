package httpapi

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/problem"
)

// Request is a request that has been matched to a route.
type Request struct {
	*http.Request

	// ID is the request's X-Request-Id.
	ID    string
	Route *Route
	// PathID is the {id} of the route's path, if it has one.
	PathID int64
	// Caller is nil on a Public route.
	Caller *access.Caller
	// Reply holds the headers of the answer, whether that is a success or a problem.
	Reply http.Header
	// Unproven is set when the sender failed to prove who it is: by a 401, or by a handler that found a bad signature.
	Unproven bool

	server   *Server
	conn     *http.ResponseController
	ctx      context.Context //nolint:containedctx // it is the request's own, with the caller added
	vars     map[string]string
	body     []byte         // the JSON object that was decoded
	version  events.Version // the version that a write named
	reserved int64          // the bytes that it holds of its caller's share
}

// Param returns a variable of the route's path.
func (r *Request) Param(name string) string { return r.vars[name] }

// ParamID returns a variable of the path that is an id. Only one spelling names a thing: 007 and +7 are 404.
func (r *Request) ParamID(name string) (int64, error) {
	text := r.vars[name]
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || text[0] < '1' {
		return 0, problem.NotFound.New("%.40q is not an id.", text)
	}
	return id, nil
}

// Query returns the query's parameters. One that is not among known, is repeated, or is not text, is refused.
func (r *Request) Query(known ...string) (map[string]string, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, problem.Invalid("", "The query is malformed: %v.", err)
	}
	params := make(map[string]string, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name][0]; {
		case !slices.Contains(known, name):
			return nil, problem.Invalid("", "The query parameter %.40q is unknown. This route takes: %s.", name, strings.Join(known, ", "))
		case len(values[name]) > 1:
			return nil, problem.Invalid("", "The query parameter %s is given more than once.", name)
		case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
			return nil, problem.Invalid("", "The query parameter %s must be UTF-8 text without NUL.", name)
		default:
			params[name] = value
		}
	}
	return params, nil
}

// Authenticate checks the request's credential. A stream calls it again from time to time, to end when that has died.
func (r *Request) Authenticate() (*access.Caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, problem.Unauthorized.New("Send a key or a token in the header Authorization: Bearer.")
	}
	return r.server.Authenticate(r.Context(), strings.TrimSpace(secret))
}

// UntilShutdown returns the request's context, made to end also when the server starts to stop.
// It is for streams and long waits; other requests are left to finish.
func (r *Request) UntilShutdown() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(r.Context())
	stop := context.AfterFunc(r.server.Lifetime, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
