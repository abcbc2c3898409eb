package harness

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// More than the most requests that a test has in flight, so that a load loop reuses its connections.
const idleConnections = 256

// M is a JSON object.
type M = map[string]any

// Client sends requests as one caller. It is safe for concurrent use; its modifiers return a copy.
//
// A body is nil, a string that is sent as it is, or a value that is sent as JSON.
type Client struct {
	Token string // the key or token, if any
	Actor string // the name that events give this caller

	c         *Cluster
	node      *Node
	header    http.Header
	unchecked bool
	mayFail   bool
}

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: idleConnections, DisableCompression: true, ExpectContinueTimeout: Patience},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// With sets a header.
func (cl Client) With(name, value string) Client {
	cl.header = cl.header.Clone()
	cl.header.Set(name, value)
	return cl
}

// Keyed sets Idempotency-Key to a new value, which every request of the copy then carries.
func (cl Client) Keyed() Client { return cl.With("Idempotency-Key", Unique("key")) }

// On sends every request to one node.
func (cl Client) On(node *Node) Client {
	cl.node = node
	return cl
}

// Unchecked leaves out the check against the OpenAPI file, for loops that make load.
func (cl Client) Unchecked() Client {
	cl.unchecked = true
	return cl
}

// MayFail turns a request that gets no answer into a Response with Status 0 and Err, instead of a failed test.
func (cl Client) MayFail() Client {
	cl.mayFail = true
	return cl
}

// For reports to a subtest.
func (cl Client) For(tb testing.TB) Client {
	tb.Helper()
	cl.c = cl.c.For(tb)
	return cl
}

// Get sends a GET.
func (cl Client) Get(path string) *Response {
	cl.c.tb.Helper()
	return cl.Do(http.MethodGet, path, nil)
}

// Post sends a POST.
func (cl Client) Post(path string, body any) *Response {
	cl.c.tb.Helper()
	return cl.Do(http.MethodPost, path, body)
}

// Patch sends a PATCH.
func (cl Client) Patch(path string, body any) *Response {
	cl.c.tb.Helper()
	return cl.Do(http.MethodPatch, path, body)
}

// Delete sends a DELETE.
func (cl Client) Delete(path string) *Response {
	cl.c.tb.Helper()
	return cl.Do(http.MethodDelete, path, nil)
}

// Do sends a request and reads the whole answer.
func (cl Client) Do(method, path string, body any) *Response {
	tb := cl.c.tb
	tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	r := &Response{tb: tb, request: method + " " + path}
	answer, err := cl.Send(ctx, method, path, body)
	var text []byte
	if err == nil {
		defer answer.Body.Close()
		text, err = io.ReadAll(answer.Body)
	}
	if err != nil {
		require.True(tb, cl.mayFail, "%s got no answer: %v", r.request, err)
		r.Err = err
		return r
	}
	r.Status, r.Header, r.Body = answer.StatusCode, answer.Header, string(text)
	if !cl.unchecked {
		if err := loadSpec(tb).check(method, path, r); err != nil {
			tb.Errorf("the answer departs from openapi.yaml: %v\n%s", err, r)
		}
	}
	return r
}

// Send returns as soon as the headers are in, and checks nothing. It is for streams, and for callers that hang up.
func (cl Client) Send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var reader io.Reader
	if text, raw := body.(string); raw {
		reader = strings.NewReader(text)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		reader = strings.NewReader(string(encoded))
	}
	node := cl.node
	if node == nil {
		node = cl.c.nextNode()
	}
	request, err := http.NewRequestWithContext(ctx, method, node.URL+path, reader)
	if err != nil {
		return nil, err
	}
	request.Header = cl.header.Clone()
	return node.http.Do(request)
}

// All follows a list's cursors and returns every row.
func (cl Client) All(path string) []*Response {
	cl.c.tb.Helper()
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	page := cl.Get(path).Want(http.StatusOK)
	rows := page.Items("data")
	for page.Value("next_cursor") != nil {
		page = cl.Get(path + separator + "cursor=" + page.Str("next_cursor")).Want(http.StatusOK)
		rows = append(rows, page.Items("data")...)
	}
	return rows
}
