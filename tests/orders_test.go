package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAnOrderFromCartToDelivered(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, warehouse := c.As("backend"), c.As("warehouse")
		created := backend.Post("/orders", `{"currency": "eur", "customer_id": "c1", "lines": [
			{"name": "Mug", "quantity": 2, "unit_price": 1200},
			{"name": "Discount", "quantity": 1, "unit_price": -400, "sku": "SPRING"}]}`).Want(201).Has(`{
			"status": "cart", "version": 1, "customer_id": "c1", "reference": null, "currency": "EUR",
			"lines": [{"sku": null, "name": "Mug", "quantity": 2, "unit_price": 1200}, {"sku": "SPRING"}],
			"total": 2000, "amount_paid": 0, "amount_refunded": 0, "amount_due": 2000, "refund_due": 0, "attention": [],
			"due_at": null, "transitions": [{"name": "checkout", "to": "pending_payment", "blockers": []}]}`)
		order := created.Location()
		require.Equal(t, fmt.Sprint("/orders/", created.Int("id")), order)
		require.Equal(t, harness.M{}, created.Value("metadata"))
		require.JSONEq(t, created.Body, backend.Get(order).Want(200).Body)

		backend.Post(order+"/apply/checkout", `{"version": 1, "expected_total": 2000}`).Want(200)
		backend.Post(order+"/apply/pay", nil).Want(200).Has(`{"status": "paid", "amount_paid": 0, "amount_due": 0}`)
		warehouse.Post(order+"/apply/ship", `{"reason": "Picked up", "metadata": {"parcel": "P1"}}`).Want(200)
		delivered := warehouse.Post(order+"/apply/deliver", nil).Want(200).
			Has(harness.M{"status": "delivered", "version": 5, "transitions": []any{}, "created_at": created.Str("created_at")})
		require.Equal(t, harness.M{}, delivered.Value("metadata"), "a transition's metadata belongs to its event")

		history := backend.Get(order + "/history").Want(200).Has(`{"next_cursor": null, "data": [
			{"version": 1, "type": "order.created", "actor": "test-backend", "data": {"status": "cart", "total": 2000}},
			{"version": 2, "type": "order.transitioned", "data": {"transition": "checkout", "from": "cart", "to": "pending_payment"}},
			{"version": 3, "data": {"transition": "pay", "reason": null}},
			{"version": 4, "actor": "test-warehouse", "data": {"transition": "ship", "reason": "Picked up", "metadata": {"parcel": "P1"}}},
			{"version": 5, "data": {"to": "delivered"}}]}`)
		history.Items("data")[4].Has(harness.M{"subject": fmt.Sprint("order:", created.Int("id")), "at": delivered.Str("updated_at")})
		require.Equal(t, []int{1, 2, 3, 4, 5}, harness.Ints(backend.All(order+"/history?limit=2"), "version"))

		updated, err := time.Parse(time.RFC3339, delivered.Str("updated_at"))
		require.NoError(t, err)
		require.Equal(t, time.UTC, updated.Location())
		require.WithinDuration(t, time.Now(), updated, harness.Patience)
	})
}

func TestAnOrderListsTheTransitionsOpenToTheCaller(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid")
		for role, names := range map[string][]string{
			"admin": {"ship", "cancel"}, "backend": {"ship", "cancel"}, "warehouse": {"ship"}, "support": {"cancel"}, "reader": {},
		} {
			require.Equal(t, names, harness.Strs(c.As(role).Get(order).Want(200).Items("transitions"), "name"), role)
		}
	})
}

func TestWhatBlocksATransition(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		const emptyCart = `[{"code": "empty_cart", "message": "The cart is empty."}]`
		empty := c.Admin().Post("/orders", `{"currency": "EUR"}`).Want(201).
			Has(`{"lines": [], "total": 0, "transitions": [{"blockers": ` + emptyCart + `}]}`).Location()
		c.Admin().Post(empty+"/apply/checkout", nil).Problem(409, "transition-blocked").Has(`{"blockers": ` + emptyCart + `}`)
		requireOrder(t, c, empty, "cart", 1)

		order := c.Order("cart")
		for _, total := range []int{2399, 0} {
			c.Admin().Post(order+"/apply/checkout", harness.M{"expected_total": total}).Problem(409, "transition-blocked").
				Has(`{"blockers": [{"code": "total_changed"}]}`)
		}
		// A wrong role is told before a stale version, and that before a wrong status.
		c.As("warehouse").Post(order+"/apply/pay", `{"version": 9}`).Problem(403, "forbidden")
		c.As("backend").Post(order+"/apply/pay", `{"version": 9}`).Problem(409, "conflict")
		c.Admin().Post(fmt.Sprint("/orders/", noSuchID, "/apply/pay"), nil).Problem(404, "not-found")
		requireOrder(t, c, order, "cart", 1)
	})
}

func TestPatchingAnOrder(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, reference := c.Admin(), harness.Unique("ref")
		order := c.Order("cart", harness.M{"customer_id": "c1", "reference": reference})

		admin.Patch(order, `{"lines": []}`).Invalid("/version")
		admin.Patch(order, `{"version": 1, "lines": [{"name": "Pot", "quantity": 3, "unit_price": 500}]}`).Want(200).
			Has(harness.M{"total": 1500, "amount_due": 1500, "customer_id": "c1", "reference": reference})
		admin.Patch(order, `{"version": 2, "customer_id": null, "reference": null}`).Want(200).
			Has(`{"total": 1500, "customer_id": null, "reference": null}`)
		admin.Patch(order, `{"version": 3}`).Want(200).Has(`{"version": 4}`)
		admin.Post(order+"/apply/checkout", nil).Want(200)

		admin.Patch(order, `{"version": 5, "lines": []}`).Problem(409, "not-editable")
		admin.Patch(order, harness.M{"version": 5, "customer_id": "c2", "reference": reference, "metadata": harness.M{"gift": true}}).Want(200)
		admin.Patch(order, `{"version": 6, "customer_id": "c3"}`).Problem(409, "not-editable")
		requireOrder(t, c, order, "pending_payment", 6)
	})
}

func TestMetadataMerges(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("cart")
		for i, step := range []struct{ patch, result string }{
			{`{"a": 1, "b": {"c": 2, "d": 3}, "gone": null}`, `{"a": 1, "b": {"c": 2, "d": 3}}`},
			{`{"b": {"c": null, "e": [1, null]}}`, `{"a": 1, "b": {"d": 3, "e": [1, null]}}`},
			{`{"a": {"x": {"y": null}}, "b": {"e": [2]}}`, `{"a": {"x": {}}, "b": {"d": 3, "e": [2]}}`},
			{`null`, `{}`},
			{`{"id": 12345678901234567890123, "rate": 0.10}`, `{"id": 12345678901234567890123, "rate": 0.10}`},
			{`{}`, `{"id": 12345678901234567890123, "rate": 0.10}`},
		} {
			c.Admin().Patch(order, fmt.Sprintf(`{"version": %d, "metadata": %s}`, i+1, step.patch)).Want(200)
			// Has keeps every digit, and JSONEq allows no further member.
			var stored struct{ Metadata json.RawMessage }
			c.Admin().Get(order).Has(`{"metadata": ` + step.result + `}`).Decode(&stored)
			require.JSONEq(t, step.result, string(stored.Metadata))
		}

		// The limit is on the result, not on each patch.
		half := strings.Repeat("x", 9<<10)
		c.Admin().Patch(order, harness.M{"version": 7, "metadata": harness.M{"one": half}}).Want(200)
		c.Admin().Patch(order, harness.M{"version": 8, "metadata": harness.M{"two": half}}).Invalid("/metadata")
	})
}

func TestAReferenceIsUnique(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		reference := harness.Unique("ref")
		answers := harness.Together(t, racers, func(int) *harness.Response {
			return c.Admin().Post("/orders", harness.M{"currency": "EUR", "reference": reference})
		})
		require.Equal(t, map[int]int{201: 1, 409: racers - 1}, harness.Statuses(answers))

		other := c.Order("cart")
		c.Admin().Patch(other, harness.M{"version": 1, "reference": reference}).Problem(409, "duplicate")
		requireOrder(t, c, other, "cart", 1)
	})
}

func TestOrderInput(t *testing.T) {
	t.Parallel()
	const largest = 1<<53 - 1
	line := func(quantity, price any) harness.M {
		return harness.M{"name": "Mug", "quantity": quantity, "unit_price": price}
	}
	lines := func(lines ...harness.M) harness.M { return harness.M{"lines": lines} }
	longest, tooLong := strings.Repeat("😀", 255), strings.Repeat("x", 256)

	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		existing := c.Order("cart")
		// Creation and PATCH must refuse the same things.
		refusals := func(members harness.M) []*harness.Response {
			create, patch := harness.M{"currency": "EUR"}, harness.M{"version": 1}
			maps.Copy(create, members)
			maps.Copy(patch, members)
			return []*harness.Response{c.Admin().Post("/orders", create), c.Admin().Patch(existing, patch)}
		}
		for _, invalid := range []struct {
			pointer string
			members harness.M
		}{
			{"/currency", harness.M{"currency": nil}},
			{"/currency", harness.M{"currency": "EURO"}},
			{"/currency", harness.M{"currency": "ZZZ"}},
			{"/currency", harness.M{"currency": "uſd"}}, // USD in upper case
			{"/status", harness.M{"status": "paid"}},
			{"/customer_id", harness.M{"customer_id": " "}},
			{"/customer_id", harness.M{"customer_id": 7}},
			{"/customer_id", harness.M{"customer_id": tooLong}},
			{"/reference", harness.M{"reference": tooLong}},
			{"/metadata", harness.M{"metadata": []int{1}}},
			{"/metadata", harness.M{"metadata": harness.M{"a": strings.Repeat("x", 16<<10)}}},
			{"/lines", lines(slices.Repeat([]harness.M{line(1, 1)}, 1001)...)},
			{"/lines/1/quantity", lines(line(1, 1), line(0, 1))},
			{"/lines/0/quantity", lines(line(-1, -1))},
			{"/lines/0/quantity", lines(line("1", 1))},
			{"/lines/0/unit_price", lines(line(1, 10.85))},
			{"/lines/0/unit_price", lines(line(1, nil))},
			{"/lines/0/unit_price", lines(harness.M{"name": "Mug", "quantity": 1})},
			{"/lines/0/name", lines(harness.M{"name": tooLong, "quantity": 1, "unit_price": 1})},
			{"/lines/0/colour", lines(harness.M{"name": "Mug", "quantity": 1, "unit_price": 1, "colour": "red"})},
		} {
			for _, answer := range refusals(invalid.members) {
				answer.Invalid(invalid.pointer)
			}
		}
		for _, outOfRange := range []harness.M{
			lines(line(largest, largest)),
			lines(line(1<<32, 1<<32)), // 0, if it wrapped
			lines(line(1, largest), line(1, 1)),
			lines(line(1, largest+1)),
			lines(line(1, -1<<63), line(1, -1<<63)),
			lines(line(1, 100), line(1, -101)),
		} {
			for _, answer := range refusals(outOfRange) {
				answer.Problem(422, "amount-out-of-range")
			}
		}
		requireOrder(t, c, existing, "cart", 1)

		c.Admin().Get(c.Order("cart", lines(line(1, largest)))).Has(harness.M{"total": largest})
		c.Admin().Get(c.Order("cart", lines(slices.Repeat([]harness.M{line(1, 1)}, 1000)...))).Has(`{"total": 1000}`)
		c.Admin().Get(c.Order("cart", harness.M{"customer_id": longest})).Has(harness.M{"customer_id": longest})
	})
}
