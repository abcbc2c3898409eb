package httpapi

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

// Write runs write as the request's one commit, and answers with respond. Call it once the body has been decoded.
//
// Under an Idempotency-Key, respond runs inside the transaction and its answer is stored there. A repeat gets that answer.
func (r *Request) Write(write func(*commit.Call) error, respond func() Answer) (Answer, error) {
	key, err := r.idempotencyKey()
	if err != nil {
		return Answer{}, err
	}
	var stored commit.Response
	err = write(&commit.Call{
		Caller: r.Caller, RequestID: r.ID, LockToken: r.Header.Get("Lock-Token"), Key: key,
		Respond: func() (_ commit.Response, err error) {
			stored, err = respond().encode()
			stored.Subject = r.subject(stored.Body)
			return stored, err
		},
	})
	repeat, repeated := errors.AsType[*commit.RepeatError](err)
	switch {
	case repeated:
		stored = repeat.Response
	case err != nil:
		return Answer{}, events.ExplainStale(r.Context(), r.server.DB, err)
	case !key.Given():
		return respond(), nil
	}
	return Answer{Status: stored.Status, Version: stored.Version, Location: stored.Location, Raw: stored.Body, Replayed: repeated}, nil
}

// Commit is Write for a change that takes no lock. change follows the rules of store.DB.Write.
func (r *Request) Commit(change func(*store.Tx) (Answer, error)) (Answer, error) {
	var answer Answer
	return r.Write(func(call *commit.Call) error {
		return r.server.Writes.Run(r.Context(), call, commit.Write{Change: func(tx *store.Tx) (err error) {
			answer, err = change(tx)
			return err
		}})
	}, func() Answer { return answer })
}

// Source is what the request's events say of where they came from.
func (r *Request) Source() events.Source {
	return events.Source{Actor: r.Caller.Actor, RequestID: r.ID}
}

// RequireKeyOr refuses a request that a repeat could make happen twice: one with neither an idempotency key nor an external id.
func (r *Request) RequireKeyOr(externalID *string) error {
	if r.Header["Idempotency-Key"] != nil || externalID != nil {
		return nil
	}
	return problem.Invalid("", "Send an Idempotency-Key header or an external_id, so that a repeat cannot take effect twice.")
}

// subject names the thing that a write is about: the one in its path, or else the one that it answers with.
func (r *Request) subject(answer []byte) string {
	collection, _, _ := strings.Cut(strings.TrimPrefix(r.Route.Path, "/"), "/")
	return events.Subject(strings.TrimSuffix(collection, "s"), cmp.Or(r.PathID, commit.LeadingID(answer)))
}

func (a Answer) encode() (response commit.Response, err error) {
	response = commit.Response{Status: a.Status, Version: a.Version, Location: a.Location, Body: a.Raw}
	if a.Body != nil {
		response.Body, err = json.Marshal(a.Body)
	}
	return response, err
}

func (r *Request) idempotencyKey() (commit.Key, error) {
	values := r.Header["Idempotency-Key"]
	if values == nil {
		return commit.Key{}, nil
	}
	name, ok := parseKeyName(values[0])
	if !ok || len(values) > 1 {
		return commit.Key{}, problem.Invalid("",
			"The header Idempotency-Key must be given once, as 1 to %d characters of text, bare or quoted.", MaxName)
	}
	sent, err := r.canonical()
	return commit.NewKey(r.Caller.Actor, name, sent), err
}

// canonical is what was sent, without what two copies of one request may differ in: white space, escapes, the order of members,
// and where the version stands. Its hash is stored, so changing it would turn a retry across an upgrade into a 422.
func (r *Request) canonical() ([]byte, error) {
	members, query := map[string]jsontext.Value{}, r.URL.Query()
	if r.body != nil {
		if err := json.Unmarshal(r.body, &members); err != nil {
			return nil, err
		}
	}
	var version *int64
	if r.version.Given {
		version = &r.version.Number
		delete(members, "version")
		delete(query, "version")
	}
	// Integers stay as they were written, so that large ones are not rounded.
	return json.Marshal([]any{r.Method, r.URL.Path, query.Encode(), version, members},
		json.Deterministic(true), jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true))
}

var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// parseKeyName takes a key bare, as most clients send it, or as the quoted string of the IETF's draft.
func parseKeyName(header string) (string, bool) {
	if len(header) >= 2 && header[0] == '"' && header[len(header)-1] == '"' {
		header = unescape.Replace(header[1 : len(header)-1])
	}
	return header, header != "" && utf8.ValidString(header) &&
		utf8.RuneCountInString(header) <= MaxName && !strings.ContainsFunc(header, unicode.IsControl)
}
