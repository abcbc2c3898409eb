package httpapi

import "orderd/internal/store"

// InTimeOrder returns the list ordered by its Time first, if the request bounds that, and otherwise the list itself.
// An index on the time then finds each page at once, where the list's own order would need the whole period sorted.
func (l *List[T]) InTimeOrder(r *Request, timeOf func(*T) store.Time) *List[T] {
	if query := r.URL.Query(); !query.Has("from") && !query.Has("until") {
		return l
	}
	ordered := *l
	ordered.Order = l.Time + ", " + l.Order
	ordered.Key = func(row *T) []int64 { return append([]int64{int64(timeOf(row))}, l.Key(row)...) }
	return &ordered
}
