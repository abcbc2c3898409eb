package stock

import "orderd/internal/store"

// The kinds of movement.
const (
	kindCount            = "count"
	kindDelta            = "delta"
	kindTrackingEnded    = "tracking_ended"
	kindShipment         = "shipment"
	kindShipmentReversal = "shipment_reversal"
	kindRestock          = "restock"
	kindRestockReversal  = "restock_reversal"
)

const selectMovements = `SELECT id, sku, kind, delta, on_hand, adjustment_id, order_id, actor, created_at,
	(SELECT reason FROM stock_adjustments WHERE id = adjustment_id) AS reason FROM stock_movements`

// movement is one change to a SKU's on_hand.
type movement struct {
	ID           int64      `db:"id"            json:"id"`
	SKU          string     `db:"sku"           json:"sku"`
	Kind         string     `db:"kind"          json:"kind"`
	Delta        int64      `db:"delta"         json:"delta"`
	OnHand       int64      `db:"on_hand"       json:"on_hand"`
	AdjustmentID *int64     `db:"adjustment_id" json:"adjustment_id"`
	OrderID      *int64     `db:"order_id"      json:"order_id"`
	Actor        string     `db:"actor"         json:"actor"`
	Reason       *string    `db:"reason"        json:"reason"`
	CreatedAt    store.Time `db:"created_at"    json:"created_at"`
}

// record stores a movement that has just been made. The SKU's row is locked by then, so its movements' ids are in order.
func (m *movement) record(tx *store.Tx) error {
	return tx.Exec(`INSERT INTO stock_movements (sku, kind, delta, on_hand, adjustment_id, order_id, actor, created_at)
		VALUES (?, ?, ?, (SELECT on_hand FROM stock WHERE sku = ?), ?, ?, ?, ?)`,
		m.SKU, m.Kind, m.Delta, m.SKU, m.AdjustmentID, m.OrderID, m.Actor, tx.Now())
}
