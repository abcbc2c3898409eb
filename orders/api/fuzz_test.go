package api

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/store"
)

// FuzzOrderBodies sends one body to each route that writes an order. None may fail, or store an order that does not add up.
func FuzzOrderBodies(f *testing.F) {
	for _, seed := range []string{
		``, `{"currency": "eur"}`, `{"version": 1, "lines": null, "metadata": {"a": {"b": null}}, "due_at": "2030-01-01T00:00:00+01:00"}`,
		`{"currency": "EUR", "customer_id": "c", "reference": "r", "lines": [{"name": "a", "quantity": 2, "unit_price": 3, "sku": null}]}`,
		`{"currency": "EUR", "lines": [{"name": "a", "quantity": 4294967296, "unit_price": 4294967296}, null]}`,
		`{"reason": "\ud83d\ude00", "metadata": {"n": 1e999}, "expected_total": 100}`, `{"version": 1, "due_at": "9999-12-31T23:59:59-23:59"}`,
	} {
		f.Add(seed)
	}
	db := withCart(f, sqlitePath(f))
	n := newNode(f, db)
	f.Fuzz(func(t *testing.T, body string) {
		order := n.send("POST", "/orders", oneMug).Header().Get("Location")
		for _, route := range []string{"POST /orders", "PATCH " + order, "POST " + order + "/apply/checkout"} {
			method, path, _ := strings.Cut(route, " ")
			answer := n.send(method, path, body)
			require.Less(t, answer.Code, 500, "%s: %s", route, answer.Body)
			require.True(t, json.Valid(answer.Body.Bytes()), "%s: %s", route, answer.Body)
		}
		var wrong int
		require.NoError(t, db.Snapshot(t.Context(), func(from store.Reader) error {
			return from.Get(&wrong, `SELECT count(*) FROM (SELECT total, tax_included, lines FROM orders ORDER BY id DESC LIMIT 2)
				WHERE total <> (SELECT COALESCE(sum((value ->> 'quantity') * (value ->> 'unit_price') - COALESCE(value ->> 'discount', 0)
					+ (1 - tax_included) * COALESCE(value ->> 'tax', 0)), 0) FROM json_each(lines))`)
		}))
		require.Zero(t, wrong)
	})
}
