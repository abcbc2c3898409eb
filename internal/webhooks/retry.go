package webhooks

import (
	"cmp"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// makeDue makes a delivery due now, with a new three days to succeed in.
const makeDue = `UPDATE deliveries SET status = 'pending', next_attempt_at = ?, expires_at = ? WHERE webhook_id = ? AND id = ?`

type nothing struct{}

func (*nothing) Check(*httpapi.Faults) {}

// retryOne sends a delivery again, whatever its status.
func (s *Service) retryOne(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("delivery")
	if err := cmp.Or(r.Decode(&nothing{}), err); err != nil {
		return httpapi.Answer{}, err
	}
	var d Delivery
	err = s.db.Write(r.Context(), func(tx *store.Tx) error {
		if err := markRetried(tx, r.PathID); err != nil {
			return err
		}
		found, err := tx.Find(&d, makeDue+` RETURNING `+deliveryColumns, tx.Now(), tx.Now().Add(retryFor), r.PathID, id)
		if err == nil && !found {
			return problem.Missing("delivery", id)
		}
		return err
	})
	return httpapi.OK(&d), err
}

// retryAll sends again all that is failed or pending. It takes a write for each batch, so that a long outage's backlog
// holds up no order. If it stops half way, asking again does no harm.
func (s *Service) retryAll(r *httpapi.Request) (httpapi.Answer, error) {
	if err := r.Decode(&nothing{}); err != nil {
		return httpapi.Answer{}, err
	}
	retried, after := 0, int64(0)
	for {
		var ids []int64
		if err := s.db.Write(r.Context(), func(tx *store.Tx) (err error) {
			ids, err = retryBatch(tx, r.PathID, after)
			return err
		}); err != nil {
			return httpapi.Answer{}, err
		}
		retried += len(ids)
		if len(ids) < batch {
			return httpapi.OK(map[string]int{"retried": retried}), nil
		}
		after = ids[batch-1]
	}
}

func retryBatch(tx *store.Tx, webhookID, after int64) (ids []int64, err error) {
	if err := markRetried(tx, webhookID); err != nil {
		return nil, err
	}
	// Each status is asked for apart, so that its partial index passes over what was delivered.
	if err := tx.Select(&ids, `
		SELECT id FROM (SELECT id FROM deliveries WHERE status = 'failed' AND webhook_id = ? AND id > ? ORDER BY id LIMIT ?) f
		UNION ALL
		SELECT id FROM (SELECT id FROM deliveries WHERE status = 'pending' AND webhook_id = ? AND id > ? ORDER BY id LIMIT ?) p
		ORDER BY id LIMIT ?`, webhookID, after, batch, webhookID, after, batch, batch); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if err := tx.Exec(makeDue+` AND status <> 'delivered'`, tx.Now(), tx.Now().Add(retryFor), webhookID, id); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// markRetried tells the webhook's sender, on whichever node, not to wait for a receiver that is down or has asked for a pause.
func markRetried(tx *store.Tx, webhookID int64) error {
	found, err := tx.Find(new(int64), `UPDATE webhooks SET retried_at = ?, paused_until = NULL WHERE id = ? RETURNING id`, tx.Now(), webhookID)
	if err == nil && !found {
		return problem.Missing("webhook", webhookID)
	}
	return err
}
