package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestErasureReachesWhatAPersonLeftInACart(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		admin, marked := c.Admin(), harness.M{"name": mark}
		handOn := func(change string) string {
			cart := admin.Keyed().Post("/orders", harness.M{
				"currency": "EUR", "customer_id": mark, "contact": marked, "metadata": marked,
				"lines": []harness.M{{"name": "Cup", "quantity": 1, "unit_price": 100, "metadata": marked}},
			}).Want(201).Location()
			admin.Patch(cart, change).Want(200)
			return cart
		}
		loggedOut, shared := handOn(`{"version": 1, "customer_id": null}`), handOn(`{"version": 1, "customer_id": "bo"}`)
		edited := handOn(`{"version": 1, "customer_id": "bo"}`)
		admin.Patch(edited, `{"version": 2, "contact": {"name": "Bo"}, "metadata": {"name": "Bo"}, "lines": []}`).Want(200)
		admin.Post(edited+"/notes", `{"text": "Bo called."}`).Want(201)
		// Format 1 kept no old values, so only the stored response says whose the cart was.
		old := admin.Keyed().Post("/orders", harness.M{"currency": "EUR", "customer_id": mark}).Want(201).Location()
		admin.Patch(old, `{"version": 1, "customer_id": "bo"}`).Want(200)
		c.Exec(`UPDATE events SET data = '{"changed_fields":["customer_id"]}' WHERE subject = ? AND version = 2`, "order:4")

		admin.Post("/erasures", harness.M{"customer_id": mark}).Want(201)

		assert.Empty(t, markedColumns(c))
		admin.Get(loggedOut).Has(`{"customer_id": null, "version": 3, "total": 100}`)
		admin.Get(shared).Has(`{"customer_id": "bo", "version": 3}`)
		admin.Get(edited).Has(`{"version": 4, "contact": {"name": "Bo"}, "metadata": {"name": "Bo"}}`)
		admin.Get(old).Has(`{"version": 2}`)
		assert.Contains(t, admin.Get(edited+"/history").Body, "Bo called.")
		verdict := c.Run("verify")
		assert.Zero(t, verdict.Code, verdict.Stdout)
	})
}

func TestErasureLeavesAnothersPlacedOrderItsAddress(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		visitor, contact := harness.Unique("c"), harness.M{"name": "Bo"}
		order := c.Order("cart", harness.M{"customer_id": visitor, "contact": contact})
		c.Admin().Patch(order, harness.M{"version": 1, "customer_id": harness.Unique("c")}).Want(200)
		c.Admin().Post(order+"/apply/checkout", `{}`).Want(200)
		c.Admin().Post("/erasures", harness.M{"customer_id": visitor}).Want(201)
		assert.Equal(t, "Bo", c.Admin().Get(order).Str("contact.name"))
	})
}

func TestAnErasureDoesNotStoreTheNameOfItsOwnKey(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		person := harness.M{"customer_id": mark}
		c.Order("cart", person)
		eraser := c.Admin().With("Idempotency-Key", "erase-"+mark)
		first := eraser.Post("/erasures", person).Want(201)
		require.Empty(t, markedColumns(c))
		require.JSONEq(t, first.Body, eraser.Post("/erasures", person).Want(201).Body)
	})
}
