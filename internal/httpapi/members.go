package httpapi

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errNull = errors.New("null")

// Opt is a member of a body that may be absent but not null. Where null just means absent, use a pointer.
type Opt[T any] struct {
	Value T
	Set   bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Opt[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		if _, err := dec.ReadToken(); err != nil {
			return err
		}
		return errNull
	}
	o.Set = true
	return json.UnmarshalDecode(dec, &o.Value)
}

// Ptr returns the value, or nil if it is absent.
func (o *Opt[T]) Ptr() *T {
	if !o.Set {
		return nil
	}
	return &o.Value
}

// Nullable is a member of a PATCH, where absent leaves a value alone and null clears it.
type Nullable[T any] struct {
	Value *T
	Set   bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *Nullable[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	n.Set = true
	return json.UnmarshalDecode(dec, &n.Value)
}
