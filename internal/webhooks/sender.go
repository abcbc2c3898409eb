package webhooks

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/events"
	"orderd/internal/store"
)

const (
	// lanes is the most requests that a receiver has in flight. A subject keeps to one lane, so its events go in order.
	lanes = 16
	// roundBytes bounds the events that a round holds in memory.
	roundBytes = 4 << 20
	// roundTime is for how long a round starts requests, and so bounds what is sent again after a crash.
	roundTime = time.Second
	// duePoll is how often to look for retries that have fallen due, or were asked for on any node.
	duePoll = 250 * time.Millisecond
	// A delivery that fails waits firstRetry, and twice as long each time, up to lastRetry.
	firstRetry, lastRetry = time.Second, time.Hour
	// A receiver that takes nothing is left alone for firstPause, and twice as long each time. lastPause is short
	// because it is also how long a receiver that is well again may wait.
	firstPause, lastPause = 100 * time.Millisecond, 10 * time.Second
)

var (
	attempts = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_webhook_attempts_total", Help: "Requests sent to webhook receivers.",
	}, []string{"result"})

	laneSeed = maphash.MakeSeed()
)

// job is a delivery that is due, with its event.
type job struct {
	events.Event
	outcome

	Attempts  int        `db:"attempts"`
	ExpiresAt store.Time `db:"expires_at"`
}

// send delivers to one receiver, in rounds, until ctx ends.
func (s *Service) send(ctx context.Context, hook *Webhook, queued signal) {
	to, err := newReceiver(hook, s.guard)
	if err != nil {
		s.report(ctx, "a webhook's stored secret is damaged", err)
		return
	}
	defer to.client.CloseIdleConnections()

	for failedRounds := 0; ctx.Err() == nil; {
		taken, refused, err := s.round(ctx, hook, to, failedRounds)
		switch {
		case err != nil:
			s.report(ctx, "cannot deliver webhooks", err)
			events.Sleep(ctx, firstRetry)
		case taken > 0:
			failedRounds = 0
		case refused > 0:
			events.Sleep(ctx, backOff(firstPause, lastPause, failedRounds))
			failedRounds++
		default:
			select {
			case <-queued:
			case <-time.After(duePoll):
			case <-ctx.Done():
			}
		}
	}
}

// round sends what is due and records what came of it.
//
// After a round in which nothing was taken, it sends one delivery, however many wait. Every other time that is the newest,
// or a run of events that the receiver rejects would pass for an outage and hold up those that it takes.
func (s *Service) round(ctx context.Context, hook *Webhook, to *receiver, failedRounds int) (taken, refused int, err error) {
	started := s.db.Now()
	jobs, err := s.due(ctx, hook.ID, started, failedRounds > 0 && failedRounds%2 == 0)
	if err != nil || len(jobs) == 0 {
		return 0, 0, err
	}
	live := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.ExpiresAt <= started })
	if failedRounds > 0 {
		live = live[:min(1, len(live))]
	}
	deliver(ctx, to, live)
	var failure string
	for _, j := range live {
		if j.failure != "" {
			refused, failure = refused+1, j.failure
		} else if j.status != 0 {
			taken++
		}
	}
	attempts.WithLabelValues("delivered").Add(float64(taken))
	attempts.WithLabelValues("failed").Add(float64(refused))
	if refused > 0 {
		s.log.WarnContext(ctx, "webhook deliveries failed", "webhook", hook.ID, "count", refused, "error", failure)
	}

	// What was delivered is recorded even at shutdown, so that it is not sent again.
	return taken, refused, s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return record(tx, hook.ID, jobs, started) })
}

func (s *Service) due(ctx context.Context, webhookID int64, now store.Time, newest bool) (jobs []*job, err error) {
	order, limit := "next_attempt_at, id", batch
	if newest {
		order, limit = "id + 0 DESC", 1 // The sum keeps a planner from looking through all that was delivered.
	}
	query := `SELECT attempts, expires_at, ` + events.Columns + ` FROM (
			SELECT id AS delivery, attempts, expires_at, next_attempt_at FROM deliveries
			WHERE webhook_id = ? AND next_attempt_at <= ? ORDER BY ` + order + ` LIMIT ?
		) d JOIN events ON position = delivery ORDER BY next_attempt_at, delivery`
	size := 0
	err = store.Each(s.db.Read(ctx), query, []any{webhookID, now, limit}, func(j *job) bool {
		jobs, size = append(jobs, j), size+len(j.Data)
		return size < roundBytes
	})
	return jobs, err
}

// deliver fills in the outcome of the jobs that it gets to. A lane stops at its first failure.
func deliver(ctx context.Context, to *receiver, jobs []*job) {
	byLane := map[uint64][]*job{}
	for _, j := range jobs {
		lane := maphash.String(laneSeed, j.Subject) % lanes
		byLane[lane] = append(byLane[lane], j)
	}
	var wg sync.WaitGroup
	for _, lane := range byLane {
		wg.Go(func() {
			started := time.Now()
			for _, j := range lane {
				result := to.post(ctx, &j.Event)
				if result.status == 0 && ctx.Err() != nil {
					return // We hung up, so this is not the receiver's failure.
				}
				if j.outcome = result; j.failure != "" || time.Since(started) > roundTime {
					return
				}
			}
		})
	}
	wg.Wait()
}

// record stores a round's outcomes. It leaves alone a delivery that someone has asked to retry since the round started.
func record(tx *store.Tx, webhookID int64, jobs []*job, started store.Time) error {
	const (
		// COALESCE keeps a planner on the primary key: the index of what is due looks empty until there is a backlog.
		which     = ` WHERE webhook_id = ? AND id = ? AND COALESCE(next_attempt_at <= ?, false)`
		attempted = `UPDATE deliveries SET attempts = attempts + 1, status = ?, next_attempt_at = ?,
			last_status = NULLIF(?, 0), last_error = NULLIF(?, '')` + which
	)
	for _, j := range jobs {
		var err error
		switch {
		case j.ExpiresAt <= started:
			err = tx.Exec(`UPDATE deliveries SET status = 'failed', next_attempt_at = NULL`+which, webhookID, j.Position, started)
		case j.failure != "":
			next := min(tx.Now().Add(backOff(firstRetry, lastRetry, j.Attempts)), j.ExpiresAt)
			err = tx.Exec(attempted, "pending", next, j.status, j.failure, webhookID, j.Position, started)
		case j.status != 0:
			err = tx.Exec(attempted, "delivered", nil, j.status, "", webhookID, j.Position, started)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// backOff doubles first for each earlier failure, up to last. It takes off up to a fifth, so that retries spread out.
func backOff(first, last time.Duration, failures int) time.Duration {
	wait := min(first<<min(failures, 20), last)
	return wait - rand.N(wait/5) //nolint:gosec // only jitter
}
