package payments

import (
	"cmp"
	"fmt"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders/api"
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
	if err := cmp.Or(err, r.RequireKeyOr(in.ExternalID)); err != nil {
		return httpapi.Answer{}, err
	}
	lock := func(tx *store.Tx) (*Payment, error) {
		p, err := store.Fetch[Payment](tx.Reader, "payment", selectPayment, r.PathID)
		if err != nil || p.OrderID != nil { // its order's lock covers it
			return p, err
		}
		return lockPayment(tx, p.Provider, *p.ExternalID)
	}
	var answer httpapi.Answer
	return r.Write(func(call *commit.Call) error {
		return api.ShowConflict(s.writePayment(r.Context(), call, lock, func(b book, p *Payment) (err error) {
			if p.Provider == s.selfReporting {
				return problem.NotRefundable.New("Refund this payment at %s, which then tells orderd.", p.Provider)
			}
			answer, err = b.refundOnce(version, p, &Refund{Amount: in.Amount.Value, ExternalID: in.ExternalID, Reason: in.Reason})
			return err
		}), s.orders.Flow, r.Caller)
	}, func() httpapi.Answer { return answer })
}

// refundOnce makes a refund, unless the payment has one with the same external id.
func (b book) refundOnce(version events.Version, p *Payment, r *Refund) (httpapi.Answer, error) {
	var first Refund
	repeat, err := b.tx.Find(&first, selectRefunds+` WHERE payment_id = ? AND external_id = ?`, p.ID, r.ExternalID)
	switch {
	case repeat && first.Amount != r.Amount:
		return httpapi.Answer{}, problem.Duplicate.New("Refund %d has this external_id, with another amount.", first.ID)
	case repeat || err != nil:
		return httpapi.OK(&first), err
	case b.order != nil:
		err = b.order.Expect(version)
	case version.Given:
		err = problem.Invalid("", "The header If-Match names an order's version, and this payment has no order.")
	}
	if err == nil {
		err = b.refund(p, r)
	}
	return httpapi.Created(fmt.Sprintf("/payments/%d/refunds", p.ID), r.ID, r), err
}

func (s *Service) refunds(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := store.Fetch[Payment](s.db.Read(r.Context()), "payment", selectPayment, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return refundList.Answer(r, s.db, nil, httpapi.Where("payment_id = ?", r.PathID))
}

func (s *Service) getRefund(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("refund")
	if err != nil {
		return httpapi.Answer{}, err
	}
	refund, err := store.Fetch[Refund](s.db.Read(r.Context()), "refund", selectRefunds+` WHERE id = ?`, id)
	if err == nil && refund.PaymentID != r.PathID {
		err = problem.Missing("refund", id)
	}
	return httpapi.OK(refund), err
}
