package httpapi

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orderd/problem"
)

const (
	maxNesting = 32
	// MaxItems bounds a list that is a member of a body, such as an order's lines.
	MaxItems = 1000
	// maxTokens is above what 1,000 lines, as they are read, and 16 KiB of metadata can hold together.
	// Decoding a name costs many times its bytes.
	maxTokens = 1 << 16
)

// Input is a pointer to the struct that a body decodes into.
// Its members are Opt, Nullable or pointers, as plain ones would take null for a zero.
type Input interface {
	// Check reports what is wrong with the values, and puts them in their normal form.
	Check(f *Faults)
}

// Decode reads the body into in and checks it. An unknown member is refused.
func (r *Request) Decode(in Input) error { return r.decode(in, nil) }

// DecodeIgnoringUnknown is Decode for clients that send back a whole thing they have read.
// It still refuses one of the known names in another letter case, which was surely not meant to be ignored.
func (r *Request) DecodeIgnoringUnknown(in Input, known ...string) error { return r.decode(in, known) }

var rejectUnknown = json.RejectUnknownMembers(true)

func (r *Request) decode(in Input, known []string) error {
	// Ignoring ?version=3 or ?wallet_id=1 would drop a guard or a payment without a word.
	if r.URL.RawQuery != "" {
		return problem.Invalid("", "This route takes no query parameters. Send its members in the JSON body.")
	}
	body, err := r.ReadBody()
	if err != nil {
		return err
	}
	// Most transitions have nothing to say.
	if len(body) > 0 && string(body) != "{}" {
		if r.body, err = asObject(body); err != nil {
			return err
		}
		if err := unmarshal(r.body, in, known); err != nil {
			return err
		}
	}
	var faults Faults
	in.Check(&faults)
	return faults.Err()
}

func unmarshal(body []byte, in Input, known []string) error {
	err := json.Unmarshal(body, in, rejectUnknown)
	if known != nil && errors.Is(err, json.ErrUnknownName) {
		if err := refuseMiscased(body, known); err != nil {
			return err
		}
		err = json.Unmarshal(body, in)
	}
	if err != nil {
		return explainJSON(err)
	}
	return nil
}

func asObject(body []byte) ([]byte, error) {
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil {
		return nil, problem.Invalid("", "The body is not text: %v.", err)
	}
	switch body = bytes.Trim(body, " \t\r\n"); {
	case len(body) == 0:
		return []byte("{}"), nil
	case body[0] != '{':
		return nil, problem.Invalid("", "The body must be a JSON object.")
	case bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) > maxNesting,
		bytes.Count(body, []byte(",")) >= MaxItems, bytes.Contains(body, []byte(`\u0000`)):
		return body, checkShape(body)
	}
	return body, nil
}

// checkShape refuses deep nesting, long lists and NUL before any memory is spent on decoding them.
func checkShape(body []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(body))
	for tokens := 0; ; tokens++ {
		token, err := dec.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return explainJSON(err)
		case tokens > maxTokens:
			member, _, _ := strings.Cut(strings.TrimPrefix(string(dec.StackPointer()), "/"), "/")
			return problem.Invalid("/"+member, "makes the body hold too many names and values")
		case dec.StackDepth() > maxNesting:
			return problem.Invalid(string(dec.StackPointer()), "is nested more than %d deep", maxNesting)
		case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
			return problem.Invalid(string(dec.StackPointer()), "must not contain the NUL character")
		case dec.StackDepth() == 2:
			if kind, items := dec.StackIndex(2); kind == '[' && items > MaxItems {
				return problem.Invalid(string(dec.StackPointer().Parent()), "must have at most %d items", MaxItems)
			}
		}
	}
}

func refuseMiscased(body []byte, known []string) error {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(body, &members); err != nil {
		return explainJSON(err)
	}
	for name := range members {
		if i := slices.IndexFunc(known, func(k string) bool { return k != name && strings.EqualFold(k, name) }); i >= 0 {
			return problem.Invalid("/"+name, "must be spelled %s", known[i])
		}
	}
	return nil
}

func explainJSON(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return problem.Invalid(string(syntax.JSONPointer), "is given more than once")
		}
		return problem.Invalid("", "The body is not valid JSON at byte %d: %v.", syntax.ByteOffset, syntax.Err)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return problem.Invalid("", "The body is not valid JSON.")
	}
	pointer := string(semantic.JSONPointer)
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return problem.Invalid(pointer, "is not a member that this request may set")
	case errors.Is(err, errNull):
		return problem.Invalid(pointer, "must not be null")
	default:
		return problem.Invalid(pointer, "must be %s", describe(semantic.GoType))
	}
}

func describe(t reflect.Type) string {
	switch t.Kind() { //nolint:exhaustive // the rest are objects
	case reflect.Int, reflect.Int64:
		return "an integer that fits 64 bits, without quotes, fraction or exponent"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}
