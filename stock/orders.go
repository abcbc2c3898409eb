package stock

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
)

// Orders is what stock needs to know of orders.
type Orders struct {
	// Ship says that the workflow has a transition that ships. Without one, nothing would ever leave the shelf.
	Ship bool
	Rule Rule
	// Read returns the orders that a condition on their table finds, with their open units under a rule.
	Read func(from store.Reader, rule Rule, where string, args ...any) ([]Order, error)
}

// Rule has the statuses in which an order reserves. A status is true if an order that was voided comes back to life in it.
type Rule map[string]bool

// Order is what an order must reserve, of tracked SKUs and others.
type Order struct {
	ID        int64
	CreatedAt store.Time
	Open      Units
}

func (r Rule) save(tx *store.Tx) error {
	statuses, err := json.Marshal(r, json.Deterministic(true))
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO stock_rule (one, statuses) VALUES (1, ?)
		ON CONFLICT (one) DO UPDATE SET statuses = excluded.statuses`, string(statuses))
}

// savedRule returns nil if no SKU was ever tracked.
func savedRule(from store.Reader) (rule Rule, _ error) {
	var statuses string
	if found, err := from.Find(&statuses, `SELECT statuses FROM stock_rule WHERE one = 1`); !found {
		return nil, err
	}
	err := json.Unmarshal([]byte(statuses), &rule)
	return rule, err
}

// byID reads the orders with these ids.
func (o Orders) byID(from store.Reader, ids []int64) (orders []Order, _ error) {
	for some := range slices.Chunk(ids, page) {
		list, args := in(some)
		found, err := o.Read(from, o.Rule, `id`+list, args...)
		if err != nil {
			return nil, err
		}
		orders = append(orders, found...)
	}
	return orders, nil
}

// placed calls visit with one page after another of the orders whose status reserves.
func (o Orders) placed(from store.Reader, visit func([]Order) error) error {
	for _, status := range slices.Sorted(maps.Keys(o.Rule)) {
		for last := (Order{CreatedAt: math.MinInt64}); ; {
			orders, err := o.Read(from, o.Rule, `status = ? AND (created_at, id) > (?, ?) ORDER BY created_at, id LIMIT ?`,
				status, last.CreatedAt, last.ID, page)
			if err != nil {
				return err
			}
			if err := visit(orders); err != nil {
				return err
			}
			if len(orders) < page {
				break
			}
			last = orders[page-1]
		}
	}
	return nil
}

// audit calls visit with every reservation that is missing, wrong or left over, some at a time.
func (o Orders) audit(from store.Reader, visit func([]correction) error) error {
	compare := func(orders []Order) error {
		wrong, err := corrections(from, orders)
		if err != nil || len(wrong) == 0 {
			return err
		}
		return visit(wrong)
	}
	if err := o.placed(from, compare); err != nil {
		return err
	}
	// What is left is the orders that have reservations in another status.
	for after := int64(0); ; {
		var holders []struct {
			ID     int64  `db:"order_id"`
			Status string `db:"status"`
		}
		err := from.Select(&holders, `SELECT order_id, COALESCE((SELECT status FROM orders WHERE id = order_id), '') AS status
			FROM stock_reservations WHERE order_id > ? GROUP BY order_id ORDER BY order_id LIMIT ?`, after, page)
		if err != nil || len(holders) == 0 {
			return err
		}
		var strays []Order
		for _, holder := range holders {
			if _, reserves := o.Rule[holder.Status]; !reserves {
				strays = append(strays, Order{ID: holder.ID})
			}
			after = holder.ID
		}
		if err := compare(strays); err != nil {
			return err
		}
	}
}

// CatchUp brings the reservations into line with the workflow, which may have changed. Every start runs it, not only
// the first with a new workflow: until the last node has restarted, the others go on reserving by the old one.
func (o Orders) CatchUp(ctx context.Context, db *store.DB) error {
	saved, err := savedRule(db.Read(ctx))
	if saved == nil || err != nil {
		return err
	}
	if !maps.Equal(saved, o.Rule) {
		if err := db.Write(ctx, o.Rule.save); err != nil {
			return err
		}
	}
	return o.audit(db.List(ctx), func(wrong []correction) error {
		ids := make([]int64, len(wrong))
		for i, c := range wrong {
			ids[i] = c.OrderID
		}
		ids = slices.Compact(ids)
		// Other nodes may have changed these orders since the audit saw them, so they are read again under the lock.
		return db.Write(ctx, func(tx *store.Tx) error {
			if err := tx.Lock(trackingLock, lockWait); err != nil {
				return err
			}
			orders, err := o.byID(tx.Reader, ids)
			if err != nil {
				return err
			}
			return Reserve(tx, orders)
		})
	})
}
