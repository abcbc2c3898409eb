package stock

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// Service serves stock.
type Service struct {
	db     *store.DB
	orders Orders
}

// New returns the service.
func New(db *store.DB, orders Orders) *Service { return &Service{db: db, orders: orders} }

// Routes returns the routes under /stock.
func (s *Service) Routes() []httpapi.Route {
	const readers, keepers = access.Readers | access.Warehouse, access.Backend | access.Warehouse
	showAdjustment := httpapi.Show[Adjustment](s.db, "adjustment", selectAdjustments+` WHERE id = ?`)
	return []httpapi.Route{
		{Method: "GET", Path: "/stock", Roles: readers, Handle: s.list},
		{Method: "DELETE", Path: "/stock", Roles: keepers, Handle: endTracking},
		{Method: "POST", Path: "/stock/adjustments", Roles: keepers, Handle: s.adjust},
		{Method: "GET", Path: "/stock/adjustments", Roles: readers, Handle: adjustmentList.Handler(s.db)},
		{Method: "GET", Path: "/stock/adjustments/{id}", Roles: readers, Handle: showAdjustment},
		{Method: "GET", Path: "/stock/movements", Roles: readers, Handle: movementList.Handler(s.db)},
		{Method: "GET", Path: "/stock/reservations", Roles: readers, Handle: s.reservations},
	}
}

var (
	levelList = httpapi.List[Level]{
		Name: "stock", Select: `SELECT ` + levelColumns + ` FROM stock`,
		Order: "id", OldestFirst: true, Key: func(l *Level) []int64 { return []int64{l.ID} },
		Filters: map[string]httpapi.Filter{"sku": skuFilter, "q": prefixFilter, "available_below": availableFilter},
	}
	adjustmentList = httpapi.List[Adjustment]{
		Name: "adjustments", Select: selectAdjustments, Order: "id", Key: func(a *Adjustment) []int64 { return []int64{a.ID} },
		Filters: map[string]httpapi.Filter{"external_id": func(id string) (httpapi.Condition, error) {
			return httpapi.Where("external_id = ?", strings.TrimSpace(id)), nil
		}},
	}
	movementList = httpapi.List[movement]{
		Name: "movements", Select: selectMovements, Order: "id", Key: func(m *movement) []int64 { return []int64{m.ID} },
		Filters: map[string]httpapi.Filter{"sku": skuFilter, "order_id": httpapi.IDFilter("order_id = ?")},
	}
	reservationList = httpapi.List[reservation]{
		Name: "reservations", Select: selectReservations, Order: "order_id", Key: func(r *reservation) []int64 { return []int64{r.OrderID} },
		Filters: map[string]httpapi.Filter{"sku": skuFilter},
	}

	errNoSKU = problem.Invalid("", "The query parameter sku is required.")
)

func skuFilter(sku string) (httpapi.Condition, error) {
	return httpapi.Where("sku = ?", Normal(sku)), nil
}

func prefixFilter(prefix string) (httpapi.Condition, error) {
	prefix = strings.ToLower(Normal(prefix))
	return httpapi.Where("folded >= ? AND folded < ?", prefix, prefix+string(unicode.MaxRune)), nil
}

func availableFilter(text string) (httpapi.Condition, error) {
	bound, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return httpapi.Condition{}, errors.New("must be a whole number")
	}
	return httpapi.Where("on_hand - reserved < ?", bound), nil
}

func (s *Service) list(r *httpapi.Request) (httpapi.Answer, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	skus := query["sku"]
	if err != nil || len(skus) < 2 {
		return levelList.Answer(r, s.db, nil)
	}
	if len(skus) > httpapi.MaxItems {
		return httpapi.Answer{}, problem.Invalid("", "The query parameter sku may be given at most %d times.", httpapi.MaxItems)
	}
	// A list takes each parameter once, so it checks the SKUs as one text.
	query.Set("sku", strings.Join(skus, " "))
	r.URL.RawQuery = query.Encode()
	params, err := levelList.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	delete(params, "sku")
	for i, sku := range skus {
		skus[i] = Normal(sku)
	}
	list, args := in(skus)
	return levelList.AnswerTo(r.Context(), params, s.db, nil, httpapi.Where("sku"+list, args...))
}

func (s *Service) reservations(r *httpapi.Request) (httpapi.Answer, error) {
	if !r.URL.Query().Has("sku") {
		return httpapi.Answer{}, errNoSKU
	}
	return reservationList.Answer(r, s.db, nil)
}

func (s *Service) adjust(r *httpapi.Request) (httpapi.Answer, error) {
	var in adjustmentInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	if err := r.RequireKeyOr(in.ExternalID); err != nil {
		return httpapi.Answer{}, err
	}
	request := in.request()
	survey, err := s.orders.Survey(s.db.List(r.Context()), request.Items)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) {
		var first Adjustment
		if repeat, err := findFirst(tx, request, &first); repeat || err != nil {
			return httpapi.OK(&first), err
		}
		a, err := survey.Adjust(tx, r.Source(), request)
		if err != nil {
			return httpapi.Answer{}, err
		}
		return httpapi.Created("/stock/adjustments", a.ID, a), nil
	})
}

func endTracking(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("sku")
	if err != nil {
		return httpapi.Answer{}, err
	}
	sku := Normal(params["sku"])
	if sku == "" {
		return httpapi.Answer{}, errNoSKU
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) { return httpapi.NoContent(), untrack(tx, r.Source(), sku) })
}
