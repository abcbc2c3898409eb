package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
)

// Response is an answer. Its assertions end the test when they fail, and return the Response, so they chain.
//
// A member is named by a path with dots, such as "lines.0.name"; "" is the whole body.
type Response struct {
	Status int
	Header http.Header
	Body   string
	Err    error // why there is no answer, under Client.MayFail

	tb      testing.TB
	request string
	decoded any
}

func (r *Response) String() string {
	if r.Err != nil {
		return fmt.Sprintf("%.200s -> %v", r.request, r.Err)
	}
	return fmt.Sprintf("%.200s -> %d %.2000s", r.request, r.Status, r.Body)
}

// Want asserts that the status is one of those given.
func (r *Response) Want(statuses ...int) *Response {
	r.tb.Helper()
	if !slices.Contains(statuses, r.Status) {
		r.tb.Fatalf("want status %v: %s", statuses, r)
	}
	return r
}

// Problem asserts that the answer is the problem of this status and code.
func (r *Response) Problem(status int, code string) *Response {
	r.tb.Helper()
	if r.Status != status || r.Code() != code {
		r.tb.Fatalf("want %d %s: %s", status, code, r)
	}
	return r.Has(M{"status": status})
}

// Invalid asserts that the answer is a 400 whose errors name this JSON Pointer.
func (r *Response) Invalid(pointer string) *Response {
	r.tb.Helper()
	r.Problem(http.StatusBadRequest, "invalid-request")
	require.Contains(r.tb, Strs(r.Items("errors"), "pointer"), pointer, r)
	return r
}

// Has asserts that the body holds the expected JSON, given as text or as a value.
// Objects may have further members; arrays must have the same length.
func (r *Response) Has(expected any) *Response {
	r.tb.Helper()
	text, raw := expected.(string)
	if !raw {
		text = r.encode(expected)
	}
	want, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(r.tb, err, text)
	require.Equal(r.tb, r.encode(want), r.encode(project(r.Value(""), want)), r)
	return r
}

// project cuts a value down to the members that a pattern has.
func project(value, pattern any) any {
	switch value := value.(type) {
	case M:
		members, ok := pattern.(M)
		if !ok {
			return value
		}
		cut := M{}
		for name, inner := range members {
			if member, present := value[name]; present {
				cut[name] = project(member, inner)
			}
		}
		return cut
	case []any:
		items, _ := pattern.([]any)
		cut := slices.Clone(value)
		for i := range min(len(items), len(cut)) {
			cut[i] = project(cut[i], items[i])
		}
		return cut
	}
	return value
}

// Code is the problem's code, or "" if the answer is not a problem.
func (r *Response) Code() string {
	r.tb.Helper()
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/problem+json") {
		return ""
	}
	return strings.TrimPrefix(r.Str("type"), "/problems/")
}

// Location is that header, which must be there.
func (r *Response) Location() string {
	r.tb.Helper()
	require.NotEmpty(r.tb, r.Header.Get("Location"), "no Location: %s", r)
	return r.Header.Get("Location")
}

// Value returns a member, which must be there. Numbers are [json.Number], so none is rounded.
func (r *Response) Value(path string) any {
	r.tb.Helper()
	value, err := r.decode()
	require.NoError(r.tb, err, r)
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		found := false
		switch parent := value.(type) {
		case M:
			value, found = parent[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent) {
				value, found = parent[i], true
			}
		}
		require.True(r.tb, found, "no member %q: %s", path, r)
	}
	return value
}

// Str returns a member that must be a string.
func (r *Response) Str(path string) string {
	r.tb.Helper()
	return member[string](r, path)
}

// Int returns a member that must be an integer.
func (r *Response) Int(path string) int {
	r.tb.Helper()
	n, err := strconv.Atoi(member[json.Number](r, path).String())
	require.NoError(r.tb, err, r)
	return n
}

// Items returns the items of an array, each as a Response that has only a body.
func (r *Response) Items(path string) []*Response {
	r.tb.Helper()
	values := member[[]any](r, path)
	items := make([]*Response, len(values))
	for i, value := range values {
		items[i] = &Response{Status: r.Status, Body: r.encode(value), tb: r.tb, request: r.request, decoded: value}
	}
	return items
}

// Decode reads the body into a value of the test's own type.
func (r *Response) Decode(into any) {
	r.tb.Helper()
	require.NoError(r.tb, json.Unmarshal([]byte(r.Body), into), r)
}

// Strs returns one string member of each row.
func Strs(rows []*Response, path string) []string { return column(rows, path, (*Response).Str) }

// Ints returns one integer member of each row.
func Ints(rows []*Response, path string) []int { return column(rows, path, (*Response).Int) }

func column[T any](rows []*Response, path string, read func(*Response, string) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = read(row, path)
	}
	return values
}

func member[T any](r *Response, path string) T {
	r.tb.Helper()
	value, ok := r.Value(path).(T)
	require.True(r.tb, ok, "member %q is not a %T: %s", path, value, r)
	return value
}

func (r *Response) decode() (_ any, err error) {
	if r.decoded == nil {
		r.decoded, err = jsonschema.UnmarshalJSON(strings.NewReader(r.Body))
	}
	return r.decoded, err
}

func (r *Response) encode(value any) string {
	r.tb.Helper()
	text, err := json.Marshal(value)
	require.NoError(r.tb, err)
	return string(text)
}
