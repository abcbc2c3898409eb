package webhooks

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/events"
	"orderd/internal/store"
)

const (
	// roundBytes bounds the events that a round reads into memory.
	roundBytes = 4 << 20
	// A delivery that fails waits firstRetry, and twice as long each time, up to lastRetry.
	firstRetry, lastRetry = time.Second, time.Hour
)

var attempts = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "orderd_webhook_attempts_total", Help: "Requests sent to webhook receivers.",
}, []string{"result"})

// job is a delivery that is due, with its event.
type job struct {
	events.Event
	outcome

	Attempts  int        `db:"attempts"`
	ExpiresAt store.Time `db:"expires_at"`
	readAt    store.Time
}

func (j *job) expired() bool { return j.ExpiresAt <= j.readAt }

// choice says which of the deliveries that are due to take.
type choice struct {
	order string
	limit int
}

var (
	longestDue = choice{"next_attempt_at, id", batch}
	// newestUntried is the newest of the least tried.
	newestUntried = choice{"attempts, id DESC", 1}
	// lastRetried relies on a retry by request, which puts a delivery's expiry later than its creation did.
	lastRetried = choice{"expires_at - created_at > " + strconv.FormatInt(retryFor.Microseconds(), 10) + " DESC, expires_at DESC, id", 1}
)

// due returns deliveries that are due, but none of a busy subject.
func (s *Service) due(ctx context.Context, webhookID int64, busy []string, which choice) (jobs []*job, err error) {
	query := `SELECT attempts, expires_at, ` + events.Columns + ` FROM (
			SELECT id AS delivery, attempts, expires_at, next_attempt_at FROM deliveries
			WHERE webhook_id = ? AND next_attempt_at <= ?
				AND ` + subjectOfDelivery + ` NOT IN (''` + strings.Repeat(", ?", len(busy)) + `)
			ORDER BY ` + which.order + ` LIMIT ?
		) d JOIN events ON position = delivery ORDER BY next_attempt_at, delivery`
	now, size := s.db.Now(), 0
	args := []any{webhookID, now}
	for _, subject := range busy {
		args = append(args, subject)
	}
	err = store.Each(s.db.Read(ctx), query, append(args, which.limit), func(j *job) bool {
		j.readAt = now
		jobs, size = append(jobs, j), size+len(j.Data)
		return size < roundBytes
	})
	return jobs, err
}

// record counts and stores what came of jobs, even if ctx has ended.
func (s *Service) record(ctx context.Context, webhookID int64, jobs []*job) error {
	if len(jobs) == 0 {
		return nil
	}
	taken, refused, failure := 0, 0, ""
	for _, j := range jobs {
		if j.failure != "" {
			refused, failure = refused+1, j.failure
		} else if j.status != 0 {
			taken++
		}
	}
	attempts.WithLabelValues("delivered").Add(float64(taken))
	attempts.WithLabelValues("failed").Add(float64(refused))
	if refused > 0 {
		s.log.WarnContext(ctx, "webhook deliveries failed", "webhook", webhookID, "count", refused, "error", failure)
	}
	return s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for _, j := range jobs {
			if err := j.save(tx, webhookID); err != nil {
				return err
			}
		}
		return nil
	})
}

// save leaves alone a delivery that someone has asked to retry since it was read.
func (j *job) save(tx *store.Tx, webhookID int64) error {
	const (
		// COALESCE keeps a planner on the primary key: the index of what is due looks empty until there is a backlog.
		which     = ` WHERE webhook_id = ? AND id = ? AND COALESCE(next_attempt_at <= ?, false)`
		attempted = `UPDATE deliveries SET attempts = attempts + 1, status = ?, next_attempt_at = ?,
			last_status = NULLIF(?, 0), last_error = NULLIF(?, '')` + which
	)
	switch {
	case j.expired():
		return tx.Exec(`UPDATE deliveries SET status = 'failed', next_attempt_at = NULL`+which, webhookID, j.Position, j.readAt)
	case j.failure != "":
		wait := max(backOff(firstRetry, lastRetry, j.Attempts), j.wait)
		next := min(tx.Now().Add(wait), j.ExpiresAt)
		return tx.Exec(attempted, "pending", next, j.status, j.failure, webhookID, j.Position, j.readAt)
	case j.status != 0:
		return tx.Exec(attempted, "delivered", nil, j.status, "", webhookID, j.Position, j.readAt)
	default:
		return nil
	}
}

// backOff doubles first for each earlier failure, up to last. It takes off up to a fifth, so that retries spread out.
func backOff(first, last time.Duration, failures int) time.Duration {
	wait := min(first<<min(failures, 20), last)
	return wait - rand.N(wait/5) //nolint:gosec // only jitter
}
