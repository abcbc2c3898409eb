package api

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/problem"
)

// orderFilters narrow orders, and their lines. newFinder takes those that are nil here out of the parameters.
var orderFilters = map[string]httpapi.Filter{
	"q":              nil,
	"status":         nil,
	"customer_id":    httpapi.TextFilter("customer_id = ?"),
	"reference":      httpapi.TextFilter("reference = ?"),
	"attention":      attentionFilter,
	"fulfillment":    fulfillmentFilter,
	"created_after":  httpapi.TimeFilter("created_at > ?"),
	"created_before": httpapi.TimeFilter("created_at < ?"),
}

func attentionFilter(value string) (httpapi.Condition, error) {
	if slices.Contains(orders.Flags, value) {
		return httpapi.Where("attention <> '' AND ',' || attention || ',' LIKE ?", "%,"+value+",%"), nil
	}
	condition, err := httpapi.FlagFilter("attention <> ''")(value)
	if err != nil {
		err = errors.New("must be true, false or one of these flags: " + strings.Join(orders.Flags, ", "))
	}
	return condition, err
}

func fulfillmentFilter(value string) (httpapi.Condition, error) {
	if value != orders.NotShipped && value != orders.PartlyShipped && value != orders.FullyShipped {
		return httpapi.Condition{}, errors.New("must be none, partial or complete")
	}
	return httpapi.Where("fulfillment = '" + value + "'"), nil // a partial index is used only for a value in the query's text
}

// statuses reads the parameter status. One that no order can have is a mistake, and an empty list would hide it.
func (s *Service) statuses(r *httpapi.Request, list string) ([]string, error) {
	var known []string
	for _, state := range s.orders.Flow.States {
		known = append(known, state.Name)
	}
	statuses := strings.Split(list, ",")
	for i := range statuses {
		statuses[i] = strings.TrimSpace(statuses[i])
	}
	slices.Sort(statuses)
	statuses = slices.Compact(statuses)
	for _, status := range statuses {
		if slices.Contains(known, status) {
			continue
		}
		// Another node may already run a workflow that has it.
		switch used, err := s.db.Read(r.Context()).Find(new(string), `SELECT status FROM orders WHERE status = ? LIMIT 1`, status); {
		case err != nil:
			return nil, err
		case !used:
			return nil, problem.Invalid("", "The query parameter status names %.80q, which is unknown. The statuses are: %s.",
				status, strings.Join(known, ", ")).With("known", known)
		}
	}
	return statuses, nil
}

// chooseIndex returns the conditions on the status, written so that the narrowest index finds the rows.
// Joining an empty text to a column hides the column's index from the planner.
func chooseIndex(statuses []string, params map[string]string, caller *access.Caller) []httpapi.Condition {
	_, byCustomer := params["customer_id"]
	byCustomer = byCustomer || caller.Role == access.Customer
	flagged, _ := strconv.ParseBool(params["attention"])
	few := flagged || slices.Contains(orders.Flags, params["attention"]) || params["fulfillment"] == orders.PartlyShipped
	switch {
	case byCustomer && statuses == nil:
		return []httpapi.Condition{httpapi.AnyOf(httpapi.Where("frequent = 0"), httpapi.Where("frequent = 1"))}
	case statuses == nil:
		return nil
	case byCustomer:
		ranges := append(eachStatus("frequent = 1 AND status = ?", statuses), anyStatus("frequent = 0 AND status || ''", statuses))
		return []httpapi.Condition{httpapi.AnyOf(ranges...)}
	case few:
		return []httpapi.Condition{anyStatus("status || ''", statuses)}
	}
	return []httpapi.Condition{httpapi.AnyOf(eachStatus("status = ?", statuses)...)}
}

func eachStatus(sql string, statuses []string) (ranges []httpapi.Condition) {
	for _, status := range statuses {
		ranges = append(ranges, httpapi.Where(sql, status))
	}
	return ranges
}

func anyStatus(column string, statuses []string) httpapi.Condition {
	args := make([]any, len(statuses))
	for i, status := range statuses {
		args[i] = status
	}
	return httpapi.Where(column+" IN (?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}
