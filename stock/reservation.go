package stock

import (
	"maps"
	"slices"

	"orderd/internal/store"
)

const selectReservations = `SELECT order_id, sku, quantity FROM stock_reservations`

// reservation is the open units that one order has of one tracked SKU.
type reservation struct {
	OrderID  int64  `db:"order_id" json:"order_id"`
	SKU      string `db:"sku"      json:"sku"`
	Quantity int64  `db:"quantity" json:"quantity"`
}

// replace stores r in place of a reservation of held units. It leaves the SKU's sum to the caller.
func (r reservation) replace(tx *store.Tx, held int64) error {
	switch {
	case r.Quantity == held:
		return nil
	case held == 0:
		return tx.Exec(`INSERT INTO stock_reservations (order_id, sku, quantity) VALUES (?, ?, ?)`, r.OrderID, r.SKU, r.Quantity)
	case r.Quantity == 0:
		return tx.Update(`DELETE FROM stock_reservations WHERE order_id = ? AND sku = ? AND quantity = ?`, r.OrderID, r.SKU, held)
	}
	return tx.Update(`UPDATE stock_reservations SET quantity = ? WHERE order_id = ? AND sku = ? AND quantity = ?`,
		r.Quantity, r.OrderID, r.SKU, held)
}

// correction is a reservation as it should be, beside what is stored.
type correction struct {
	reservation

	held int64
}

// corrections compares the orders' open units with their reservations.
func corrections(from store.Reader, orders []Order) (wrong []correction, _ error) {
	ids, skus := make([]int64, len(orders)), Units{}
	for i, o := range orders {
		ids[i] = o.ID
		maps.Copy(skus, o.Open)
	}
	tracked, err := Levels(from, slices.Collect(maps.Keys(skus)))
	if err != nil {
		return nil, err
	}
	stored, err := selectIn[reservation](from, selectReservations+` WHERE order_id`, ids)
	if err != nil {
		return nil, err
	}
	held := map[int64]Units{}
	for _, id := range ids {
		held[id] = Units{}
	}
	for _, r := range stored {
		held[r.OrderID][r.SKU] = r.Quantity
	}
	for _, o := range orders {
		has := held[o.ID]
		for sku, open := range o.Open {
			if _, ok := tracked[sku]; ok {
				wrong = append(wrong, correction{reservation{o.ID, sku, open}, has[sku]})
				delete(has, sku)
			}
		}
		for sku, units := range has {
			wrong = append(wrong, correction{reservation{o.ID, sku, 0}, units})
		}
	}
	return slices.DeleteFunc(wrong, func(c correction) bool { return c.Quantity == c.held }), nil
}

// Reserve makes the orders reserve exactly their open units, whatever is available. It moves no stock.
// Nobody else may be changing the orders: tx has just created them, or holds the tracking lock alone.
func Reserve(tx *store.Tx, orders []Order) error {
	if err := tx.LockShared(trackingLock); err != nil {
		return err
	}
	wrong, err := corrections(tx.Reader, orders)
	if err != nil {
		return err
	}
	more := Units{}
	for _, c := range wrong {
		more[c.SKU] += c.Quantity - c.held
		if err := checkRange(c.SKU, more[c.SKU]); err != nil {
			return err
		}
		if err := c.replace(tx, c.held); err != nil {
			return err
		}
	}
	for _, sku := range slices.Sorted(maps.Keys(more)) {
		if err := shift(tx, sku, 0, more[sku]); err != nil {
			return err
		}
	}
	return nil
}
