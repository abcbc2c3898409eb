package api

import (
	"cmp"
	"context"

	"orderd/internal/httpapi"
	"orderd/orders"
)

func (s *Service) supportRoutes() []httpapi.Route {
	return []httpapi.Route{
		{Method: "GET", Path: "/orders", Roles: Viewers, Handle: s.list},
		{Method: "GET", Path: "/order-lines", Roles: Viewers, Handle: s.listLines},
		{Method: "POST", Path: "/orders/{id}/notes", Roles: noters, Handle: s.note},
	}
}

var orderList = httpapi.List[orders.Order]{
	Name: "orders", Select: orders.Select,
	Order: "created_at, id", Key: func(o *orders.Order) []int64 { return []int64{int64(o.CreatedAt), o.ID} },
	Filters: orderFilters, Time: "created_at",
	Amounts: []string{
		"total", "amount_paid", "amount_refunded", "amount_due", "refund_due",
		"amount_pending", "amount_unrecorded", "amount_cancelled", "amount_returned",
	},
}

func (s *Service) list(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := orderList.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	find, where, err := s.newFinder(r, params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	list := orderList
	if find.query != nil {
		list.Read = func(ctx context.Context, where []httpapi.Condition, after []int64, limit int, each func(*orders.Order) bool) error {
			return find.each(ctx, where, placeOf(after), limit, each)
		}
	}
	return list.AnswerTo(r.Context(), params, s.db, func(o *orders.Order) any {
		o.Derive(s.orders.Flow)
		shown := newView(o, s.orders.Flow, r.Caller)
		if params["format"] != "xlsx" {
			return shown
		}
		contact, _ := o.ReadContact() // it was checked when it was stored
		return sheetView{*shown, cmp.Or(contact.Name, contact.Shipping.Name, contact.Billing.Name), contact.Email, countryOf(contact)}
	}, where...)
}

// sheetView adds what people sort a spreadsheet by.
type sheetView struct {
	view

	Name    string `json:"name"`
	Email   string `json:"email"`
	Country string `json:"country"`
}

// countryOf is where an order goes, or else where it is billed.
func countryOf(contact orders.Contact) string {
	return cmp.Or(contact.Shipping.Country, contact.Billing.Country)
}
