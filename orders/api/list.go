package api

import (
	"slices"
	"strconv"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/problem"
)

var orderList = httpapi.List[orders.Order]{
	Name: "orders", Select: orders.Select,
	Order: "created_at, id", Key: func(o *orders.Order) []int64 { return []int64{int64(o.CreatedAt), o.ID} },
	Filters: map[string]httpapi.Filter{
		"status":         httpapi.TextFilter("status = ?"),
		"customer_id":    httpapi.TextFilter("customer_id = ?"),
		"reference":      httpapi.TextFilter("reference = ?"),
		"attention":      httpapi.FlagFilter("attention <> ''"),
		"created_after":  httpapi.TimeFilter("created_at > ?"),
		"created_before": httpapi.TimeFilter("created_at < ?"),
	},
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
	where := slices.Concat(r.Scope(), chooseIndex(params, r.Caller))
	return orderList.AnswerTo(r.Context(), params, s.db, func(o *orders.Order) any {
		o.Derive(s.orders.Flow)
		return newView(o, s.orders.Flow, r.Caller)
	}, where...)
}

// chooseIndex takes the status out of params where a narrower index than its own should find the rows,
// and returns the conditions that stand in for it. Adding ” to a column hides its index from the planner.
func chooseIndex(params map[string]string, caller *access.Caller) []httpapi.Condition {
	status, byStatus := params["status"]
	_, byCustomer := params["customer_id"]
	byCustomer = byCustomer || caller.Role == access.Customer
	flagged, _ := strconv.ParseBool(params["attention"])
	switch {
	case byCustomer && byStatus:
		delete(params, "status")
		return []httpapi.Condition{httpapi.AnyOf(
			httpapi.Where("frequent = 0 AND status || '' = ?", status), httpapi.Where("frequent = 1 AND status = ?", status))}
	case byCustomer:
		return []httpapi.Condition{httpapi.AnyOf(httpapi.Where("frequent = 0"), httpapi.Where("frequent = 1"))}
	case flagged && byStatus:
		delete(params, "status")
		return []httpapi.Condition{httpapi.Where("status || '' = ?", status)}
	}
	return nil
}

func (s *Service) supportRoutes() []httpapi.Route {
	return []httpapi.Route{{Method: "GET", Path: "/orders", Roles: Viewers, Handle: s.list}}
}
