package httpapi

import (
	"context"
	"strings"

	"orderd/internal/store"
)

// Rows returns the first limit rows of the list that meet where and follow the key after. It is for another list's Read.
func (l *List[T]) Rows(ctx context.Context, db *store.DB, where []Condition, after []int64, limit int) (rows []T, _ error) {
	query, args := (&listing[T]{List: l, db: db, where: where, after: after}).query(limit)
	err := db.List(ctx).Select(&rows, query, args...)
	return rows, err
}

// Join makes one expression of conditions that must all hold. It is for testing a few rows, not for finding them by an index.
func Join(where []Condition) (sql string, args []any) {
	all := []string{"1 = 1"}
	for _, c := range where {
		parts := []string{c.sql}
		args = append(args, c.args...)
		if c.anyOf != nil {
			parts = nil
		}
		for _, part := range c.anyOf {
			parts, args = append(parts, part.sql), append(args, part.args...)
		}
		all = append(all, "("+strings.Join(parts, " OR ")+")")
	}
	return strings.Join(all, " AND "), args
}
