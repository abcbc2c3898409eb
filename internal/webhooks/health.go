package webhooks

import (
	"cmp"
	"context"
	"time"

	"orderd/internal/store"
)

const (
	// A receiver is down after so many signs of an outage in a row. One bad event takes hours to give as many.
	downAfter = 16
	// Probes of a receiver that is down are firstProbeGap apart, and twice as far each time. lastProbeGap is short
	// because it is also how long a receiver that is well again may wait.
	firstProbeGap, lastProbeGap = 100 * time.Millisecond, 10 * time.Second
)

// condition is what is stored of a receiver's health, for admins to see and for the next sender to go on from. 0 stands for NULL.
type condition struct{ downSince, pausedUntil store.Time }

// health is what a sender has learnt of its receiver, and decides from that when to send.
type health struct {
	condition

	db        *store.DB
	webhookID int64
	stored    condition

	outages, probes int // since the receiver last showed that it is up
	nextProbe       time.Time
	// triedAt is when the latest attempt began. A retry that was asked for before then has been served.
	triedAt store.Time
}

func loadHealth(db *store.DB, hook *Webhook) *health {
	never := new(store.Time)
	stored := condition{*cmp.Or(hook.DownSince, never), *cmp.Or(hook.PausedUntil, never)}
	return &health{condition: stored, db: db, webhookID: hook.ID, stored: stored, triedAt: hook.RetriedAt}
}

func (h *health) down() bool   { return h.downSince != 0 }
func (h *health) paused() bool { return h.pausedUntil != 0 }

func (h *health) learn(j *job) {
	h.triedAt = max(h.triedAt, j.readAt)
	if !j.outage() {
		if j.status != 0 {
			h.downSince, h.outages, h.probes, h.nextProbe = 0, 0, 0, time.Time{}
		}
		return
	}
	h.outages++
	if h.outages >= downAfter && !h.down() {
		h.downSince = h.db.Now()
	}
	if j.wait > 0 {
		h.pausedUntil = max(h.pausedUntil, h.db.Now().Add(j.wait))
	}
}

func (h *health) probed() {
	h.nextProbe = time.Now().Add(backOff(firstProbeGap, lastProbeGap, h.probes))
	h.probes++
}

// next says which deliveries to send now, or nil if the receiver is to be left alone.
func (h *health) next(ctx context.Context) (*choice, error) {
	retried, err := h.takeRetry(ctx)
	if err != nil {
		return nil, err
	}
	if retried || h.pausedUntil <= h.db.Now() {
		h.pausedUntil = 0
	}
	switch {
	case retried && h.down():
		return &lastRetried, nil
	case h.paused() || time.Now().Before(h.nextProbe):
		return nil, nil //nolint:nilnil // waiting is no error
	case h.down() && h.probes%2 == 0:
		return &newestUntried, nil
	default:
		return &longestDue, nil
	}
}

// takeRetry reports, once, that an admin has asked for a retry that would otherwise have to wait.
func (h *health) takeRetry(ctx context.Context) (bool, error) {
	if !h.down() && !h.paused() {
		return false, nil
	}
	found, err := h.db.Read(ctx).Find(&h.triedAt, `SELECT retried_at FROM webhooks WHERE id = ? AND retried_at > ?`, h.webhookID, h.triedAt)
	return found, err
}

// save stores the condition if it has changed, even if ctx has ended.
func (h *health) save(ctx context.Context) error {
	if h.condition == h.stored {
		return nil
	}
	err := h.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		return tx.Exec(`UPDATE webhooks SET down_since = NULLIF(CAST(? AS BIGINT), 0), paused_until = NULLIF(CAST(? AS BIGINT), 0) WHERE id = ?`,
			h.downSince, h.pausedUntil, h.webhookID)
	})
	if err == nil {
		h.stored = h.condition
	}
	return err
}
