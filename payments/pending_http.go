package payments

import (
	"fmt"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/orders/api"
	"orderd/problem"
)

type pendingInput struct {
	providerInput

	ExpiresAt *string `json:"expires_at"`

	expiresAt store.Time
}

func (in *pendingInput) Check(f *httpapi.Faults) {
	in.providerInput.Check(f)
	in.expiresAt = checkTime(f, "/expires_at", in.ExpiresAt)
}

func (s *Service) notePending(r *httpapi.Request) (httpapi.Answer, error) {
	var in pendingInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	if err != nil {
		return httpapi.Answer{}, err
	}
	return api.Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) {
		t, err := lockTrail(e.Tx, in.Provider.Value, in.ExternalID.Value)
		if err != nil {
			return httpapi.Answer{}, err
		}
		return bookOf(e).notePending(version, t, &Pending{Amount: in.Amount.Value, Currency: in.Currency.Value, ExpiresAt: in.expiresAt})
	})
}

// notePending adds a pending payment once. A repeat that comes after it has ended does not bring it back.
func (b book) notePending(version events.Version, t *trail, p *Pending) (httpapi.Answer, error) {
	if first := t.pending; first != nil {
		same := first.OrderID == b.order.ID && first.Amount == p.Amount && first.Currency == p.Currency
		renewed := first.EndedAt != nil && p.ExpiresAt != 0 && p.ExpiresAt != first.ExpiresAt
		switch {
		case same && !renewed:
			return httpapi.OK(first), nil
		case first.EndedAt == nil:
			return httpapi.Answer{}, problem.Duplicate.New(
				"Pending payment %d of order %d has this provider and external_id, with another order, amount or currency.", first.ID, first.OrderID)
		}
	}
	switch stale := b.order.Expect(version); {
	case stale != nil:
		return httpapi.Answer{}, stale
	case b.order.PendingPayments >= maxPayments:
		return httpapi.Answer{}, problem.AmountOutOfRange.New("Order %d has %d pending payments, and may have no more.", b.order.ID, maxPayments)
	case !b.pendingFits(p):
		return httpapi.Answer{}, problem.AmountOutOfRange.New("The pending payments would add up to more than %d.", orders.MaxAmount)
	}
	if err := b.addPending(t, p); err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.Created(fmt.Sprintf("/orders/%d/pending-payments", b.order.ID), p.ID, p), b.catchUp(t)
}

// catchUp applies what Stripe said before the trail's pending payment was noted, as if it had been said afterwards.
func (b book) catchUp(t *trail) error {
	unmatched := t.payment != nil && t.orderID() == 0
	unrecorded := t.payment == nil && t.said.Received != nil && t.orderID() == b.order.ID
	switch {
	case t.said.failedAfter(b.tx.Now()):
		return b.stopWaiting(t, outcomeFailed)
	case !unmatched && !unrecorded:
		return nil
	}
	if err := b.followPayment(t, &t.said); err != nil {
		return err
	}
	return t.saveStatement(b.tx)
}

func (s *Service) getPending(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("pending")
	if err != nil {
		return httpapi.Answer{}, err
	}
	p, err := fetchPending(s.db.Read(r.Context()), r.PathID, id)
	return httpapi.OK(p), err
}

func (s *Service) removePending(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("pending")
	if err != nil {
		return httpapi.Answer{}, err
	}
	if _, err := r.Query(); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	if err != nil {
		return httpapi.Answer{}, err
	}
	return api.Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) {
		p, err := fetchPending(e.Tx.Reader, e.ID, id)
		if err != nil || p.EndedAt != nil {
			return httpapi.NoContent(), err
		}
		if err := e.Expect(version); err != nil {
			return httpapi.Answer{}, err
		}
		return httpapi.NoContent(), bookOf(e).endPending(p, outcomeRemoved)
	})
}
