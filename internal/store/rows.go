package store

import (
	"database/sql/driver"
	"errors"
	"reflect"
	"slices"
	"strings"

	"orderd/internal/store/engine"
	"orderd/problem"
)

// Fetch reads the one row that query finds by id, or returns a 404 that calls it what.
func Fetch[T any](from Reader, what, query string, id int64) (*T, error) {
	row := new(T)
	found, err := from.Find(row, query, id)
	if err == nil && !found {
		err = problem.Missing(what, id)
	}
	return row, err
}

// Fields are the fields of the struct T that have some tag. They let a wide row list its columns once, in its struct.
type Fields[T any] []Field

// Field is one of them, under the name that its tag gives.
type Field struct {
	Name  string
	index []int
}

// Tagged returns the fields of T that have the tag, with another value than "-".
func Tagged[T any](tag string) (fields Fields[T]) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name := f.Tag.Get(tag); name != "" && name != "-" {
			fields = append(fields, Field{name, f.Index})
		}
	}
	return fields
}

// Join lists the names, each followed by suffix, with commas between.
func (fields Fields[T]) Join(suffix string) string {
	var list strings.Builder
	for i, f := range fields {
		if i > 0 {
			list.WriteByte(',')
		}
		list.WriteString(f.Name)
		list.WriteString(suffix)
	}
	return list.String()
}

// Values returns what row has in the fields.
func (fields Fields[T]) Values(row *T) []any {
	values, from := make([]any, len(fields)), reflect.ValueOf(row).Elem()
	for i, f := range fields {
		values[i] = from.FieldByIndex(f.index).Interface()
	}
	return values
}

// Changed returns the fields in which two rows differ.
func (fields Fields[T]) Changed(before, after *T) (changed Fields[T]) {
	was, is := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for _, f := range fields {
		if !equal(was.FieldByIndex(f.index), is.FieldByIndex(f.index)) {
			changed = append(changed, f)
		}
	}
	return changed
}

func equal(a, b reflect.Value) bool {
	if kind := a.Kind(); kind == reflect.Slice || kind == reflect.Pointer {
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	return a.Equal(b)
}

// Bool is 0 or 1 in SQL, on both engines.
type Bool bool //nolint:recvcheck // Scan needs a pointer

// Scan implements sql.Scanner.
func (b *Bool) Scan(src any) error {
	*b = src == int64(1)
	return nil
}

// Value implements driver.Valuer.
func (b Bool) Value() (driver.Value, error) {
	if b {
		return int64(1), nil
	}
	return int64(0), nil
}

// Has reports whether word is in the list.
func (w Words) Has(word string) bool { return w != "" && slices.Contains(w.List(), word) }

// With returns the list with word in it, or without it.
func (w Words) With(word string, present bool) Words {
	if w.Has(word) == present {
		return w
	}
	others := slices.DeleteFunc(w.List(), func(other string) bool { return other == word })
	return Words(strings.Join(others, ",")).Add(word, present)
}

// UnmarshalJSON keeps the value as it is.
func (j *JSON) UnmarshalJSON(value []byte) error {
	*j = JSON(value)
	return nil
}

// Raced reports whether a write failed because a guard or a unique index refused it at every try.
func Raced(err error) bool { return errors.Is(err, engine.ErrRaced) }
