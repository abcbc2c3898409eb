package tests

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestLinesHaveKindsDiscountsAndTax(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, customer := c.Admin(), harness.Unique("ada")
		created := admin.Post("/orders", `{"currency": "EUR", "customer_id": "`+customer+`", "lines": [
			{"sku": " ", "name": "Mug", "quantity": 2, "unit_price": 1000, "discount": 200, "tax": 139, "tax_rate": "7.7", "metadata": {"cost": 3}},
			{"kind": "shipping", "name": "Post", "quantity": 1, "unit_price": 500},
			{"name": "Voucher", "quantity": 1, "unit_price": -100, "tax": -7}]}`).Want(201).Has(`{
			"total": 2200, "tax_included": true, "fulfillment": "none", "lines": [
			{"id": 1, "kind": "item", "sku": null, "amount": 1800, "tax_rate": "7.7", "metadata": {"cost": 3}, "shipped": 0},
			{"id": 2, "kind": "shipping", "amount": 500, "discount": 0, "tax": 0, "tax_rate": null},
			{"id": 3, "kind": "discount", "amount": -100}]}`)
		assert.NotContains(t, c.Customer(customer).Get(created.Location()).Want(200).Body, "metadata")
		admin.Patch(created.Location(), `{"version": 1, "tax_included": false}`).Want(200).
			Has(`{"total": 2332, "lines": [{"amount": 1939}, {"amount": 500}, {"amount": -107}]}`)

		for members, pointer := range map[string]string{
			`"unit_price": -1, "kind": "item"`: "/lines/1/unit_price", `"unit_price": -1, "kind": "tax"`: "/lines/1/unit_price",
			`"unit_price": 1, "kind": "gift"`: "/lines/1/kind", `"unit_price": 1, "discount": 2`: "/lines/1",
			`"unit_price": 1, "discount": -1`: "/lines/1/discount", `"unit_price": 1, "tax": -1`: "/lines/1/tax",
			`"unit_price": 1, "tax_rate": 7.7`: "/lines/1/tax_rate", `"unit_price": 1, "tax_rate": "high"`: "/lines/1/tax_rate",
		} {
			admin.Post("/orders", `{"currency": "EUR", "lines": [{"name": "Mug", "quantity": 1, "unit_price": 99},
				{"name": "Bad", "quantity": 1, `+members+`}]}`).Invalid(pointer)
		}
	})
}

func TestLinesKeepTheirIDs(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "cart", itemLine(1, 100), itemLine(1, 200), itemLine(1, 300))
		read := admin.Get(order)
		assert.Equal(t, read.Value("lines"), admin.Patch(order, harness.M{"version": 1, "lines": read.Value("lines")}).Want(200).Value("lines"))

		// What is read-only is ignored, and the id of a removed line is not given again.
		second := harness.M{"id": 2, "name": "Cup", "quantity": 2, "unit_price": 200, "amount": 1, "shipped": 2, "cancelled": 1, "returned": 1}
		admin.Patch(order, harness.M{"version": 2, "lines": []any{second, read.Value("lines.0")}}).Want(200).
			Has(`{"total": 500, "lines": [{"id": 2, "amount": 400, "shipped": 0, "cancelled": 0, "returned": 0}, {"id": 1}]}`)
		admin.Patch(order, harness.M{"version": 3, "lines": []any{second, read.Value("lines.2")}}).Invalid("/lines/1/id")
		admin.Patch(order, harness.M{"version": 3, "lines": []any{second, second}}).Invalid("/lines/1/id")
		admin.Patch(order, harness.M{"version": 3, "lines": []any{itemLine(1, 50), second}}).Want(200).Has(`{"lines": [{"id": 4}, {"id": 2}]}`)

		// Records name lines by id, and not by place.
		admin.Post(order+"/apply/checkout", nil).Want(200)
		admin.Post(order+"/cancellations", unitsOf(1, 1)).Invalid("/lines/0/id")
		admin.Post(order+"/cancellations", unitsOf(4, 1)).Want(201).Has(`{"amount": 50}`)
	})
}

func TestThePageOnFulfillmentDoesWhatItSays(t *testing.T) {
	_, _, run := newUser(t)
	var lines strings.Builder
	page := readFile(t, harness.Root(t), "docs/fulfillment.md")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		lines.WriteString(block[1])
	}
	require.Contains(t, lines.String(), "/reversal")
	replay(t, run, lines.String())
}
