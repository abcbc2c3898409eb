package httpapi

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/store"
)

// AppendJSON encodes v. One that can append itself is trusted to write valid JSON, and is not read again.
func AppendJSON(b []byte, v any) ([]byte, error) {
	if self, ok := v.(interface {
		AppendJSON(b []byte) ([]byte, error)
	}); ok {
		return self.AppendJSON(b)
	}
	out := bytes.NewBuffer(b)
	err := json.MarshalWrite(out, v)
	return out.Bytes(), err
}

// EncodeJSON returns v as it is stored.
func EncodeJSON(v any) (store.JSON, error) {
	buffer := borrowBuffer()
	defer buffers.Put(buffer)
	encoded, err := AppendJSON(buffer.AvailableBuffer(), v)
	return store.JSON(encoded), err
}

// Object appends a JSON object member by member. Names must need no escapes.
type Object struct{ b []byte }

// NewObject opens an object at the end of b, as the next item if b ends in another.
func NewObject(b []byte) Object {
	if bytes.HasSuffix(b, []byte("}")) {
		b = append(b, ',')
	}
	return Object{append(b, '{')}
}

// Member writes a name, and returns the bytes to append its value to.
func (o *Object) Member(name string) []byte {
	if o.b[len(o.b)-1] != '{' {
		o.b = append(o.b, ',')
	}
	return append(append(append(o.b, '"'), name...), '"', ':')
}

// End closes the object.
func (o *Object) End() []byte { return append(o.b, '}') }

// Int writes a number.
func (o *Object) Int(name string, n int64) { o.b = strconv.AppendInt(o.Member(name), n, 10) }

// JSON writes a stored value as it is.
func (o *Object) JSON(name string, value store.JSON) {
	o.b = append(o.Member(name), cmp.Or(value, "null")...)
}

// Text writes a string, or null.
func (o *Object) Text(name string, text *string) {
	if text == nil {
		o.JSON(name, "null")
		return
	}
	o.b, _ = jsontext.AppendQuote(o.Member(name), *text) // it mends bad UTF-8, which is all that it could fail on
}

// Time writes a time, or null.
func (o *Object) Time(name string, at *store.Time) {
	if at == nil {
		o.JSON(name, "null")
		return
	}
	o.b, _ = at.AppendText(append(o.Member(name), '"')) // never fails
	o.b = append(o.b, '"')
}

// Words writes an array of identifiers.
func (o *Object) Words(name string, words store.Words) { o.b = words.Append(o.Member(name)) }
