package stock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const selectAdjustments = `SELECT id, items, reason, external_id, actor, created_at FROM stock_adjustments`

// Request asks for an adjustment. No two of its items have the same SKU.
type Request struct {
	Items              []Item
	Reason, ExternalID *string
}

// Item sets a SKU's on_hand to Count, or else adds Delta to it. The SKU is in its Normal form.
type Item struct {
	SKU      string
	Count    *int64
	Delta    int64
	Expected *int64
	// PlusReserved says that Count is what is available, so that what is reserved comes on top.
	PlusReserved bool
}

// Adjustment is a change to stock that did not come from an order.
type Adjustment struct {
	ID         int64      `db:"id"          json:"id"`
	Items      store.JSON `db:"items"       json:"items"`
	Reason     *string    `db:"reason"      json:"reason"`
	ExternalID *string    `db:"external_id" json:"external_id"`
	Actor      string     `db:"actor"       json:"actor"`
	CreatedAt  store.Time `db:"created_at"  json:"created_at"`
}

// outcome is an item of an Adjustment: what it did, and the SKU as it left it.
type outcome struct {
	Level

	Count   *int64 `json:"count"`
	Delta   int64  `json:"delta"`
	Tracked bool   `json:"tracked"`
}

func skusOf(items []Item) []string {
	skus := make([]string, len(items))
	for i, item := range items {
		skus[i] = item.SKU
	}
	return skus
}

// Adjust carries out, as part of tx, a request whose items were surveyed. It starts to track the SKUs that were not.
func (s *Survey) Adjust(tx *store.Tx, by events.Source, r Request) (*Adjustment, error) {
	if !s.orders.Ship {
		return nil, problem.Conflict.New("Stock cannot be tracked, because no transition of the workflow has effect: ship.")
	}
	levels, err := s.lock(tx, skusOf(r.Items))
	if err != nil {
		return nil, err
	}
	reserved, err := s.reserve(tx, r.Items, levels)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(r.Items))
	for i, item := range r.Items {
		if outcomes[i], err = item.apply(cmp.Or(levels[item.SKU], Level{SKU: item.SKU, Reserved: reserved[item.SKU]})); err != nil {
			return nil, err
		}
	}
	a := &Adjustment{Reason: r.Reason, ExternalID: r.ExternalID}
	if err := a.record(tx, by, outcomes); err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if err := o.store(tx, a); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// lock returns the SKUs that are tracked, and keeps other writes from changing them.
func (s *Survey) lock(tx *store.Tx, skus []string) (map[string]Level, error) {
	if len(s.skus) > 0 {
		if err := tx.Lock(trackingLock, lockWait); err != nil {
			return nil, err
		}
		return Levels(tx.Reader, skus)
	}
	if err := tx.LockShared(trackingLock); err != nil {
		return nil, err
	}
	// A guard on the version would lose to the checkouts of a popular SKU again and again.
	for _, sku := range slices.Sorted(slices.Values(skus)) {
		if err := tx.Exec(`UPDATE stock SET version = version WHERE sku = ?`, sku); err != nil {
			return nil, err
		}
	}
	return Levels(tx.Reader, skus)
}

// apply works out what the item does to a level, whose version is 0 if the SKU is not tracked yet.
func (item *Item) apply(level Level) (outcome, error) {
	if item.Expected != nil && *item.Expected != level.OnHand {
		stale := problem.Conflict.New("The SKU %q has %d on hand, not %d.", item.SKU, level.OnHand, *item.Expected)
		if level.Version > 0 {
			stale = stale.With("current", level).With("current_version", level.Version)
		}
		return outcome{}, stale
	}
	o := outcome{Level: level, Count: item.Count, Delta: item.Delta, Tracked: true}
	if item.PlusReserved {
		o.Count = new(max(0, *item.Count+level.Reserved))
	}
	if o.Count != nil {
		o.Delta = *o.Count - level.OnHand
	}
	o.OnHand += o.Delta
	o.Available = o.OnHand - o.Reserved
	if o.Delta != 0 || level.Version == 0 {
		o.Version++
	}
	if o.Delta < 0 && o.OnHand < 0 {
		return o, problem.QuantityOutOfRange.New("The SKU %q has %d on hand, so %d cannot be taken away.", o.SKU, level.OnHand, -o.Delta)
	}
	return o, checkRange(o.SKU, o.OnHand)
}

// store writes the outcome. A count that only confirms what was known leaves no movement.
func (o *outcome) store(tx *store.Tx, a *Adjustment) (err error) {
	switch {
	case o.ID == 0:
		err = tx.Exec(`INSERT INTO stock (sku, folded, on_hand, reserved, shortfall, version, since)
			VALUES (?, ?, ?, ?, ?, 1, (SELECT COALESCE(max(id), 0) FROM stock_movements))`,
			o.SKU, strings.ToLower(o.SKU), o.OnHand, o.Reserved, max(0, -o.Available))
	case o.Delta == 0 && o.Tracked:
		return nil
	case o.Tracked:
		err = shift(tx, o.SKU, o.Delta, 0)
	default:
		err = tx.Update(`UPDATE stock SET on_hand = 0, reserved = 0 WHERE sku = ?`, o.SKU)
	}
	if err != nil {
		return err
	}
	m := movement{SKU: o.SKU, Kind: o.kind(), Delta: o.Delta, AdjustmentID: &a.ID, Actor: a.Actor}
	return m.record(tx)
}

func (o *outcome) kind() string {
	switch {
	case !o.Tracked:
		return kindTrackingEnded
	case o.Count != nil:
		return kindCount
	}
	return kindDelta
}

// record stores the adjustment and its event.
func (a *Adjustment) record(tx *store.Tx, by events.Source, outcomes []outcome) error {
	items, err := json.Marshal(outcomes)
	if err != nil {
		return err
	}
	a.Items, a.Actor, a.CreatedAt = store.JSON(items), by.Actor, tx.Now()
	if err := tx.Insert(&a.ID, `INSERT INTO stock_adjustments (items, reason, external_id, actor, created_at) VALUES (?, ?, ?, ?, ?)`,
		a.Items, a.Reason, a.ExternalID, a.Actor, a.CreatedAt); err != nil {
		return err
	}
	return events.Append(tx, by, events.Change{
		Type: events.StockAdjusted, Subject: events.Subject("adjustment", a.ID), Version: 1,
		Data: struct {
			Items      store.JSON `json:"items"`
			Reason     *string    `json:"reason"`
			ExternalID *string    `json:"external_id"`
		}{a.Items, a.Reason, a.ExternalID},
	})
}

// untrack forgets a SKU and its reservations. A last movement takes on_hand to 0, so that the sum is right if it comes back.
func untrack(tx *store.Tx, by events.Source, sku string) error {
	if err := tx.Lock(trackingLock, lockWait); err != nil {
		return err
	}
	levels, err := Levels(tx.Reader, []string{sku})
	if err != nil {
		return err
	}
	level, tracked := levels[sku]
	if !tracked {
		return problem.NotFound.New("The SKU %.255q is not tracked.", sku)
	}
	var a Adjustment
	last := outcome{Level: Level{ID: level.ID, SKU: sku, Version: level.Version + 1}, Delta: -level.OnHand}
	if err := a.record(tx, by, []outcome{last}); err != nil {
		return err
	}
	if err := last.store(tx, &a); err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM stock_reservations WHERE sku = ?`, sku); err != nil {
		return err
	}
	return tx.Update(`DELETE FROM stock WHERE sku = ?`, sku)
}
