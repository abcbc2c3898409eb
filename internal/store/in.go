package store

import (
	"math/bits"
	"slices"
	"strings"
)

// maxIn is the most values in one IN list.
const maxIn = 512

// SelectIn reads the rows in which the column that ends query has one of the values. before binds the query's own ?s.
func SelectIn[Row, V any](from Reader, query string, values []V, before ...any) (rows []Row, _ error) {
	for some := range slices.Chunk(values, maxIn) {
		// The last value is repeated up to a power of two, because each distinct query is prepared and kept.
		args := make([]any, 1<<bits.Len(uint(len(some)-1)))
		for i := range args {
			args[i] = some[min(i, len(some)-1)]
		}
		var found []Row
		if err := from.Select(&found, query+" IN (?"+strings.Repeat(",?", len(args)-1)+")", slices.Concat(before, args)...); err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	return rows, nil
}
