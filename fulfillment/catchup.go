package fulfillment

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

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
		if err := markShipped(ctx, db, t.Name); err != nil {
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
func markShipped(ctx context.Context, db *store.DB, transition string) error {
	// The name comes first in the event's data, and has nothing that JSON would escape.
	prefix := `{"transition":"` + transition + `",`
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
					SELECT type FROM events WHERE subject = 'order:' || orders.id
						AND (type = 'order.shipment_reversed' OR (type = 'order.transitioned' AND substr(data, 1, ?) = ?))
					ORDER BY version DESC LIMIT 1
				) = 'order.transitioned'`, after, last, len(prefix), prefix)
		}); err != nil {
			return err
		}
		after = last
	}
}
