package reports

import (
	"cmp"
	"slices"
	"strings"

	"orderd/internal/store"
)

// nextMoment returns the first time, at or after start, at which money moved or was reversed. It is nil if there is none.
func nextMoment(from store.Reader, start store.Time) (next *store.Time, _ error) {
	err := from.Get(&next, `SELECT min(at) FROM (
		SELECT min(occurred_at) AS at FROM payments WHERE occurred_at >= ?
		UNION ALL SELECT min(reversed_at) FROM payments WHERE reversed_at >= ?
		UNION ALL SELECT min(occurred_at) FROM refunds WHERE occurred_at >= ?
		UNION ALL SELECT min(reversed_at) FROM refunds WHERE reversed_at >= ?) AS firsts`, start, start, start, start)
	return next, err
}

// selectSums has a part for payments, one for refunds, and one for the reversals of each. Each part takes a start and an end.
// A refund's payment is read by a subquery, because for a join PostgreSQL may choose to read all payments.
const selectSums = `
	SELECT currency, provider, count(*) AS payments, sum(amount) AS amount_paid, 0 AS refunds, 0 AS amount_refunded
		FROM payments WHERE occurred_at >= ? AND occurred_at < ? GROUP BY 1, 2
	UNION ALL SELECT currency, provider, -count(*), -sum(amount), 0, 0
		FROM payments WHERE reversed_at >= ? AND reversed_at < ? GROUP BY 1, 2
	UNION ALL SELECT ` + ofPayment + `, 0, 0, count(*), sum(amount)
		FROM refunds WHERE occurred_at >= ? AND occurred_at < ? GROUP BY 1, 2
	UNION ALL SELECT ` + ofPayment + `, 0, 0, -count(*), -sum(amount)
		FROM refunds WHERE reversed_at >= ? AND reversed_at < ? GROUP BY 1, 2`

const ofPayment = `(SELECT currency FROM payments WHERE id = payment_id), (SELECT provider FROM payments WHERE id = payment_id)`

// sumUp returns a row for each currency and provider that had money from start until end.
func sumUp(from store.Reader, start, end store.Time) (rows []dayRow, _ error) {
	var parts []dayRow
	if err := from.Select(&parts, selectSums, slices.Repeat([]any{start, end}, 4)...); err != nil {
		return nil, err
	}
	// Format 1 stored a provider as it was typed. The engines do not agree on letter case or on order, so both are done here.
	for i := range parts {
		parts[i].Provider = strings.ToLower(strings.TrimSpace(parts[i].Provider))
	}
	order := func(a, b dayRow) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Provider, b.Provider))
	}
	slices.SortFunc(parts, order)
	for i, part := range parts {
		if i == 0 || order(parts[i-1], part) != 0 {
			rows = append(rows, dayRow{Currency: part.Currency, Provider: part.Provider})
		}
		row := &rows[len(rows)-1]
		row.Payments += part.Payments
		row.AmountPaid += part.AmountPaid
		row.Refunds += part.Refunds
		row.AmountRefunded += part.AmountRefunded
	}
	return rows, nil
}
