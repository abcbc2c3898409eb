package feed

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// forEveryone is true of the events that have no owner, and that every customer is shown.
	forEveryone = `type = '` + events.DatabaseRestored + `'`
	// rareType is the condition of the index events_type. Repeating it is what lets a planner use that index.
	rareType = `type <> 'order.created' AND type <> 'order.transitioned'`
)

// selection is the part of the feed that one request may read and has asked for.
type selection struct {
	caller *access.Caller
	types  []string // a subset of events.Types, in its order
}

// entry is an event as its reader is shown it.
type entry struct {
	position int64
	kind     string
	subject  string
	json     []byte
}

// everything selects the whole feed.
var everything = selection{&access.Caller{Role: access.Admin}, events.Types}

func newSelection(caller *access.Caller, params map[string]string) (selection, error) {
	asked := events.Types
	if list, given := params["type"]; given {
		asked = strings.Split(list, ",")
	}
	for _, kind := range asked {
		if !slices.Contains(events.Types, kind) {
			return selection{}, problem.Invalid("", "The query parameter type has %.40q. The types are: %s.", kind, strings.Join(events.Types, ", "))
		}
	}
	s := selection{caller: caller}
	for _, kind := range events.Types {
		if slices.Contains(asked, kind) && caller.In(readersOf(kind)) {
			s.types = append(s.types, kind)
		}
	}
	return s, nil
}

// readersOf returns the roles that may read at least some events of a type.
func readersOf(kind string) access.Role {
	switch family, _, _ := strings.Cut(kind, "."); family {
	case "order", "payment":
		return access.Readers | access.Customer | access.Warehouse
	case "transfer":
		return access.Readers | access.Customer
	case "stock":
		return access.Readers | access.Warehouse
	case "database":
		return access.Anyone
	case "article":
		return access.Readers | access.Editor
	}
	return access.Readers
}

// has reports whether an event that was read for all staff is selected.
func (s selection) has(e entry) bool {
	return slices.Contains(s.types, e.kind) && (s.caller.Role != access.Warehouse || !strings.HasPrefix(e.subject, "payment:"))
}

// read returns the selected events after one position and up to another. It stops at limit events, or once it has
// maxBytes; reached is the position that it has looked up to.
func (s selection) read(from store.Reader, after, upTo int64, limit, maxBytes int) (entries []entry, reached int64, err error) {
	if len(s.types) == 0 || after >= upTo {
		return nil, upTo, nil
	}
	query, args := s.query(after, upTo, limit)
	size, reached := 0, upTo
	readErr := store.Each(from, query, args, func(e *events.Event) bool {
		var encoded []byte
		encoded, err = json.Marshal(e.For(s.caller.Role))
		entries, size = append(entries, entry{e.Position, e.Type, e.Subject, encoded}), size+len(encoded)
		if len(entries) == limit || size >= maxBytes {
			reached = e.Position
		}
		return err == nil && reached == upTo
	})
	if readErr != nil {
		return nil, after, readErr
	}
	return entries, reached, err
}

// query has one text for each number of types, not for each set of them, as every text is prepared and kept.
func (s selection) query(after, upTo int64, limit int) (query string, args []any) {
	const first = ` ORDER BY position LIMIT ?`
	where, args := `position > ? AND position <= ?`, []any{after, upTo}
	if len(s.types) < len(events.Types) {
		where += ` AND type IN (?` + strings.Repeat(", ?", len(s.types)-1) + `)`
		for _, kind := range s.types {
			args = append(args, kind)
		}
	}
	args = append(args, limit)
	if s.caller.Role == access.Customer {
		// Each part is a range of an index. A customer is shown no more than these columns.
		part := func(condition string) string {
			const shown = `SELECT position, type, subject, version, at FROM `
			return shown + `(` + shown + `events WHERE ` + condition + first + `) AS e`
		}
		owned := slices.Concat([]any{s.caller.CustomerID}, args)
		query, args = part(`owner = ? AND `+where)+` UNION ALL `+part(`other_owner = ? AND `+where), slices.Concat(owned, owned)
		if slices.Contains(s.types, events.DatabaseRestored) {
			query += ` UNION ALL ` + part(forEveryone+` AND position > ? AND position <= ? AND `+rareType)
			args = append(args, after, upTo, limit)
		}
		return query + first, append(args, limit)
	}
	if !slices.Contains(s.types, events.OrderCreated) && !slices.Contains(s.types, events.OrderTransitioned) {
		where += ` AND ` + rareType
	}
	if s.caller.Role == access.Warehouse {
		where += ` AND substr(subject, 1, 8) <> 'payment:'` // An unmatched payment is no order's event.
	}
	return `SELECT ` + events.Columns + ` FROM events WHERE ` + where + first, args
}
