package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	maxRequestID  = 128
	maxLoggedPath = 300
)

var (
	requests = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_http_requests_total", Help: "Requests answered.",
	}, []string{"method", "route", "status"})
	latency = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "orderd_http_request_duration_seconds", Help: "Time from a request's headers to its answer.",
		Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10},
	}, []string{"method", "route"})
	conflicts = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_conflicts_total", Help: "Requests refused with 409 or 412.",
	}, []string{"code"})

	// unmatched stands for all unknown paths and methods, which keeps the labels bounded.
	unmatched = newEndpoint(Route{Method: "other", Path: "unmatched"})
)

// endpoint is a route with its metrics, which appear when it is first called.
type endpoint struct {
	Route

	latency func() prometheus.Observer
	ok      func() prometheus.Counter // the count of 200s, which are most answers
}

func newEndpoint(route Route) *endpoint {
	return &endpoint{
		Route:   route,
		latency: sync.OnceValue(func() prometheus.Observer { return latency.WithLabelValues(route.Method, route.Path) }),
		ok:      sync.OnceValue(func() prometheus.Counter { return requests.WithLabelValues(route.Method, route.Path, "200") }),
	}
}

func (e *endpoint) answers(status int) prometheus.Counter {
	if status == http.StatusOK {
		return e.ok()
	}
	return requests.WithLabelValues(e.Method, e.Path, strconv.Itoa(status))
}

// observe counts a request and writes its log line. Queries and headers stay out of the log, as they may hold secrets.
func (s *Server) observe(r *Request, at *endpoint, status int, err error, started time.Time) {
	status = cmp.Or(status, http.StatusOK)
	now := time.Now()
	took := now.Sub(started)
	at.answers(status).Inc()
	at.latency().Observe(took.Seconds())

	cause := err
	p, refused := errors.AsType[*problem.Problem](err)
	if refused {
		cause = p.Cause
	}
	if refused && (status == http.StatusConflict || status == http.StatusPreconditionFailed) {
		conflicts.WithLabelValues(p.Kind.Code).Inc()
	}
	level := "INFO"
	if status >= http.StatusInternalServerError {
		level = "ERROR"
	}

	line := logLine{
		Time: store.TimeOf(now), Level: level, Message: "request", RequestID: r.ID, Method: r.Method,
		Path: r.URL.Path[:min(len(r.URL.Path), maxLoggedPath)], Status: status, Duration: took.Microseconds(),
	}
	if r.Caller != nil {
		line.Actor = r.Caller.Actor
	}
	if refused {
		line.Problem = p.Kind.Code
	}
	if cause != nil {
		line.Error = cause.Error()
	}
	buffer := borrowBuffer()
	defer buffers.Put(buffer)
	_ = json.MarshalWrite(buffer, &line, anyText) // it cannot fail on these types
	buffer.WriteByte('\n')
	_, _ = buffer.WriteTo(s.Log) // there is nowhere to report a log that fails
}

// logLine has the form of slog's lines.
type logLine struct {
	Time      store.Time `json:"time"`
	Level     string     `json:"level"`
	Message   string     `json:"msg"`
	RequestID string     `json:"request_id"`
	Method    string     `json:"method"`
	Path      string     `json:"path"`
	Status    int        `json:"status"`
	Duration  int64      `json:"duration_us"`
	Actor     string     `json:"actor,omitzero"`
	Problem   string     `json:"problem,omitzero"`
	Error     string     `json:"error,omitzero"`
}

// anyText is for a path, which need not be UTF-8.
var anyText = jsontext.AllowInvalidUTF8(true)

// requestID returns the client's id if it is safe to repeat in a log and a header, or else a new one.
func requestID(r *http.Request) string {
	unsafe := func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune("-_.:/+=", c)
	}
	if ids := r.Header["X-Request-Id"]; len(ids) > 0 && ids[0] != "" && len(ids[0]) <= maxRequestID && !strings.ContainsFunc(ids[0], unsafe) {
		return ids[0]
	}
	return events.NewRequestID()
}
