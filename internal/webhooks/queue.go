package webhooks

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/events"
	"orderd/internal/pace"
	"orderd/internal/store"
)

const (
	// retryFor is how long a delivery is tried.
	retryFor = 72 * time.Hour
	// keepFor is how long its record stays after that, to be looked at and sent again.
	keepFor = 96 * time.Hour
	// batch is the most rows that one write touches, which holds the writer for a few milliseconds.
	batch = 512
	// backlogInterval is how stale the backlog metric may be. Counting takes time in proportion to the backlog.
	backlogInterval = 5 * time.Second
)

var backlog = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "orderd_webhook_backlog", Help: "Deliveries that are pending, over all webhooks and nodes.",
})

// enqueue makes deliveries of the next events, and moves the webhook's cursor past them.
func (s *Service) enqueue(ctx context.Context, hook *Webhook, queued signal) (more bool, err error) {
	head, err := events.Head(ctx, s.db)
	if err != nil {
		return false, err
	}
	var from int64
	if found, err := s.db.Read(ctx).Find(&from, `SELECT position FROM webhooks WHERE id = ?`, hook.ID); !found || from >= head {
		return false, err
	}
	upTo, err := events.Reach(s.db.Read(ctx), from, head, batch)
	if err != nil {
		return false, err
	}
	defer queued.send()
	return upTo < head, s.db.Write(ctx, func(tx *store.Tx) error {
		// This finds nothing if another node has moved the cursor, or the webhook is gone.
		moved, err := tx.Find(new(int64), `UPDATE webhooks SET position = ? WHERE id = ? AND position = ? RETURNING id`, upTo, hook.ID, from)
		if !moved {
			return err
		}
		// One import can make a million events, so only a webhook that names their type gets them.
		return tx.Exec(`INSERT INTO deliveries (webhook_id, id, type, status, next_attempt_at, expires_at, created_at)
			SELECT w.id, e.position, e.type, 'pending', ?, ?, ? FROM webhooks w, events e
			WHERE w.id = ? AND e.position > ? AND e.position <= ?
				AND ((w.types = '' AND e.type <> ?) OR ',' || w.types || ',' LIKE '%,' || e.type || ',%')`,
			tx.Now(), tx.Now().Add(retryFor), tx.Now(), hook.ID, from, upTo, events.OrderImported)
	})
}

func (s *Service) countBacklog(ctx context.Context) {
	const query = `SELECT count(*) FROM deliveries WHERE next_attempt_at IS NOT NULL AND webhook_id IN (SELECT id FROM webhooks)`
	pace.Every(ctx, backlogInterval, func() {
		var pending float64
		if s.db.Read(ctx).Get(&pending, query) == nil {
			backlog.Set(pending)
		}
	})
}

func (s *Service) prune(ctx context.Context) {
	s.db.Sweep(ctx, `DELETE FROM deliveries WHERE (webhook_id, id) IN (
		SELECT webhook_id, id FROM deliveries WHERE expires_at < ? ORDER BY expires_at LIMIT ?)`, keepFor)
}
