package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func itemLine(quantity, price int) harness.M {
	return harness.M{"name": "Mug", "quantity": quantity, "unit_price": price}
}

func lineOfKind(kind string, price int) harness.M {
	return harness.M{"kind": kind, "name": kind, "quantity": 1, "unit_price": price}
}

// orderOfLines takes an order of these lines to a status. If that is paid or later, it is paid by a bank.
func orderOfLines(c *harness.Cluster, status string, lines ...harness.M) string {
	if status == "cart" || status == "pending_payment" {
		return c.Order(status, harness.M{"lines": lines})
	}
	admin, order := c.Admin(), c.Order("pending_payment", harness.M{"lines": lines})
	admin.Post(order+"/payments", harness.M{
		"provider": "bank", "external_id": harness.Unique("tx"), "amount": admin.Get(order).Int("total"), "currency": "EUR",
	}).Want(201)
	if status == "shipped" {
		admin.Post(order+"/apply/ship", nil).Want(200)
	}
	return order
}

// unitsOf is the body of a new record, from pairs of a line's id and a quantity.
func unitsOf(pairs ...int) harness.M {
	var lines []harness.M
	for i := 0; i < len(pairs); i += 2 {
		lines = append(lines, harness.M{"id": pairs[i], "quantity": pairs[i+1]})
	}
	return harness.M{"lines": lines, "external_id": harness.Unique("record")}
}

func withMember(body harness.M, name string, value any) harness.M {
	body[name] = value
	return body
}

func wantBlockedBy(r *harness.Response, code string) {
	r.Problem(409, "transition-blocked").Has(harness.M{"blockers": []harness.M{{"code": code}}})
}

func wantUnitsLeft(t *testing.T, r *harness.Response, line, left int) {
	t.Helper()
	assert.Regexp(t, fmt.Sprintf(`^Line %d \(.*\) has %d left`, line, left), r.Problem(422, "quantity-out-of-range").Str("detail"))
}

func refundFirstPayment(c *harness.Cluster, order string, amount int) {
	payment := c.Admin().Get(fmt.Sprint("/payments?order_id=", harness.ID(order))).Int("data.0.id")
	c.Admin().Keyed().Post(fmt.Sprintf("/payments/%d/refunds", payment), harness.M{"amount": amount}).Want(201)
}

func TestAnOrderLeavesInParcels(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		warehouse, order := c.As("warehouse"), orderOfLines(c, "paid", itemLine(3, 1000), itemLine(1, 500), lineOfKind("shipping", 490))
		first := warehouse.Post(order+"/shipments", `{"lines": [{"id": 1, "quantity": 2}], "external_id": "p1", "carrier": "DHL",
			"tracking": " JD01\n", "tracking_url": "HTTPS://dhl.example/JD01", "location": ""}`).Want(201).
			Has(`{"lines": [{"id": 1, "quantity": 2}], "carrier": "DHL", "tracking": "JD01", "location": null, "reversed_at": null}`)
		warehouse.Get(first.Location()).Want(200).Has(first.Body)
		warehouse.Get(order).Has(`{"status": "paid", "version": 5, "fulfillment": "partial", "lines": [{"shipped": 2}, {"shipped": 0}, {}]}`)

		wantUnitsLeft(t, warehouse.Post(order+"/shipments", unitsOf(2, 1, 1, 99)), 1, 1)
		wantUnitsLeft(t, warehouse.Post(order+"/shipments", unitsOf(1, 1, 1, 1)), 1, 1)
		wantUnitsLeft(t, warehouse.Post(order+"/shipments", unitsOf(1, 1, 1, 1<<63-1)), 1, 1)
		wantBlockedBy(c.Admin().Post(order+"/apply/cancel", nil), "partly_shipped")

		warehouse.Keyed().Post(order+"/shipments", nil).Want(201).Has(`{"lines": [{"id": 1, "quantity": 1}, {"id": 2, "quantity": 1}]}`)
		warehouse.Get(order).Has(`{"status": "shipped", "version": 7, "fulfillment": "complete",
			"lines": [{"shipped": 3}, {"shipped": 1}, {"shipped": 0}]}`)
		wantBlockedBy(warehouse.Keyed().Post(order+"/shipments", nil), "wrong_status")

		history := warehouse.All(order + "/history")[4:]
		assert.Equal(t, []string{"order.shipment_created", "order.shipment_created", "order.transitioned"}, harness.Strs(history, "type"))
		history[0].Has(harness.M{"data": harness.M{"shipment_id": first.Int("id"), "tracking": "JD01"}})
		assert.Equal(t, history[1].Str("request_id"), history[2].Str("request_id"))
	})
}

func TestTheShipTransitionShipsWhatIsOpen(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "paid", itemLine(5, 100))
		admin.Post(order+"/shipments", unitsOf(1, 1)).Want(201)
		admin.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Post(order+"/apply/ship", nil).Want(200).Has(`{"version": 7, "fulfillment": "complete", "lines": [{"shipped": 4, "cancelled": 1}]}`)
		assert.Len(t, admin.All(order+"/shipments"), 1)
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(1, 5)), 1, 4)
		admin.Post(order+"/returns", unitsOf(1, 4)).Want(201).Has(`{"amount": 400}`)
	})
}

func TestAShipmentNeedsWhatTheShipTransitionNeeds(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for _, status := range []string{"cart", "pending_payment", "delivered", "cancelled"} {
			wantBlockedBy(admin.Post(c.Order(status)+"/shipments", unitsOf(1, 1)), "wrong_status")
		}
		order := orderOfLines(c, "paid", itemLine(2, 100))
		admin.Post(order+"/shipments", unitsOf(1, 1)).Want(201)
		refundFirstPayment(c, order, 200)
		wantBlockedBy(admin.Post(order+"/shipments", unitsOf(1, 1)), "refunded")
		// That guard does not hold the order once nothing is left to ship.
		admin.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Get(order).Has(`{"status": "shipped"}`)

		admin.Keyed().Post(orderOfLines(c, "paid", lineOfKind("fee", 100))+"/shipments", nil).Problem(422, "quantity-out-of-range")
	})
}

func TestCancellingTheLastUnitShipsOrVoids(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, support := c.Admin(), c.As("support")

		// Support may not apply ship, and yet its cancellation does.
		order := orderOfLines(c, "paid", itemLine(10, 100))
		admin.Post(order+"/shipments", unitsOf(1, 9)).Want(201)
		wantUnitsLeft(t, support.Post(order+"/cancellations", unitsOf(1, 2)), 1, 1)
		support.Post(order+"/cancellations", unitsOf(1, 1)).Want(201).Has(`{"amount": 100, "currency": "EUR"}`)
		admin.Get(order).Has(`{"status": "shipped", "fulfillment": "complete", "amount_cancelled": 100, "refund_due": 100, "total": 1000}`)
		wantBlockedBy(admin.Post(order+"/shipments", unitsOf(1, 1)), "wrong_status")
		wantBlockedBy(admin.Post(order+"/cancellations", unitsOf(1, 1)), "wrong_status")

		// The void goes before settling, though the payment now covers what is left. Only the void moves money.
		customer := harness.Unique("ada")
		wallet := c.Wallet(customer, 50)
		order = c.Order("pending_payment", harness.M{"customer_id": customer, "lines": []harness.M{itemLine(2, 100), lineOfKind("fee", 50)}})
		admin.Keyed().Post(order+"/payments", harness.M{"wallet_id": harness.ID(wallet), "amount": 50}).Want(201)
		support.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Get(order).Has(`{"status": "pending_payment", "amount_due": 100, "amount_refunded": 0}`)
		support.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Get(order).Has(`{"status": "cancelled", "version": 7, "fulfillment": "none", "amount_refunded": 50,
			"lines": [{"cancelled": 2}, {"cancelled": 0}]}`)
		admin.Get(wallet).Has(`{"balance": 50}`)

		// With units left, an order that is now covered settles.
		order = orderOfLines(c, "pending_payment", itemLine(2, 100))
		admin.Post(order+"/payments", harness.M{"provider": "bank", "external_id": customer, "amount": 100, "currency": "EUR"}).Want(201)
		support.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Get(order).Has(`{"status": "paid", "amount_due": 0, "refund_due": 0, "attention": []}`)

		for _, status := range []string{"cart", "cancelled"} {
			wantBlockedBy(admin.Post(c.Order(status)+"/cancellations", unitsOf(1, 1)), "wrong_status")
		}
	})
}

func TestUnitsAreWorthTheirShareOfTheTotal(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for records, status := range map[string]string{"/cancellations": "paid", "/returns": "shipped"} {
			order, sum := orderOfLines(c, status, itemLine(10, 2390), lineOfKind("discount", -5975)), 0
			for range 10 {
				amount := admin.Post(order+records, unitsOf(1, 1)).Want(201).Int("amount")
				assert.Contains(t, []int{1792, 1793}, amount)
				sum += amount
			}
			assert.Equal(t, 17925, sum)
			admin.Get(order).Has(`{"refund_due": 17925}`)
		}

		order := orderOfLines(c, "shipped", itemLine(1, 600), itemLine(1, 400), lineOfKind("discount", -100))
		admin.Post(order+"/returns", unitsOf(2, 1)).Want(201).Has(`{"amount": 360}`)
		admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 540}`)

		// A reversal leaves a gap of 33, and the unit that fills it is worth that, not the 34 of a last unit.
		order = orderOfLines(c, "shipped", withMember(itemLine(3, 50), "discount", 50))
		first := admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 33}`)
		admin.Post(order+"/returns", unitsOf(1, 2)).Want(201).Has(`{"amount": 67}`)
		admin.Post(first.Location()+"/reversal", nil).Want(201)
		admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 33}`)
	})
}

func TestReturns(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "shipped", itemLine(5, 100))
		admin.Post(order+"/returns", unitsOf(1, 2)).Want(201)
		admin.Post(order+"/returns", unitsOf(1, 3)).Want(201)
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(1, 1)), 1, 0)
		admin.Get(order).Has(`{"status": "shipped", "amount_returned": 500, "amount_refunded": 0, "refund_due": 500,
			"attention": ["refund_due"]}`)

		// A lower amount scales the tax, and is not made up for by the next return.
		order = orderOfLines(c, "shipped", withMember(itemLine(3, 1190), "tax", 570), lineOfKind("shipping", 490))
		admin.Post(order+"/returns", withMember(unitsOf(1, 1), "amount", 1191)).Problem(422, "amount-out-of-range")
		admin.Post(order+"/returns", withMember(unitsOf(1, 1), "amount", 595)).Want(201).Has(`{"amount": 595, "tax": 95}`)
		admin.Keyed().Post(order+"/returns", `{"lines": [{"id": 1, "quantity": 1, "restock": true}, {"id": 1, "quantity": 1},
			{"id": 2, "quantity": 1}]}`).Want(201).Has(`{"amount": 2870, "tax": 380, "lines": [
			{"amount": 1190, "tax": 190, "restock": true}, {"amount": 1190, "restock": false}, {"amount": 490, "tax": 0}]}`)
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(2, 1)), 2, 0)

		// Nothing comes back before it left, and a charge is given back once.
		order = orderOfLines(c, "paid", itemLine(2, 100), lineOfKind("shipping", 490))
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(1, 1)), 1, 0)
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(2, 1)), 2, 0)
		admin.Post(order+"/cancellations", unitsOf(2, 1)).Want(201).Has(`{"amount": 490}`)
		admin.Post(order+"/shipments", unitsOf(1, 1)).Want(201)
		wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(2, 1)), 2, 0)

		// Once all that left is back, the order can be voided. That changes no count.
		admin.Post(order+"/returns", unitsOf(1, 1)).Want(201)
		admin.Post(order+"/apply/cancel", nil).Want(200).Has(`{"refund_due": 690, "lines": [{"shipped": 1, "cancelled": 0, "returned": 1}, {}]}`)
	})
}

func TestCorrectingAShipment(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "paid", itemLine(3, 100))
		sent := withMember(withMember(unitsOf(1, 2), "tracking", "JD01"), "carrier", "DHL")
		shipment := admin.Post(order+"/shipments", sent).Want(201).Location()
		for range 2 {
			admin.Patch(shipment, `{"tracking": "JD02", "location": "Basel"}`).Want(200).Has(`{"carrier": "DHL", "tracking": "JD02"}`)
		}
		admin.Patch(shipment, `{"carrier": null, "version": 6}`).Want(200).Has(`{"carrier": null, "tracking": "JD02", "location": "Basel"}`)
		admin.Patch(shipment, `{"tracking_url": "javascript:alert(1)"}`).Invalid("/tracking_url")
		admin.Post(order+"/shipments", sent).Want(200).Has(`{"tracking": "JD02"}`)

		back := admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Location()
		wantUnitsLeft(t, admin.Post(shipment+"/reversal", nil), 1, 1)
		admin.Post(back+"/reversal", nil).Want(201)
		reversed := admin.Post(shipment+"/reversal", `{"reason": "Wrong box"}`).Want(201).Has(`{"reversal_reason": "Wrong box"}`)
		assert.NotEmpty(t, reversed.Str("reversed_at"))
		admin.Post(shipment+"/reversal", nil).Problem(409, "duplicate")
		admin.Patch(shipment, `{"tracking": "JD03"}`).Problem(409, "not-editable")
		admin.Post(order+"/shipments", sent).Want(200).Has(reversed.Body)
		admin.Get(order).Has(`{"fulfillment": "none", "lines": [{"shipped": 0, "returned": 0}], "amount_returned": 0, "attention": []}`)
		assert.Equal(t, []string{
			"order.shipment_created", "order.shipment_updated", "order.shipment_updated",
			"order.lines_returned", "order.return_reversed", "order.shipment_reversed",
		}, harness.Strs(admin.All(order + "/history")[4:], "type"))

		// The last parcel takes the order out of the status that it could ship from.
		last := admin.Post(order+"/shipments", unitsOf(1, 3)).Want(201).Location()
		wantBlockedBy(admin.Post(last+"/reversal", nil), "wrong_status")
		admin.Patch(last, `{"tracking": "JD04"}`).Want(200)
		assert.Equal(t, []int{harness.ID(last)}, harness.Ints(admin.All(order+"/shipments"), "id"))
		assert.Equal(t, []int{harness.ID(last), harness.ID(shipment)}, harness.Ints(admin.All(order+"/shipments?reversed=true"), "id"))
	})
}

func TestReversingARefundedReturnLeavesTheOrderUnderpaid(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "shipped", itemLine(2, 100))
		back := admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Location()
		refundFirstPayment(c, order, 100)
		admin.Get(order).Has(`{"refund_due": 0, "attention": []}`)
		admin.Post(back+"/reversal", nil).Want(201)
		admin.Get(order).Has(`{"status": "shipped", "amount_returned": 0, "attention": ["underpaid"]}`)
	})
}
