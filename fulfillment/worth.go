package fulfillment

import (
	"cmp"
	"math/bits"
	"slices"

	"orderd/orders"
)

// value is an amount, and the tax in it.
type value struct{ amount, tax int64 }

func (v value) plus(w value) value { return value{v.amount + w.amount, v.tax + w.tax} }

// worths returns what each line is worth, by its id, once the discount and tax lines are spread over the others.
// The amounts add up to the order's total. An order has at most 1,000 lines, each within MaxAmount, so no sum wraps around.
func worths(lines orders.Lines) map[int64]value {
	var items, charges []*orders.Line
	var extra, addedTax, discountedTax int64
	for i := range lines {
		switch line := &lines[i]; line.Kind {
		case orders.Item:
			items = append(items, line)
		case orders.Discount:
			extra += line.Amount
			discountedTax += line.Tax
		case orders.Tax:
			extra += line.Amount
			addedTax += max(line.Amount, line.Tax) // a tax that the prices include has no amount
		default:
			charges = append(charges, line)
		}
	}
	worth := make(map[int64]value, len(lines))
	// The charges get only what the items cannot take.
	for _, group := range [][]*orders.Line{items, charges} {
		amounts, taxes, quantities := make([]int64, len(group)), make([]int64, len(group)), make([]int64, len(group))
		for i, line := range group {
			amounts[i], taxes[i], quantities[i] = line.Amount, min(line.Tax, line.Amount), line.Quantity
		}
		weights := slices.Clone(amounts)
		if sum(weights) == 0 {
			weights = quantities
		}
		extra = spread(extra, amounts, weights)
		addedTax = spread(addedTax+max(0, discountedTax), taxes, weights)
		discountedTax = spread(min(0, discountedTax), taxes, weights)
		for i, line := range group {
			worth[line.ID] = value{amounts[i], min(taxes[i], amounts[i])}
		}
	}
	return worth
}

// spread adds extra to values, and returns the part that they could not take. A positive extra goes by the weights.
// A negative one goes by the values themselves, which keeps each of them from falling below 0.
func spread(extra int64, values, weights []int64) (left int64) {
	if len(values) == 0 {
		return extra
	}
	if extra >= 0 {
		for i, share := range shares(extra, weights) {
			values[i] += share
		}
		return 0
	}
	taken := min(-extra, sum(values))
	for i, share := range shares(taken, values) {
		values[i] -= share
	}
	return extra + taken
}

// shares splits whole by the weights. What rounding down leaves over goes to the largest remainders, the earlier one first.
func shares(whole int64, weights []int64) []int64 {
	parts := make([]int64, len(weights))
	if whole == 0 {
		return parts
	}
	total, remainders, ranking := sum(weights), make([]int64, len(weights)), make([]int, len(weights))
	for i, weight := range weights {
		parts[i], remainders[i] = scale(whole, weight, total)
		ranking[i] = i
	}
	slices.SortFunc(ranking, func(a, b int) int { return cmp.Or(cmp.Compare(remainders[b], remainders[a]), cmp.Compare(a, b)) })
	for _, i := range ranking[:whole-sum(parts)] {
		parts[i]++
	}
	return parts
}

// nextUnits returns what a line's units are worth up to the kth, less what has gone already. It subtracts what did go,
// and not what the earlier units should be worth, because a reversed return leaves a gap that is a cent wider or narrower.
func nextUnits(line value, k, quantity int64, gone value) value {
	amount, _ := scale(line.amount, k, quantity)
	tax, _ := scale(line.tax, k, quantity)
	return value{max(0, amount-gone.amount), max(0, tax-gone.tax)}
}

// scale returns n × part ÷ whole, and the remainder. The product may need 128 bits. None is negative, and part ≤ whole.
//
//nolint:gosec // so the conversions lose nothing
func scale(n, part, whole int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(n), uint64(part))
	q, r := bits.Div64(high, low, uint64(whole))
	return int64(q), int64(r)
}

func sum(values []int64) (total int64) {
	for _, v := range values {
		total += v
	}
	return total
}
