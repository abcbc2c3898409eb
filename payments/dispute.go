package payments

import (
	"maps"
	"slices"

	"orderd/internal/events"
	"orderd/orders"
)

// followDisputes records each dispute that has opened or closed since the statement before.
func (c *reconciler) followDisputes() error {
	states := map[string]string{} // of each dispute, as far as it is recorded
	for id, dispute := range c.before.Disputes {
		states[id] = dispute.State
	}
	for _, id := range slices.Sorted(maps.Keys(c.said.Disputes)) {
		// One that is first heard of as closed is opened first, so that the history is the same in either order.
		state := c.said.Disputes[id].State
		steps := []string{state}
		if states[id] == "" {
			steps = []string{DisputeOpen, state}
		}
		for _, step := range steps {
			if states[id] == step {
				continue
			}
			states[id] = step
			if err := c.recordDispute(id, states); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordDispute records that a dispute has the state that states now gives it.
func (c *reconciler) recordDispute(id string, states map[string]string) error {
	p, dispute, state := c.payment, c.said.Disputes[id], states[id]
	all := slices.Collect(maps.Values(states))
	gravest := DisputeWon
	for _, graver := range []string{DisputeLost, DisputeOpen} {
		if slices.Contains(all, graver) {
			gravest = graver
		}
	}
	if err := c.alter(p, func() { p.Dispute = &gravest }); err != nil {
		return err
	}
	eventType := events.PaymentDisputeClosed
	if state == DisputeOpen {
		eventType = events.PaymentDisputed
	}
	if state == DisputeOpen && c.order != nil {
		c.order.Undismiss(orders.FlagDisputed)
	}
	if err := c.recordOn(p, eventType, struct {
		PaymentID int64  `json:"payment_id"`
		DisputeID string `json:"dispute_id"`
		Amount    int64  `json:"amount"`
		Currency  string `json:"currency"`
		Status    string `json:"status"`
	}{p.ID, id, dispute.Amount, p.Currency, state}); err != nil {
		return err
	}

	chargeback := c.named(id)
	switch charged := chargeback != nil && chargeback.ReversedAt == nil; {
	case state == DisputeLost && !charged:
		_, err := c.add(kindChargeback, &id, dispute.Amount, dispute.At)
		return err
	case state != DisputeLost && charged && bool(chargeback.Reported):
		return c.reverseRefund(p, chargeback, reasonNotLost)
	}
	return nil
}
