package fulfillment

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/workflow"
)

// catchUpBatch is how many orders one write looks at. Other nodes may be serving, and must not wait long for a row.
const catchUpBatch = 2000

// CatchUp counts as shipped the orders that passed a transition before it had the effect ship, so that they take returns.
// It walks the orders once for each transition that has gained the effect. At any other start it costs one query.
func CatchUp(ctx context.Context, db *store.DB, flow *workflow.Workflow) error {
	var known []string
	if err := db.Read(ctx).Select(&known, `SELECT name FROM ship_transitions`); err != nil {
		return err
	}
	note := func(query, name string) error {
		return db.Write(ctx, func(tx *store.Tx) error { return tx.Exec(query, name) })
	}
	for _, name := range known {
		if t := flow.Transition(name); t != nil && t.Effect == workflow.Ship {
			continue
		}
		if err := note(`DELETE FROM ship_transitions WHERE name = ?`, name); err != nil {
			return err
		}
	}
	for _, t := range shipTransitions(flow) {
		if slices.Contains(known, t.Name) {
			continue
		}
		if err := markShipped(ctx, db, flow, t.Name); err != nil {
			return fmt.Errorf("counting the orders that passed %s as shipped: %w", t.Name, err)
		}
		// Last, so that a start that is cut short begins again.
		if err := note(`INSERT INTO ship_transitions (name) VALUES (?) ON CONFLICT DO NOTHING`, t.Name); err != nil {
			return err
		}
	}
	return nil
}

// markShipped changes no version and no line: an order that is marked complete reads as if all that was left had shipped.
// It leaves alone an order whose shipment was reversed afterwards, as that one knows its units better.
func markShipped(ctx context.Context, db *store.DB, flow *workflow.Workflow, transition string) error {
	passed, args := passedEvents(flow, transition)
	for after := int64(0); ; {
		var last int64
		if err := db.Read(ctx).Get(&last, `SELECT COALESCE(max(id), 0) FROM (SELECT id FROM orders WHERE id > ? ORDER BY id LIMIT ?) AS batch`,
			after, catchUpBatch); err != nil || last == 0 {
			return err
		}
		if after == 0 {
			slog.InfoContext(ctx, "a transition has gained the effect ship: counting the orders that passed it as shipped", "transition", transition)
		}
		if err := db.Write(ctx, func(tx *store.Tx) error {
			return tx.Exec(`
				UPDATE orders SET fulfillment = 'complete' WHERE id > ? AND id <= ? AND fulfillment <> 'complete' AND (
					SELECT type FROM events WHERE subject = 'order:' || orders.id AND (type = 'order.shipment_reversed' OR `+passed+`)
					ORDER BY version DESC LIMIT 1
				) <> 'order.shipment_reversed'`, slices.Concat([]any{after, last}, args)...)
		}); err != nil {
			return err
		}
		after = last
	}
}

// passedEvents returns the condition for an event that shows an order to have shipped: the transition itself,
// or an import into a status whose way ships.
func passedEvents(flow *workflow.Workflow, transition string) (condition string, args []any) {
	var cases []string
	// The member comes first in the event's data, and a name has nothing that JSON would escape.
	add := func(eventType, member, name string) {
		prefix := `{"` + member + `":"` + name + `",`
		cases, args = append(cases, `(type = ? AND substr(data, 1, ?) = ?)`), append(args, eventType, len(prefix), prefix)
	}
	add(events.OrderTransitioned, "transition", transition)
	for _, way := range flow.Ways() {
		if way.Has(workflow.Ship) {
			add(events.OrderImported, "status", way.Status)
		}
	}
	return strings.Join(cases, " OR "), args
}
