package api

import (
	"bytes"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
)

const maxMetadata = 16 << 10

// CheckMetadata checks metadata that may be absent. It first drops white space and needless escapes,
// so that the limit does not depend on how the client encodes. Numbers stay exactly as they were written.
func CheckMetadata(f *httpapi.Faults, metadata *jsontext.Value) {
	switch {
	case metadata == nil:
	case metadata.Kind() != '{' || metadata.Format() != nil:
		f.Add("/metadata", "must be an object")
	case len(*metadata) > maxMetadata:
		f.Add("/metadata", "must be at most %d bytes as compact JSON", maxMetadata)
	case overflows(*metadata):
		f.Add("/metadata", "must not hold a number too large for a 64-bit float")
	}
}

// overflows finds a number like 1e999, which neither a guard nor a JavaScript client could read.
func overflows(value jsontext.Value) bool {
	for dec := jsontext.NewDecoder(bytes.NewBuffer(value)); ; {
		token, err := dec.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '0' {
			if number, err := token.Float(); err != nil || math.IsInf(number, 0) {
				return true
			}
		}
	}
}

// mergePatch applies patch to target as RFC 7396 says. It works on raw values, so that no number is rounded.
func mergePatch(target, patch jsontext.Value) (jsontext.Value, error) {
	if patch.Kind() != '{' {
		return patch, nil
	}
	var changes map[string]jsontext.Value
	if err := json.Unmarshal(patch, &changes); err != nil {
		return nil, err
	}
	members := map[string]jsontext.Value{}
	if target.Kind() == '{' {
		if err := json.Unmarshal(target, &members); err != nil {
			return nil, err
		}
	}
	for name, change := range changes {
		merged, err := mergePatch(members[name], change)
		if err != nil {
			return nil, err
		}
		if members[name] = merged; merged.Kind() == 'n' {
			delete(members, name)
		}
	}
	return json.Marshal(members, json.Deterministic(true))
}
