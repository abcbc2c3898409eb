package httpapi

import (
	"errors"
	"slices"
	"strconv"

	"orderd/internal/access"
)

// Condition is one part of a list's WHERE.
type Condition struct {
	sql  string
	args []any
	// anyOf, if there are any, stand in for sql.
	anyOf []Condition
}

// Where makes a condition.
func Where(sql string, args ...any) Condition { return Condition{sql: sql, args: args} }

// AnyOf is met by a row that meets one of the parts, and no row may meet two. With OR, a database would have to sort all
// that match. Here each part is read in order along an index of its own, and they are merged.
func AnyOf(parts ...Condition) Condition { return Condition{anyOf: parts} }

// Scope is the condition that Caller.Sees puts on a table with a customer_id.
func (r *Request) Scope() []Condition {
	if r.Caller.Role != access.Customer {
		return nil
	}
	return []Condition{Where("customer_id = ?", r.Caller.CustomerID)}
}

// expand turns conditions that must all hold into alternatives, each a plain condition.
func expand(all []Condition) []Condition {
	alternatives := []Condition{Where("1 = 1")}
	for _, c := range all {
		parts := []Condition{c}
		if c.anyOf != nil {
			parts = c.anyOf
		}
		var next []Condition
		for _, a := range alternatives {
			for _, part := range parts {
				next = append(next, Where(a.sql+" AND "+part.sql, slices.Concat(a.args, part.args)...))
			}
		}
		alternatives = next
	}
	return alternatives
}

// Filter turns a query parameter's value into a condition. Its error continues the parameter's name: "must be ...".
type Filter func(value string) (Condition, error)

// TextFilter binds the value to the ? in sql.
func TextFilter(sql string) Filter {
	return func(value string) (Condition, error) { return Where(sql, value), nil }
}

// IDFilter binds the value, an integer, to the ? in sql.
func IDFilter(sql string) Filter {
	return func(value string) (Condition, error) {
		id, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return Condition{}, errors.New("must be an id")
		}
		return Where(sql, id), nil
	}
}

// FlagFilter applies sql when the value is true, and its opposite when it is false.
func FlagFilter(sql string) Filter {
	return func(value string) (Condition, error) {
		switch on, err := strconv.ParseBool(value); {
		case err != nil:
			return Condition{}, errors.New("must be true or false")
		case on:
			return Where(sql), nil
		}
		return Where("NOT (" + sql + ")"), nil
	}
}
