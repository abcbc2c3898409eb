// Package problem is the one form that orderd's errors take over HTTP: RFC 9457 problem details.
//
// Code anywhere may return a *Problem as an error. Any other error reaches the client as a bare 500.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Problem is one occurrence of a Kind.
type Problem struct { //nolint:errname // RFC 9457's own word
	Kind    *Kind
	Detail  string
	Members map[string]any
	// RetryAfter is sent in whole seconds, rounded up.
	RetryAfter time.Duration
	// Cause is for the log, and is never sent.
	Cause error
}

// Fault names one thing that is wrong with a request. Pointer is a JSON Pointer into the body;
// it is empty for the body as a whole, a header or a query parameter.
type Fault struct {
	Pointer string `json:"pointer"`
	Detail  string `json:"detail"`
}

// New returns a problem of this kind.
func (k *Kind) New(format string, args ...any) *Problem {
	return &Problem{Kind: k, Detail: fmt.Sprintf(format, args...), RetryAfter: k.retryAfter}
}

// Matches reports whether err is a problem of this kind.
func (k *Kind) Matches(err error) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Kind == k
}

// Invalid returns an invalid-request problem with one fault.
func Invalid(pointer, format string, args ...any) *Problem {
	return InvalidAll([]Fault{{Pointer: pointer, Detail: fmt.Sprintf(format, args...)}})
}

// InvalidAll returns an invalid-request problem whose detail is the first of faults.
func InvalidAll(faults []Fault) *Problem {
	detail := faults[0].Detail
	if pointer := faults[0].Pointer; pointer != "" {
		detail = pointer[1:] + " " + detail
	}
	return InvalidRequest.New("%s", detail).With("errors", faults)
}

// From returns the problem in err, or an internal one that hides err from the client.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	return Internal.New("The request failed. The server's log has the cause under this request id.").Because(err)
}

// With adds a member to the problem's body.
func (p *Problem) With(name string, value any) *Problem {
	if p.Members == nil {
		p.Members = map[string]any{}
	}
	p.Members[name] = value
	return p
}

// After sets how long the client should wait before it tries again.
func (p *Problem) After(wait time.Duration) *Problem {
	p.RetryAfter = max(wait, time.Second)
	return p
}

// Because records the error behind the problem.
func (p *Problem) Because(cause error) *Problem {
	p.Cause = cause
	return p
}

func (p *Problem) Error() string {
	if p.Cause != nil {
		return p.Detail + " (" + p.Cause.Error() + ")"
	}
	return p.Detail
}

func (p *Problem) Unwrap() error { return p.Cause }

// Write sends the problem as the answer to a request.
func (p *Problem) Write(w http.ResponseWriter, requestID string) {
	w.Header().Set("Content-Type", "application/problem+json")
	if p.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int((p.RetryAfter+time.Second-1)/time.Second)))
	}
	w.WriteHeader(p.Kind.Status)
	// A detail may quote a path or a header, which need not be UTF-8. A failed write means that the client has left.
	_ = json.MarshalWrite(w, struct {
		Type      string         `json:"type"`
		Title     string         `json:"title"`
		Status    int            `json:"status"`
		Detail    string         `json:"detail"`
		RequestID string         `json:"request_id"`
		Members   map[string]any `json:",embed"`
	}{"/problems/" + p.Kind.Code, p.Kind.Title, p.Kind.Status, p.Detail, requestID, p.Members},
		json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	_, _ = w.Write([]byte{'\n'})
}

// Missing says that there is no thing with this id.
func Missing(what string, id int64) error { return NotFound.New("There is no %s %d.", what, id) }
