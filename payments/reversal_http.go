package payments

import (
	"cmp"
	"fmt"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/problem"
)

// reasonInput is the body of a correction.
type reasonInput struct {
	Reason httpapi.Opt[string] `json:"reason"`
}

func (in *reasonInput) Check(f *httpapi.Faults) {
	f.Required("/reason", in.Reason.Set)
	f.NotBlank("/reason", in.Reason.Ptr())
	f.Text("/reason", in.Reason.Ptr(), httpapi.MaxNote)
}

func (s *Service) reversePayment(r *httpapi.Request) (httpapi.Answer, error) {
	var in reasonInput
	return s.changePayment(r, &in, func(b book, p *Payment, version events.Version) (httpapi.Answer, error) {
		switch stale := b.expect(version); {
		case p.ReversedAt != nil:
			return httpapi.Answer{}, problem.Duplicate.New("Payment %d was already reversed.", p.ID)
		case p.WalletID != nil:
			return httpapi.Answer{}, problem.NotRefundable.New("Payment %d came from a wallet. Refund it instead.", p.ID)
		case stale != nil:
			return httpapi.Answer{}, stale
		}
		if err := s.disinherit(b.tx, p, p.Refunded); err != nil {
			return httpapi.Answer{}, err
		}
		return httpapi.Created("/payments", p.ID, p), b.reversePayment(p, in.Reason.Value)
	})
}

func (s *Service) reverseRefund(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("refund")
	if err != nil {
		return httpapi.Answer{}, err
	}
	var in reasonInput
	return s.changePayment(r, &in, func(b book, p *Payment, version events.Version) (httpapi.Answer, error) {
		refund, err := fetchRefund(b.tx.Reader, p.ID, id)
		switch {
		case err != nil:
			return httpapi.Answer{}, err
		case refund.ReversedAt != nil:
			return httpapi.Answer{}, problem.Duplicate.New("Refund %d was already reversed.", id)
		}
		if err := cmp.Or(s.leftToStripe(p, refund), b.expect(version)); err != nil {
			return httpapi.Answer{}, err
		}
		if refund.Reported {
			if err := s.disinherit(b.tx, p, refund.Amount); err != nil {
				return httpapi.Answer{}, err
			}
		}
		return httpapi.Created(fmt.Sprintf("/payments/%d/refunds", p.ID), id, refund), b.reverseRefund(p, refund, in.Reason.Value)
	})
}
