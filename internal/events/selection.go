package events

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// shortRange is the most events that are checked one by one for a customer. Beyond it, starting from the customer's
// own orders and wallets is cheaper.
const shortRange = 1000

const (
	// owners are the customers that may see the event e: its order's, and those of its transfer's two wallets.
	owners = `
		CASE WHEN substr(e.subject, 1, 6) = 'order:' THEN
			(SELECT customer_id FROM orders WHERE id = CAST(substr(e.subject, 7) AS BIGINT)) END,
		CASE WHEN substr(e.subject, 1, 9) = 'transfer:' THEN
			(SELECT customer_id FROM wallets WHERE id = (SELECT source FROM ` + transferOfEvent + `)) END,
		CASE WHEN substr(e.subject, 1, 9) = 'transfer:' THEN
			(SELECT customer_id FROM wallets WHERE id = (SELECT destination FROM ` + transferOfEvent + `)) END`
	transferOfEvent = `transfers WHERE id = CAST(substr(e.subject, 10) AS BIGINT)`

	// subjects is the same relation from the other side: all that a customer may see.
	subjects = `
		SELECT 'order:' || id FROM orders WHERE customer_id = ?
		UNION ALL
		SELECT 'transfer:' || transfer_id FROM entries WHERE wallet_id IN (SELECT id FROM wallets WHERE customer_id = ?)`
)

// selection is the part of the feed that one request may read and has asked for.
type selection struct {
	caller *httpapi.Caller
	types  []string // a subset of Types in its order, and so safe in the text of a query
}

// entry is an event as its reader is shown it.
type entry struct {
	position int64
	kind     string
	subject  string
	json     []byte
}

// everything selects the whole feed.
var everything = selection{&httpapi.Caller{Role: httpapi.Admin}, Types}

func newSelection(caller *httpapi.Caller, params map[string]string) (selection, error) {
	asked := Types
	if list, given := params["type"]; given {
		asked = strings.Split(list, ",")
	}
	for _, kind := range asked {
		if !slices.Contains(Types, kind) {
			return selection{}, problem.Invalid("", "The query parameter type has %.40q. The types are: %s.", kind, strings.Join(Types, ", "))
		}
	}
	s := selection{caller: caller}
	for _, kind := range Types {
		if slices.Contains(asked, kind) && caller.In(readersOf(kind)) {
			s.types = append(s.types, kind)
		}
	}
	return s, nil
}

// readersOf returns the roles that may read at least some events of a type.
func readersOf(kind string) httpapi.Role {
	switch family, _, _ := strings.Cut(kind, "."); family {
	case "order", "payment":
		return httpapi.Readers | httpapi.Customer | httpapi.Warehouse
	case "transfer":
		return httpapi.Readers | httpapi.Customer
	case "article":
		return httpapi.Readers | httpapi.Editor
	}
	return httpapi.Readers
}

// has reports whether an event that was read for all staff is selected.
func (s selection) has(e entry) bool {
	return slices.Contains(s.types, e.kind) && (s.caller.Role != httpapi.Warehouse || !strings.HasPrefix(e.subject, "payment:"))
}

// read returns the selected events after one position and up to another. It stops at limit events, or once it has
// maxBytes; reached is the position that it has looked up to.
func (s selection) read(from store.Reader, after, upTo int64, limit, maxBytes int) (entries []entry, reached int64, err error) {
	if len(s.types) == 0 || after >= upTo {
		return nil, upTo, nil
	}
	query, args := s.query(after, upTo)
	size, reached := 0, upTo
	readErr := store.Each(from, query, append(args, limit), func(e *Event) bool {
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

func (s selection) query(after, upTo int64) (query string, args []any) {
	position, where, args := "position", "", []any{after, upTo}
	switch id := s.caller.CustomerID; {
	case s.caller.Role != httpapi.Customer:
		// Repeating the condition of the index events_type is what lets a planner use it.
		if !slices.Contains(s.types, OrderCreated) && !slices.Contains(s.types, OrderTransitioned) {
			where = ` AND type <> 'order.created' AND type <> 'order.transitioned'`
		}
	case upTo-after <= shortRange:
		where, args = ` AND ? IN (`+owners+`)`, append(args, id)
	default:
		// The sum keeps a planner from walking the whole feed in order of position.
		position, where, args = "position + 0", ` AND subject IN (`+subjects+`)`, append(args, id, id)
	}
	if s.caller.Role == httpapi.Warehouse {
		where += ` AND substr(subject, 1, 8) <> 'payment:'` // An unmatched payment is no order's event.
	}
	if len(s.types) < len(Types) {
		where += ` AND type IN ('` + strings.Join(s.types, "', '") + `')`
	}
	return `SELECT ` + Columns + ` FROM events e WHERE ` + position + ` > ? AND ` + position + ` <= ?` + where +
		` ORDER BY ` + position + ` LIMIT ?`, args
}
