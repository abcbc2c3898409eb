package erasure

import (
	"math"
	"slices"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/words"
	"orderd/orders"
)

const paymentsOfOrder = `(SELECT id FROM payments WHERE order_id = ?)`

// blankOrder takes the free text out of an order's records. Each statement takes the order's id.
var blankOrder = []string{
	`UPDATE refunds SET reason = NULL WHERE reason IS NOT NULL AND payment_id IN ` + paymentsOfOrder,
	`UPDATE reversals SET reason = NULL WHERE reason IS NOT NULL AND payment_id IN ` + paymentsOfOrder,
	`UPDATE transfers SET memo = NULL WHERE memo IS NOT NULL AND order_id = ?`,
	`UPDATE fulfillment_records SET reason = NULL, reversal_reason = NULL, tracking = NULL, tracking_url = NULL WHERE order_id = ?`,
}

func (j *job) eraseOrder(id int64) error {
	was, reasons, err := j.orders.Erase(j.tx, j.call, id, j.record.Alias)
	if err != nil {
		return err
	}
	j.reasons = append(j.reasons, reasons...)
	var payments []struct {
		ID       int64
		Disputed int
	}
	if err := j.tx.Select(&payments, `SELECT id, CASE WHEN dispute = 'open' AND reversed_at IS NULL THEN 1 ELSE 0 END AS disputed
		FROM payments WHERE order_id = ?`, id); err != nil {
		return err
	}
	// A payment that was unmatched at first has a history of its own.
	subjects := []string{orders.Subject(id)}
	for _, p := range payments {
		subjects = append(subjects, events.Subject("payment", p.ID))
		if p.Disputed == 1 {
			j.refuse("disputed", "Order %d has a payment whose dispute is still open.", id)
		}
	}
	if j.reasons != nil {
		return nil
	}
	j.record.Orders++
	if err := j.forgetTracking(id); err != nil {
		return err
	}
	if err := j.exec(blankOrder, id); err != nil {
		return err
	}
	if err := j.blankHistory(subjects[0], was.Version); err != nil {
		return err
	}
	for _, payment := range subjects[1:] {
		if err := j.blankHistory(payment, math.MaxInt64); err != nil {
			return err
		}
	}
	if err := j.renameMover(id); err != nil {
		return err
	}
	return commit.Forget(j.tx, subjects)
}

// forgetTracking takes an order's tracking numbers out of the search.
func (j *job) forgetTracking(orderID int64) error {
	var shipments []int64
	if err := j.tx.Select(&shipments, `SELECT id FROM fulfillment_records WHERE order_id = ? AND tracking IS NOT NULL`, orderID); err != nil {
		return err
	}
	for _, id := range shipments {
		if err := words.Remove(j.tx, orderID, events.Subject("shipment", id)); err != nil {
			return err
		}
	}
	return nil
}

// renameMover replaces the person as the actor of an order's movements of stock.
func (j *job) renameMover(orderID int64) error {
	var actors []string
	if err := j.tx.Select(&actors, `SELECT actor FROM stock_movements WHERE order_id = ?`, orderID); err != nil {
		return err
	}
	slices.Sort(actors)
	for _, actor := range slices.Compact(actors) {
		if !j.isPerson(actor) {
			continue
		}
		if err := j.tx.Exec(`UPDATE stock_movements SET actor = ? WHERE order_id = ? AND actor = ?`, j.aliasActor(), orderID, actor); err != nil {
			return err
		}
	}
	return nil
}
