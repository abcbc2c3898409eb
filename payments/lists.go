package payments

import (
	"strconv"
	"strings"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

var (
	paymentList = httpapi.List[Payment]{
		Name: "payments", Select: selectPayments, Order: "id", Key: func(p *Payment) []int64 { return []int64{p.ID} },
		Time: "occurred_at", Amounts: []string{"amount", "refunded"},
		Filters: map[string]httpapi.Filter{
			"order_id":    httpapi.IDFilter("order_id = ?"),
			"external_id": externalIDFilter,
			"unmatched":   eitherFilter("order_id IS NULL AND refunded < amount", "order_id IS NOT NULL"),
			"reversed":    reversedFilter,
		},
	}
	refundList = httpapi.List[Refund]{
		Name: "refunds", Select: selectRefunds, Order: "id", Key: func(r *Refund) []int64 { return []int64{r.ID} },
		Time: "occurred_at", Amounts: []string{"amount"},
		Filters: map[string]httpapi.Filter{"order_id": httpapi.IDFilter("order_id = ?"), "reversed": reversedFilter},
	}
	pendingList = httpapi.List[Pending]{
		Name: "pending-payments", Select: selectPendings, Order: "id", Key: func(p *Pending) []int64 { return []int64{p.ID} },
		Filters: map[string]httpapi.Filter{"ended": eitherFilter("ended_at IS NOT NULL", "ended_at IS NULL")},
	}
	// reversedFilter lets what is reversed into a list, beside the rest.
	reversedFilter = eitherFilter("1 = 1", "reversed_at IS NULL")
)

func externalIDFilter(id string) (httpapi.Condition, error) {
	id = strings.TrimSpace(id)
	return httpapi.Where(byExternalID, id, id), nil
}

// eitherFilter applies one condition when the value is true, and the other when it is false.
func eitherFilter(ifTrue, ifFalse string) httpapi.Filter {
	return func(value string) (httpapi.Condition, error) {
		if on, err := strconv.ParseBool(value); err == nil && !on {
			return httpapi.Where(ifFalse), nil
		}
		return httpapi.FlagFilter(ifTrue)(value)
	}
}

// answerList serves a list in which the filter named flag is false unless it is given.
func answerList[T any](r *httpapi.Request, db *store.DB, list *httpapi.List[T], flag string, scope ...httpapi.Condition,
) (httpapi.Answer, error) {
	params, err := list.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	if _, given := params[flag]; !given {
		params[flag] = "false"
	}
	return list.AnswerTo(r.Context(), params, db, nil, scope...)
}

func (s *Service) payments(r *httpapi.Request) (httpapi.Answer, error) {
	return answerList(r, s.db, paymentList.InTimeOrder(r, func(p *Payment) store.Time { return p.OccurredAt }), "reversed")
}

func refundTime(r *Refund) store.Time { return r.OccurredAt }

func (s *Service) allRefunds(r *httpapi.Request) (httpapi.Answer, error) {
	return answerList(r, s.db, refundList.InTimeOrder(r, refundTime), "reversed")
}

func (s *Service) refunds(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := store.Fetch[Payment](s.db.Read(r.Context()), "payment", selectPayment, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return answerList(r, s.db, refundList.InTimeOrder(r, refundTime), "reversed", httpapi.Where("payment_id = ?", r.PathID))
}

func (s *Service) pendingPayments(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := s.orders.Find(r.Context(), r.Caller, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return answerList(r, s.db, &pendingList, "ended", httpapi.Where("order_id = ?", r.PathID))
}
