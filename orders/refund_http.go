package orders

import (
	"fmt"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

var refundList = httpapi.List[Refund]{
	Name: "refunds", Select: selectRefunds, Order: "id", Key: func(r *Refund) []int64 { return []int64{r.ID} },
}

type refundInput struct {
	Amount     httpapi.Opt[int64] `json:"amount"`
	ExternalID *string            `json:"external_id"`
	Reason     *string            `json:"reason"`
}

func (in *refundInput) Check(f *httpapi.Faults) {
	f.Amount("/amount", in.Amount)
	f.Name("/external_id", in.ExternalID)
	f.Text("/reason", in.Reason, httpapi.MaxNote)
}

func (s *Service) refund(r *httpapi.Request) (httpapi.Answer, error) {
	var in refundInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	if err != nil {
		return httpapi.Answer{}, err
	}
	c, err := callOf(r)
	if err == nil {
		err = c.key.Require(in.ExternalID)
	}
	if err != nil {
		return httpapi.Answer{}, err
	}
	lock := func(tx *store.Tx) (*Payment, error) {
		p, err := httpapi.Fetch[Payment](tx.Reader, "payment", selectPayment, r.PathID)
		if err != nil || p.OrderID != nil { // its order's lock covers it
			return p, err
		}
		return lockPayment(tx, p.Provider, *p.ExternalID)
	}
	return s.keys.AroundLock(r.Context(), c.key, func() (httpapi.Answer, error) {
		return s.writePayment(r.Context(), c, lock, func(e *edit, p *Payment) error {
			if p.Provider == s.selfReporting {
				return problem.NotRefundable.New("Refund this payment at %s, which then tells orderd.", p.Provider)
			}
			return e.refundOnce(version, p, &Refund{Amount: in.Amount.Value, ExternalID: in.ExternalID, Reason: in.Reason})
		})
	})
}

// refundOnce makes a refund, unless the payment has one with the same external id.
func (e *edit) refundOnce(version httpapi.Version, p *Payment, r *Refund) error {
	var first Refund
	switch repeat, err := e.tx.Find(&first, selectRefunds+` WHERE payment_id = ? AND external_id = ?`, p.ID, r.ExternalID); {
	case err != nil:
		return err
	case repeat && first.Amount != r.Amount:
		return problem.Duplicate.New("Refund %d has this external_id, with another amount.", first.ID)
	case repeat:
		e.answer = httpapi.OK(&first)
		return nil
	}
	if err := e.expect(version); err != nil {
		return err
	}
	err := e.refund(p, r)
	e.answer = httpapi.Created(fmt.Sprintf("/payments/%d/refunds", p.ID), r.ID, r)
	return err
}

func (s *Service) refunds(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := httpapi.Fetch[Payment](s.db.Read(r.Context()), "payment", selectPayment, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return refundList.Answer(r, s.db, nil, httpapi.Where("payment_id = ?", r.PathID))
}

func (s *Service) getRefund(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("refund")
	if err != nil {
		return httpapi.Answer{}, err
	}
	refund, err := httpapi.Fetch[Refund](s.db.Read(r.Context()), "refund", selectRefunds+` WHERE id = ?`, id)
	if err == nil && refund.PaymentID != r.PathID {
		err = httpapi.NotFound("refund", id)
	}
	return httpapi.OK(refund), err
}
