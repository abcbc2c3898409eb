package fulfillment

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/orders"
)

func line(kind string, quantity, amount, tax int64) orders.Line {
	return orders.Line{Kind: kind, Quantity: quantity, Amount: amount, Tax: tax}
}

// worthsInOrder numbers the lines, and returns the worth of those that have one.
func worthsInOrder(lines orders.Lines) (values []value) {
	for i := range lines {
		lines[i].ID = int64(i + 1)
	}
	worth := worths(lines)
	for _, line := range lines {
		if v, has := worth[line.ID]; has {
			values = append(values, v)
		}
	}
	return values
}

func TestWorths(t *testing.T) {
	t.Parallel()
	const half = orders.MaxAmount / 2
	item := func(amount int64) orders.Line { return line(orders.Item, 1, amount, 0) }
	discount := func(amount int64) orders.Line { return line(orders.Discount, 1, -amount, 0) }
	for name, c := range map[string]struct {
		lines orders.Lines
		want  []value
	}{
		"by amount":                   {orders.Lines{item(600), item(400), discount(100)}, []value{{540, 0}, {360, 0}}},
		"the earlier line wins a tie": {orders.Lines{item(10), item(10), item(10), discount(2)}, []value{{9, 0}, {9, 0}, {10, 0}}},
		"the largest remainder wins":  {orders.Lines{item(10), item(20), discount(1)}, []value{{10, 0}, {19, 0}}},
		"shipping keeps its price":    {orders.Lines{item(100), line(orders.Shipping, 1, 50, 8), discount(40)}, []value{{60, 0}, {50, 8}}},
		"the rest goes over the charges": {
			orders.Lines{item(100), line(orders.Shipping, 1, 60, 0), line(orders.Fee, 1, 20, 0), discount(140)},
			[]value{{0, 0}, {30, 0}, {10, 0}},
		},
		"a tax line is tax": {orders.Lines{item(600), item(400), line(orders.Tax, 1, 190, 0)}, []value{{714, 114}, {476, 76}}},
		"by quantity if all are free": {
			orders.Lines{line(orders.Item, 3, 0, 0), item(0), line(orders.Tax, 1, 8, 0)}, []value{{6, 6}, {2, 2}},
		},
		"no items": {orders.Lines{line(orders.Fee, 1, 100, 0), line(orders.Tax, 1, 19, 0)}, []value{{119, 19}}},
		"a discount's tax comes off the lines that have tax": {
			orders.Lines{line(orders.Item, 1, 1190, 190), item(1190), line(orders.Discount, 1, -238, -19)}, []value{{1071, 171}, {1071, 0}},
		},
		"what is free has no tax": {orders.Lines{line(orders.Item, 1, 119, 19), discount(119)}, []value{{0, 0}}},
		"the largest amounts": {
			orders.Lines{item(orders.MaxAmount), item(orders.MaxAmount), discount(orders.MaxAmount)}, []value{{half, 0}, {half + 1, 0}},
		},
	} {
		assert.Equal(t, c.want, worthsInOrder(c.lines), name)
	}
}

func TestWorthsAddUpToTheTotalAtAnySize(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	others := []string{orders.Item, orders.Item, orders.Item, orders.Shipping, orders.Fee, orders.Tax}
	for range 300 {
		limit := int64(1) << (1 + random.IntN(53))
		lines := orders.Lines{line(orders.Item, 1+random.Int64N(orders.MaxAmount), 0, 0)}
		var total int64
		for range random.IntN(499) {
			more := line(others[random.IntN(len(others))], 1+random.Int64N(limit-1), random.Int64N(limit), random.Int64N(limit))
			// A discount keeps the total in range, while the items alone go far beyond it.
			off := max(total+more.Amount-orders.MaxAmount, random.Int64N(min(total+more.Amount, limit)+1))
			lines = append(lines, more, line(orders.Discount, 1, -off, -random.Int64N(off+1)))
			total += more.Amount - off
		}
		var spread int64
		for _, worth := range worthsInOrder(lines) {
			require.True(t, 0 <= worth.tax && worth.tax <= worth.amount, "%+v", worth)
			spread += worth.amount
		}
		require.Equal(t, total, spread)
	}
}

func TestNextUnitsOfTheLargestLine(t *testing.T) {
	t.Parallel()
	const most = orders.MaxAmount
	first := nextUnits(value{most - 1, 7}, most-1, most, value{})
	assert.Equal(t, value{most - 2, 6}, first)
	assert.Equal(t, value{1, 1}, nextUnits(value{most - 1, 7}, most, most, first))
}
