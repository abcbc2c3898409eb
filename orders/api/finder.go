package api

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/internal/words"
	"orderd/orders"
	"orderd/problem"
)

// ordersAtOnce is how many whole orders are read together. Each may have 1,000 lines, and PostgreSQL sends all it is asked for.
const ordersAtOnce = 16

// place is where an order stands in the list.
type place struct {
	CreatedAt store.Time `db:"created_at"`
	ID        int64      `db:"id"`
}

// top is the place before the newest order.
var top = place{math.MaxInt64, math.MaxInt64}

// placeOf returns the place that a list's cursor names.
func placeOf(cursor []int64) place {
	if cursor == nil {
		return top
	}
	return place{store.Time(cursor[0]), cursor[1]}
}

// compare orders places as the list does, newest first.
func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(other.CreatedAt, p.CreatedAt), cmp.Compare(other.ID, p.ID))
}

var placeList = httpapi.List[place]{Select: `SELECT created_at, id FROM orders`, Order: orderList.Order}

// finder reads one request's orders in two steps: which they are, and then the orders themselves, a few at a time.
type finder struct {
	db *store.DB
	// query is nil if the request is not a search.
	query *words.Query
	// earliest is a time before which the filters let no order through.
	earliest store.Time
	blocks   []block
}

// newFinder takes q and status out of params. It returns the conditions that hold besides those of the other parameters.
func (s *Service) newFinder(r *httpapi.Request, params map[string]string) (f *finder, where []httpapi.Condition, err error) {
	for _, name := range []string{"attention", "q"} {
		if _, asked := params[name]; asked && r.Caller.Role == access.Customer {
			return nil, nil, problem.Invalid("", "The query parameter %s is not for the role %s.", name, r.Caller.Role)
		}
	}
	f = &finder{db: s.db, earliest: earliest(params)}
	if text := strings.TrimSpace(params["q"]); text != "" {
		if f.query, err = words.Parse(text); err != nil {
			return nil, nil, problem.Invalid("", "The query parameter q %v.", err)
		}
	}
	var statuses []string
	if list, given := params["status"]; given {
		statuses, err = s.statuses(r, list)
	}
	delete(params, "q")
	delete(params, "status")
	return f, slices.Concat(r.Scope(), chooseIndex(statuses, params, r.Caller)), err
}

// earliest passes over a parameter that is malformed, as the list refuses it.
func earliest(params map[string]string) store.Time {
	if period, err := httpapi.ParsePeriod(params); err == nil && period.From != nil {
		return *period.From
	}
	if at, err := httpapi.ParseTime(params["created_after"]); err == nil {
		return at
	}
	return math.MinInt64
}

// each passes on the orders that follow after until fn returns false, which it is expected to do by the order number limit.
func (f *finder) each(ctx context.Context, where []httpapi.Condition, after place, limit int, fn func(*orders.Order) bool) error {
	find := f.filtered
	if f.query != nil {
		find = f.search
	}
	for {
		places, err := find(ctx, where, after, limit)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(idsOf(places), ordersAtOnce) {
			// An order may have changed meanwhile, so the filters are tested again.
			found, err := among[orders.Order](f.db.List(ctx), orders.Select, some, ordersAtOnce, where)
			if err != nil {
				return err
			}
			for i := range found {
				if !fn(&found[i]) {
					return nil
				}
			}
		}
		if len(places) < limit {
			return nil
		}
		after = places[len(places)-1]
	}
}

// filtered returns the places of the first limit orders that follow after and meet where.
func (f *finder) filtered(ctx context.Context, where []httpapi.Condition, after place, limit int) ([]place, error) {
	var cursor []int64
	if after != top { // SQLite starts at the cursor if there is one, even if a filter would let it start further on
		cursor = []int64{int64(after.CreatedAt), after.ID}
	}
	return placeList.Rows(ctx, f.db, where, cursor, limit)
}

// among runs a SELECT from orders on those of up to most ids that meet where. The list of ids is always as long, so that
// there is one statement to prepare. The inner LIMIT keeps both planners from taking a filter's index instead of the ids.
func among[T any](from store.Reader, query string, ids []int64, most int, where []httpapi.Condition) (rows []T, _ error) {
	args := make([]any, 0, most)
	for i := range most {
		args = append(args, ids[i%len(ids)])
	}
	filters, values := httpapi.Join(where)
	chosen := `(SELECT * FROM orders WHERE id IN (?` + strings.Repeat(", ?", most-1) + `) LIMIT 1000) AS chosen` //nolint:unqueryvet // inner
	err := from.Select(&rows, strings.TrimSuffix(query, "orders")+chosen+` WHERE `+filters+` ORDER BY created_at DESC, id DESC`,
		append(args, values...)...)
	return rows, err
}

func idsOf(places []place) []int64 {
	ids := make([]int64, len(places))
	for i, p := range places {
		ids[i] = p.ID
	}
	return ids
}
