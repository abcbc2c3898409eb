package orders

import (
	"context"
	"log/slog"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/pace"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// timerInterval is how late a timer may fire on an idle server.
	timerInterval = 200 * time.Millisecond
	timerPage     = 1000
	// On SQLite, timers that fire together share a commit. On PostgreSQL each takes a connection that requests need too.
	timersAtOnce       = 32
	timersAtOnceShared = 8
	// timerBackoff keeps an order whose timer fails from filling the log.
	timerBackoff = 30 * time.Second
	// resting is the time of a timer that was due and could not fire. The order's next change sets it again, and so does a start.
	resting = store.Time(math.MaxInt64)
)

type timer struct {
	OrderID int64      `db:"id"`
	At      store.Time `db:"timer_at"`
}

// Run fires timers until ctx ends. Every node runs it: the order's lock and a second look make each timer fire once.
func (s *Service) Run(ctx context.Context) {
	woken := false
	pace.Every(ctx, timerInterval, func() {
		if !woken {
			woken = s.wakeResting(ctx) == nil
		}
		if err := s.fireDue(ctx); err != nil && !problem.Unavailable.Matches(err) && ctx.Err() == nil {
			slog.ErrorContext(ctx, "timers could not be read", "error", err)
		}
	})
}

// wakeResting sets the resting timers again, as the workflow that blocked them may have changed.
func (s *Service) wakeResting(ctx context.Context) error {
	for after := int64(0); ; {
		var ids []int64
		err := s.db.Read(ctx).Select(&ids, `SELECT id FROM orders WHERE timer_at = ? AND id > ? ORDER BY id LIMIT ?`, resting, after, timerPage)
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
		if err := s.db.Write(ctx, func(tx *store.Tx) error {
			return tx.Exec(`UPDATE orders SET timer_at = due_at WHERE timer_at = ? AND id BETWEEN ? AND ?`, resting, ids[0], after)
		}); err != nil {
			return err
		}
	}
}

// fireDue passes once over the timers that are due. It pages by key and leaves out leased orders,
// so those that cannot fire now never stand in the way of the rest.
func (s *Service) fireDue(ctx context.Context) error {
	var firing errgroup.Group
	defer firing.Wait() //nolint:errcheck // each timer deals with its own error
	if firing.SetLimit(timersAtOnce); s.db.Shared() {
		firing.SetLimit(timersAtOnceShared)
	}
	now := s.db.Now()
	for after := (timer{At: math.MinInt64}); ; {
		var due []timer
		if err := s.db.Read(ctx).Select(&due, `SELECT id, timer_at FROM orders
			WHERE timer_at <= ? AND (timer_at, id) > (?, ?)
				AND NOT EXISTS (SELECT 1 FROM leases WHERE name = 'order:' || orders.id AND expires_at > ?)
			ORDER BY timer_at, id LIMIT ?`,
			now, after.At, after.OrderID, now, timerPage); err != nil {
			return err
		}
		for _, t := range due {
			firing.Go(func() error {
				s.fireTimer(ctx, t)
				return nil
			})
		}
		if len(due) < timerPage || ctx.Err() != nil {
			return nil
		}
		after = due[timerPage-1]
	}
}

func (s *Service) fireTimer(ctx context.Context, t timer) {
	call := commit.System("timer", events.NewRequestID())
	_, err := s.Update(ctx, call, t.OrderID, (*Edit).timeOut)
	if err == nil || ctx.Err() != nil || problem.Locked.Matches(err) || (problem.Unavailable.Matches(err) && !store.Raced(err)) {
		return // if it is still due, the next pass finds it
	}
	slog.ErrorContext(ctx, "a timer failed, and will be tried again", "order", t.OrderID, "request_id", call.RequestID, "error", err)
	// If this fails too, the next try merely comes sooner.
	_ = s.db.Write(ctx, func(tx *store.Tx) error {
		return tx.Exec(`UPDATE orders SET timer_at = ? WHERE id = ? AND timer_at = ?`, tx.Now().Add(timerBackoff), t.OrderID, t.At)
	})
}
