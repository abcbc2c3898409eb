package stock

import (
	"cmp"
	"slices"

	"orderd/internal/store"
)

// Shortage is a SKU of which an order wants more than there is.
type Shortage struct {
	SKU       string `json:"sku"`
	Wanted    int64  `json:"wanted"`
	Available int64  `json:"available"`
}

// Change is what a write has done to an order's units.
type Change struct {
	OrderID int64
	Actor   string
	// Open is all that the order must now reserve.
	Open Units
	// Shipped and Restocked are what this write added. A reversal makes them negative.
	Shipped, Restocked Units
	// Undone is when the record was made that this write reverses. Its movements have that time too.
	Undone store.Time
}

// Shelf is the tracked SKUs of one order, as a write to that order sees them.
type Shelf struct {
	tx   *store.Tx
	skus []shelved // in the order of their names
}

type shelved struct {
	SKU       string `db:"sku"`
	OnHand    int64  `db:"on_hand"`
	Available int64  `db:"available"`
	Held      int64  `db:"held"`
	// claimed is what Claim has granted and Follow has yet to take.
	claimed int64
}

// Look reads those of an order's SKUs that are tracked. None starts or ends being tracked until tx ends.
func Look(tx *store.Tx, orderID int64, skus []string) (*Shelf, error) {
	if err := tx.LockShared(trackingLock); err != nil {
		return nil, err
	}
	rows, err := selectIn[shelved](tx.Reader, `SELECT sku, on_hand, on_hand - reserved AS available,
		COALESCE((SELECT quantity FROM stock_reservations WHERE order_id = ? AND sku = stock.sku), 0) AS held
		FROM stock WHERE sku`, skus, orderID)
	slices.SortFunc(rows, func(a, b shelved) int { return cmp.Compare(a.SKU, b.SKU) })
	return &Shelf{tx, rows}, err
}

// Tracks reports whether any of the units is of a tracked SKU.
func (s *Shelf) Tracks(units Units) bool {
	return slices.ContainsFunc(s.skus, func(row shelved) bool { return units[row.SKU] > 0 })
}

// Claim grants all of the units, or else none and returns what is short. It writes nothing: Follow does.
func (s *Shelf) Claim(more Units) (short []Shortage) {
	for _, row := range s.skus {
		if wanted, left := more[row.SKU], row.Available-row.claimed; wanted > 0 && wanted > left {
			short = append(short, Shortage{row.SKU, wanted, left})
		}
	}
	if short != nil {
		return short
	}
	for i := range s.skus {
		s.skus[i].claimed += max(0, more[s.skus[i].SKU])
	}
	return nil
}

// Follow stores what the change does to stock.
func (s *Shelf) Follow(c Change) error {
	for _, row := range s.skus {
		if err := s.follow(row, c); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shelf) follow(row shelved, c Change) error {
	moves, err := s.movements(row, c)
	if err != nil {
		return err
	}
	if row.claimed > 0 {
		// Others may have taken the units since Look. Then this matches nothing, the write runs again, and Claim refuses.
		if err := s.tx.Update(`UPDATE stock SET reserved = reserved + ?, version = version + 1
			WHERE sku = ? AND on_hand - reserved >= ?`, row.claimed, row.SKU, row.claimed); err != nil {
			return err
		}
	}
	reserved := c.Open[row.SKU] - row.Held - row.claimed
	for _, m := range moves {
		if err := shift(s.tx, row.SKU, m.Delta, reserved); err != nil {
			return err
		}
		if err := m.record(s.tx); err != nil {
			return err
		}
		reserved = 0
	}
	if reserved != 0 {
		if err := shift(s.tx, row.SKU, 0, reserved); err != nil {
			return err
		}
	}
	return reservation{c.OrderID, row.SKU, c.Open[row.SKU]}.replace(s.tx, row.Held)
}

// movements returns what the change does to a SKU's on_hand.
func (s *Shelf) movements(row shelved, c Change) (moves []movement, _ error) {
	for _, way := range []struct {
		kind, reversal string
		units, sign    int64
	}{
		{kindShipment, kindShipmentReversal, c.Shipped[row.SKU], -1},
		{kindRestock, kindRestockReversal, c.Restocked[row.SKU], 1},
	} {
		kind, units := way.kind, way.units
		if units < 0 {
			// A reversal undoes only what its record moved. A record from before the first count moved nothing,
			// and that count has already said what is on the shelf. The || keeps the query off a popular SKU's index.
			var moved int64
			if _, err := s.tx.Find(&moved, `SELECT delta FROM stock_movements
				WHERE order_id = ? AND created_at = ? AND kind = ? AND sku || '' = ? AND id > (SELECT since FROM stock WHERE sku = ?)`,
				c.OrderID, c.Undone, way.kind, row.SKU, row.SKU); err != nil {
				return nil, err
			}
			kind, units = way.reversal, max(units, -moved*way.sign)
		}
		if units == 0 {
			continue
		}
		if err := checkRange(row.SKU, row.OnHand+units*way.sign); err != nil {
			return nil, err
		}
		moves = append(moves, movement{SKU: row.SKU, Kind: kind, Delta: units * way.sign, OrderID: &c.OrderID, Actor: c.Actor})
	}
	return moves, nil
}
