package payments

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/pace"
	"orderd/orders"
	"orderd/problem"
)

const (
	// expiryInterval is how late a pending payment may expire on an idle server.
	expiryInterval = 250 * time.Millisecond
	expiryPage     = 1000
	// expiriesAtOnce leaves most of PostgreSQL's connections to requests.
	expiriesAtOnce = 8
	// expiryBackoff keeps an expiry that fails from filling the log.
	expiryBackoff = 30 * time.Second
	// statementLife is how long what Stripe said waits for its payment. Stripe can resend an event for 30 days.
	statementLife = 60 * 24 * time.Hour
)

// Run ends pending payments as they expire, and prunes what Stripe said about other products' payments, until ctx ends.
// Every node runs it: the order's lock and a second look make each expiry happen once.
func (s *Service) Run(ctx context.Context) {
	var pruning sync.WaitGroup
	defer pruning.Wait()
	pruning.Go(func() {
		s.db.Sweep(ctx, `DELETE FROM stripe_statements WHERE unused_since IS NOT NULL AND external_id IN (
			SELECT external_id FROM stripe_statements WHERE unused_since < ? LIMIT ?)`, statementLife)
	})
	pace.Every(ctx, expiryInterval, func() {
		if err := s.expireDue(ctx); err != nil && !problem.Unavailable.Matches(err) && ctx.Err() == nil {
			slog.ErrorContext(ctx, "a pending payment could not expire, and will be tried again", "error", err)
			pace.Sleep(ctx, expiryBackoff)
		}
	})
}

// expireDue passes once over the pending payments that are due. It pages by key and leaves out leased orders,
// so those that cannot end now never stand in the way of the rest.
func (s *Service) expireDue(ctx context.Context) error {
	var ending errgroup.Group
	ending.SetLimit(expiriesAtOnce)
	now := s.db.Now()
	for after := new(Pending); ; {
		var due []*Pending
		err := s.db.Read(ctx).Select(&due, selectPendings+` WHERE ended_at IS NULL AND expires_at <= ? AND (expires_at, id) > (?, ?)
				AND NOT EXISTS (SELECT 1 FROM leases WHERE name = 'order:' || order_id AND leases.expires_at > ?)
			ORDER BY expires_at, id LIMIT ?`, now, after.ExpiresAt, after.ID, now, expiryPage)
		for _, p := range due {
			ending.Go(func() error { return s.expire(ctx, p) })
		}
		if err != nil || len(due) < expiryPage {
			return errors.Join(err, ending.Wait())
		}
		after = due[expiryPage-1]
	}
}

func (s *Service) expire(ctx context.Context, due *Pending) error {
	_, err := s.orders.Update(ctx, commit.System("timer", events.NewRequestID()), due.OrderID, func(e *orders.Edit) error {
		t, err := lockTrail(e.Tx, due.Provider, due.ExternalID)
		switch {
		case err != nil || t.openPending() == nil || t.pending.ID != due.ID:
			return err
		case t.payment != nil: // on another order
			return bookOf(e).endPending(t.pending, outcomePaid)
		}
		return bookOf(e).endPending(t.pending, outcomeExpired)
	})
	if err == nil || problem.Locked.Matches(err) {
		return nil // if it is still due, the next pass finds it
	}
	return fmt.Errorf("order %d: %w", due.OrderID, err)
}
