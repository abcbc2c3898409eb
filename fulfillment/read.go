package fulfillment

import (
	"strconv"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// find reads the record in the request's path.
func (k *kind) find(r *httpapi.Request, from store.Reader) (*record, error) {
	id, err := r.ParamID(k.name)
	if err != nil {
		return nil, err
	}
	found, err := store.Fetch[record](from, k.name, selectRecords+` WHERE id = ?`, id)
	if err == nil && (found.OrderID != r.PathID || found.Kind != k.name) {
		err = problem.Missing(k.name, id)
	}
	return found, err
}

func (h handlers) get(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := h.orders.Find(r.Context(), r.Caller, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	found, err := h.find(r, h.db.Read(r.Context()))
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(h.view(found, r.Caller)), nil
}

func (h handlers) listOfOrder(r *httpapi.Request) (httpapi.Answer, error) {
	if _, err := h.orders.Find(r.Context(), r.Caller, r.PathID); err != nil {
		return httpapi.Answer{}, err
	}
	return h.list(r, map[string]httpapi.Filter{}, httpapi.Where("order_id = ?", r.PathID))
}

func (h handlers) listAll(r *httpapi.Request) (httpapi.Answer, error) {
	filters := map[string]httpapi.Filter{"order_id": httpapi.IDFilter("order_id = ?")}
	if r.Caller.Role == access.Customer {
		return h.list(r, filters, httpapi.Where("order_id IN (SELECT id FROM orders WHERE customer_id = ?)", r.Caller.CustomerID))
	}
	return h.list(r, filters)
}

func (h handlers) list(r *httpapi.Request, filters map[string]httpapi.Filter, scope ...httpapi.Condition) (httpapi.Answer, error) {
	if h.reversible() {
		filters["reversed"] = reversedFilter
	}
	list := httpapi.List[record]{
		Name: h.name + "s", Select: selectRecords, Filters: filters, Time: "created_at",
		Order: "created_at, id", Key: func(row *record) []int64 { return []int64{int64(row.CreatedAt), row.ID} },
	}
	params, err := list.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	if _, given := params["reversed"]; !given {
		params["reversed"] = "false"
	}
	view := func(row *record) any { return h.view(row, r.Caller) }
	return list.AnswerTo(r.Context(), params, h.db, view, append(scope, httpapi.Where("kind = ?", h.name))...)
}

// reversedFilter lets the reversed records into a list, beside the rest.
func reversedFilter(value string) (httpapi.Condition, error) {
	if reversed, err := strconv.ParseBool(value); err == nil && !reversed {
		return httpapi.Where("reversed_at IS NULL"), nil
	}
	return httpapi.FlagFilter("1 = 1")(value)
}
