package stock

import (
	"fmt"

	"orderd/internal/store"
)

// Checks are the invariants of stock's own tables.
var Checks = []store.Check{
	store.QueryCheck("stock", `
		SELECT 'SKU ' || sku || ': ' || CASE
			WHEN on_hand <> moved THEN 'on_hand is ' || on_hand || ', but its movements sum to ' || moved
			WHEN reserved <> held THEN 'reserved is ' || reserved || ', but its orders hold ' || held
		END AS fault
		FROM (
			SELECT sku, on_hand, reserved,
				(SELECT COALESCE(sum(delta), 0) FROM stock_movements WHERE sku = stock.sku) AS moved,
				(SELECT COALESCE(sum(quantity), 0) FROM stock_reservations WHERE sku = stock.sku) AS held
			FROM stock
		) AS s`),

	store.QueryCheck("stock_movements", `
		SELECT 'SKU ' || sku || ': ' || CASE
			WHEN on_hand <> running THEN 'movement ' || id || ' does not show what was on hand after it, which is ' || running
			WHEN later IS NULL AND kind <> '`+kindTrackingEnded+`' AND NOT EXISTS (SELECT 1 FROM stock WHERE sku = m.sku)
				THEN 'it has movements, but is gone'
		END AS fault
		FROM (
			SELECT id, sku, kind, on_hand, sum(delta) OVER by_sku AS running, lead(id) OVER by_sku AS later
			FROM stock_movements WINDOW by_sku AS (PARTITION BY sku ORDER BY id)
		) AS m`),
}

// Check is the invariant that each order reserves exactly its open units. It needs only o.Read: it takes the rule that is stored.
func (o Orders) Check() store.Check {
	return store.Check{Table: "stock_rule", Run: func(from store.Reader, report func(string)) (err error) {
		saved := Orders{Read: o.Read}
		if saved.Rule, err = savedRule(from); saved.Rule == nil {
			return err
		}
		report("")
		return saved.audit(from, func(wrong []correction) error {
			for _, c := range wrong {
				report(fmt.Sprintf("order %d: it reserves %d of the SKU %s, but should reserve %d", c.OrderID, c.held, c.SKU, c.Quantity))
			}
			return nil
		})
	}}
}
