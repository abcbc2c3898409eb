package payments

import (
	"context"

	"orderd/internal/store"
)

// AdmitsMode reports whether an event of Stripe's live mode, or of its test mode, counts. The first live event
// shuts test events out of this database for good: they would pay real orders with a test card.
func (s *Service) AdmitsMode(ctx context.Context, live bool) (bool, error) {
	if s.seenLive.Load() {
		return live, nil
	}
	var value int64
	seen, err := s.db.Read(ctx).Find(&value, `SELECT value FROM counters WHERE name = 'stripe_live'`)
	if live && !seen && err == nil {
		err = s.db.Write(ctx, func(tx *store.Tx) error {
			return tx.Exec(`INSERT INTO counters (name, value) VALUES ('stripe_live', 1) ON CONFLICT DO NOTHING`)
		})
		seen = err == nil
	}
	if seen {
		s.seenLive.Store(true)
	}
	return live || !seen, err
}
