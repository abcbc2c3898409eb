package stock

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"orderd/internal/store"
)

// Survey is what placed orders have open of SKUs that are about to be tracked. Finding that out reads every placed order,
// so it is done before the write. The write then reads again only the orders that have had an event since.
type Survey struct {
	orders Orders
	skus   map[string]bool
	// position is the last event that the survey is sure to reflect.
	position int64
	open     map[int64]Units
}

// Survey prepares an adjustment of the items. If all their SKUs are tracked already, it reads no order.
func (o Orders) Survey(from store.Reader, items []Item) (*Survey, error) {
	tracked, err := Levels(from, skusOf(items))
	if err != nil {
		return nil, err
	}
	s := &Survey{orders: o, skus: map[string]bool{}, open: map[int64]Units{}}
	for _, item := range items {
		if _, ok := tracked[item.SKU]; !ok {
			s.skus[item.SKU] = true
		}
	}
	if len(s.skus) == 0 {
		return s, nil
	}
	if err := from.Get(&s.position, `SELECT COALESCE(max(position), 0) FROM events`); err != nil {
		return nil, err
	}
	return s, o.placed(from, func(orders []Order) error {
		s.note(s.open, orders)
		return nil
	})
}

func (s *Survey) note(open map[int64]Units, orders []Order) {
	for _, o := range orders {
		maps.DeleteFunc(o.Open, func(sku string, _ int64) bool { return !s.skus[sku] })
		delete(open, o.ID)
		if len(o.Open) > 0 {
			open[o.ID] = o.Open
		}
	}
}

// current returns the survey's findings as of now. tx must hold the tracking lock alone.
func (s *Survey) current(tx *store.Tx) (map[int64]Units, error) {
	subjects, err := tx.SubjectsSince(s.position)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, subject := range subjects {
		if id, err := strconv.ParseInt(strings.TrimPrefix(subject, "order:"), 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	changed, err := s.orders.byID(tx.Reader, slices.Compact(ids))
	open := maps.Clone(s.open) // the write may run again
	s.note(open, changed)
	return open, err
}

// reserve stores what placed orders reserve of the items that are not among tracked, and returns the sums.
func (s *Survey) reserve(tx *store.Tx, items []Item, tracked map[string]Level) (Units, error) {
	untracked := func(sku string) bool { return tracked[sku].Version == 0 }
	if !slices.ContainsFunc(skusOf(items), untracked) {
		return Units{}, nil
	}
	if slices.ContainsFunc(items, func(item Item) bool { return untracked(item.SKU) && !s.skus[item.SKU] }) {
		// Its tracking has ended since the survey, which is rare enough to survey again while others wait.
		err := tx.Lock(trackingLock, lockWait)
		if err == nil {
			s, err = s.orders.Survey(tx.Reader, items)
		}
		if err != nil {
			return nil, err
		}
	}
	open, err := s.current(tx)
	if err != nil {
		return nil, err
	}
	reserved := Units{}
	for _, id := range slices.Sorted(maps.Keys(open)) {
		for sku, units := range open[id] {
			if !untracked(sku) {
				continue
			}
			reserved[sku] += units
			if err := checkRange(sku, reserved[sku]); err != nil {
				return nil, err
			}
			if err := (reservation{id, sku, units}).replace(tx, 0); err != nil {
				return nil, err
			}
		}
	}
	return reserved, s.orders.Rule.save(tx)
}
