package orders

import (
	"strconv"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// fewOrders is how many orders a list may walk without finding a match, in about a millisecond.
const fewOrders = 2000

// No index serves two filters, as every transition would pay for it. So a list walks the narrower, and || hides the other's index.
var (
	orderList     = newList("status = ?", "customer_id = ?")
	attentionList = newList("status || '' = ?", "customer_id = ?")
	// A shop may give all its guests one id, so a status with few orders may be narrower than a customer.
	rareStatusList = newList("status = ?", "customer_id || '' = ?")
)

func newList(byStatus, byCustomer string) *httpapi.List[Order] {
	return &httpapi.List[Order]{
		Name: "orders", Select: selectOrders,
		Order: "created_at, id", Key: func(o *Order) []int64 { return []int64{int64(o.CreatedAt), o.ID} },
		Filters: map[string]httpapi.Filter{
			"status":         httpapi.TextFilter(byStatus),
			"customer_id":    httpapi.TextFilter(byCustomer),
			"reference":      httpapi.TextFilter("reference = ?"),
			"attention":      httpapi.FlagFilter("attention <> ''"),
			"created_after":  httpapi.TimeFilter("created_at > ?"),
			"created_before": httpapi.TimeFilter("created_at < ?"),
		},
	}
}

func (s *Service) list(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := orderList.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	for _, member := range hiddenFrom(r.Caller.Role) {
		if _, asked := params[member]; asked {
			return httpapi.Answer{}, problem.Invalid("", "The query parameter %s is not for the role %s.", member, r.Caller.Role)
		}
	}
	list, err := chooseList(s.db.Read(r.Context()), params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return list.AnswerTo(r.Context(), params, s.db, func(o *Order) any { return shown{o, s.flow, r.Caller.Role} }, r.Caller.Scope()...)
}

func chooseList(from store.Reader, params map[string]string) (*httpapi.List[Order], error) {
	if attention, _ := strconv.ParseBool(params["attention"]); attention {
		return attentionList, nil
	}
	if params["status"] == "" || params["customer_id"] == "" {
		return orderList, nil
	}
	many, err := from.Find(new(int), `SELECT 1 FROM orders WHERE status = ? ORDER BY created_at, id LIMIT 1 OFFSET ?`,
		params["status"], fewOrders)
	if many {
		return orderList, nil
	}
	return rareStatusList, err
}
