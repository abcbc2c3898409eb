// Package stock counts what is on hand and what orders have reserved, by SKU, in one pool.
//
// A SKU has a row only while it is tracked. Its on_hand is the sum of its movements, and its reserved is the sum of
// its reservations. An order's write changes them in its own commit (follow.go), and takes no lock for a SKU:
// the UPDATE that reserves has the condition in its WHERE, and the table has a CHECK behind that.
//
// Every write changes the rows of its SKUs last, and in the order of their names, so that no two can deadlock.
package stock

import (
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// trackingLock keeps the set of tracked SKUs still. A write that depends on the set shares the lock, and one that
	// changes the set holds it alone. So a checkout on another node is either seen by a first count, or sees that count.
	// No lease can have this name, as those hold no line break.
	trackingLock = "stock\ntracking"
	// lockWait is how long a write waits for a lock that others hold for one short transaction each.
	lockWait = 5 * time.Second
	// maxUnits is the largest count that JavaScript reads exactly.
	maxUnits = httpapi.MaxAmount
	// page is how many values go into one IN, and how many orders are read at once.
	page = 1024

	levelColumns = `id, sku, on_hand, reserved, on_hand - reserved AS available, version`
)

// Units is a number of units for each SKU.
type Units map[string]int64

// Level is a tracked SKU.
type Level struct {
	ID        int64  `db:"id"        json:"-"`
	SKU       string `db:"sku"       json:"sku"`
	OnHand    int64  `db:"on_hand"   json:"on_hand"`
	Reserved  int64  `db:"reserved"  json:"reserved"`
	Available int64  `db:"available" json:"available"`
	Version   int64  `db:"version"   json:"version"`
}

// Normal returns a SKU without the white space, visible or not, that pasting leaves around it. All else in it counts.
func Normal(sku string) string {
	return strings.TrimFunc(sku, func(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' })
}

// Levels returns those of the SKUs that are tracked.
func Levels(from store.Reader, skus []string) (map[string]Level, error) {
	rows, err := selectIn[Level](from, `SELECT `+levelColumns+` FROM stock WHERE sku`, skus)
	levels := make(map[string]Level, len(rows))
	for _, level := range rows {
		levels[level.SKU] = level
	}
	return levels, err
}

// shift changes a SKU's counts whatever is available. The database does the arithmetic, as other writes may shift it too.
func shift(tx *store.Tx, sku string, onHand, reserved int64) error {
	freed := onHand - reserved
	return tx.Update(`UPDATE stock SET on_hand = on_hand + ?, reserved = reserved + ?, version = version + 1,
		shortfall = CASE WHEN reserved - on_hand > ? THEN reserved - on_hand - ? ELSE 0 END WHERE sku = ?`, onHand, reserved, freed, freed, sku)
}

// checkRange refuses a count that not every client could read.
func checkRange(sku string, units int64) error {
	if units > maxUnits || units < -maxUnits {
		return problem.QuantityOutOfRange.New("A count of the SKU %q would pass %d.", sku, maxUnits)
	}
	return nil
}

// in returns the end of a condition, like " IN (?,?)", with its arguments. It repeats the last value up to a power of two,
// because each distinct query is prepared and kept. values must not be empty.
func in[V any](values []V) (sql string, args []any) {
	args = make([]any, 1<<bits.Len(uint(len(values)-1)))
	for i := range args {
		args[i] = values[min(i, len(values)-1)]
	}
	return " IN (?" + strings.Repeat(",?", len(args)-1) + ")", args
}

// selectIn reads the rows in which the column that ends query has one of the values. before binds the query's own ?s.
func selectIn[Row, V any](from store.Reader, query string, values []V, before ...any) (rows []Row, _ error) {
	for some := range slices.Chunk(values, page) {
		var found []Row
		list, args := in(some)
		if err := from.Select(&found, query+list, slices.Concat(before, args)...); err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	return rows, nil
}
