package idempotency

import (
	"crypto/sha256"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/problem"
)

// Key is an Idempotency-Key, bound to its actor and its request. The zero Key is a request without one.
type Key struct {
	actor, name string
	fingerprint [sha256.Size]byte
}

// KeyOf returns the request's key. Call it once the body has been decoded.
func KeyOf(r *httpapi.Request) (Key, error) {
	values := r.Header["Idempotency-Key"]
	if values == nil {
		return Key{}, nil
	}
	name, ok := parseName(values[0])
	if !ok || len(values) > 1 {
		return Key{}, problem.Invalid("", "The header Idempotency-Key must be given once, as 1 to %d characters of text, bare or quoted.",
			httpapi.MaxName)
	}
	// Metadata is kept as raw JSON, whose member order and number spelling mean nothing. Large integers must not be rounded.
	meaning, err := json.Marshal(r.Meaning(), jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true))
	return Key{actor: r.Caller.Actor, name: name, fingerprint: sha256.Sum256(meaning)}, err
}

// Given reports whether the request has a key.
func (k Key) Given() bool { return k.name != "" }

// Require refuses a request that could move money twice: one with neither a key nor an external id.
func (k Key) Require(externalID *string) error {
	if k.Given() || externalID != nil {
		return nil
	}
	return problem.Invalid("", "Send an Idempotency-Key header or an external_id, so that a repeat cannot move money twice.")
}

// lockName is one that no lease can have, as those hold no line break.
func (k Key) lockName() string { return "key\n" + k.name + "\n" + k.actor }

var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// parseName takes a key bare, as most clients send it, or as the quoted string of the IETF's draft.
func parseName(header string) (string, bool) {
	if len(header) >= 2 && header[0] == '"' && header[len(header)-1] == '"' {
		header = unescape.Replace(header[1 : len(header)-1])
	}
	return header, header != "" && utf8.ValidString(header) &&
		utf8.RuneCountInString(header) <= httpapi.MaxName && !strings.ContainsFunc(header, unicode.IsControl)
}
