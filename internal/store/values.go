package store

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Time is microseconds since 1970: an integer in SQL, RFC 3339 in JSON.
type Time int64 //nolint:recvcheck // Scan needs a pointer

// TimeOf converts t.
func TimeOf(t time.Time) Time { return Time(t.UnixMicro()) }

// Time converts t.
func (t Time) Time() time.Time { return time.UnixMicro(int64(t)).UTC() }

// Add returns t+d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Microseconds()) }

// AppendText writes RFC 3339 with always six decimals, so that times sort as text.
func (t Time) AppendText(b []byte) ([]byte, error) {
	// Formatting with this standard layout is several times faster than with a custom one.
	at := t.Time()
	b = at.AppendFormat(b, time.RFC3339)
	b[len(b)-1] = '.'
	for unit := 100_000_000; unit >= 1000; unit /= 10 {
		b = append(b, "0123456789"[at.Nanosecond()/unit%10])
	}
	return append(b, 'Z'), nil
}

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) { return int64(t), nil }

// Scan implements sql.Scanner.
func (t *Time) Scan(src any) error { return scan((*int64)(t), src) }

// JSON is a JSON value kept as text in SQL. It is passed on without being decoded.
type JSON string //nolint:recvcheck // Scan needs a pointer

// MarshalJSONTo writes the value itself, or null for none.
func (j JSON) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(append(enc.AvailableBuffer(), cmp.Or(j, "null")...))
}

// Value implements driver.Valuer.
func (j JSON) Value() (driver.Value, error) { return string(j), nil }

// Scan implements sql.Scanner.
func (j *JSON) Scan(src any) error { return scan((*string)(j), src) }

// Words is a list of identifiers: comma-separated in SQL, an array in JSON.
type Words string //nolint:recvcheck // Scan needs a pointer

// Add returns the list with word at its end, if that is wanted.
func (w Words) Add(word string, wanted bool) Words {
	switch {
	case !wanted:
		return w
	case w == "":
		return Words(word)
	}
	return w + "," + Words(word)
}

// List splits the words.
func (w Words) List() []string {
	return strings.FieldsFunc(string(w), func(c rune) bool { return c == ',' })
}

// MarshalJSONTo writes an array of strings.
func (w Words) MarshalJSONTo(enc *jsontext.Encoder) error { return json.MarshalEncode(enc, w.List()) }

// Value implements driver.Valuer.
func (w Words) Value() (driver.Value, error) { return string(w), nil }

// Scan implements sql.Scanner.
func (w *Words) Scan(src any) error { return scan((*string)(w), src) }

// scan spares these types database/sql's slower conversion by reflection.
func scan[T any](dest *T, src any) error {
	value, ok := src.(T)
	if !ok {
		return fmt.Errorf("a %T is stored as %T", value, src)
	}
	*dest = value
	return nil
}

// Same reports whether two nullable values are equal.
func Same[T comparable](a, b *T) bool { return a == b || (a != nil && b != nil && *a == *b) }
