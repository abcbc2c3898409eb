package browser_test

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// teaSetOrder makes an order of 86.90 EUR, paid from a wallet. A mug is worth 11.00 after its discount.
func teaSetOrder(c *harness.Cluster) string {
	order := c.Order("pending_payment", harness.M{
		"customer_id": "ada", "reference": "WEB-1042",
		"contact": harness.M{"name": "Ada Lovelace", "shipping_address": harness.M{
			"line1": "12 Mill Lane", "postal_code": "10115", "city": "Berlin", "country": "DE",
		}},
		"lines": []harness.M{
			{"sku": "MUG-1", "name": "Mug", "quantity": 3, "unit_price": 1200, "discount": 300, "tax": 528, "tax_rate": "19"},
			{"sku": "POT-1", "name": "Teapot", "quantity": 1, "unit_price": 4900},
			{"kind": "shipping", "name": "Express", "quantity": 1, "unit_price": 490},
		},
	})
	wallet := c.Admin().Get(c.Wallet("ada", 8690)).Int("id")
	c.Admin().Post(order+"/apply/pay", harness.M{"wallet_id": wallet}).Want(200)
	return order
}

func shipMugs(c *harness.Cluster, order string, quantity int) {
	c.Admin().Keyed().Post(order+"/shipments", harness.M{"lines": []harness.M{{"id": 1, "quantity": quantity}}}).Want(201)
}

func TestAnOrderShipsInPartsLosesAUnitAndGetsOneBack(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *harness.Cluster) {
		t.Helper()
		countStock(c, "MUG-1", 10)
		order := teaSetOrder(c)
		b := signIn(t, c, c.Admin(), order).see("€3.00 off · includes €5.28 tax (19%)")

		b.click("Ship a parcel").fill("Mug", "2").fill("Teapot", "0").fill("Carrier", "DHL").fill("Tracking number", " JD01 ")
		b.fill("Tracking link", "https://example.com/JD01").shoot("ship-parcel").audit("shipping a parcel")
		b.click("Ship parcel").see("Shipped 2 units: DHL JD01").want(".line-progress .badge", "2 shipped")

		b.click("Cancel units", "Cancel these units").see("Pick at least one unit")
		b.fill("Mug", "1").want(".worth dd", "€11.00", "€1.76").fill("Reason", "Sold out").shoot("cancel-units").audit("cancelling units")
		b.click("Cancel these units").see("owes the customer €11.00").click("Later").see("Cancelled 1 unit, for €11.00")

		b.click("Take a return").fill("Mug", "1").tick().want(".worth dd", "€11.00", "€1.76").fill("Amount to give back", "11.01")
		b.click("Record return").see("Give back between €0.00 and €11.00").fill("Amount to give back", "9").shoot("return").audit("a return")
		b.click("Record return").see("owes the customer €20.00").click("Refund").see("Owed to the customer").click("Refund now")
		b.see("Took back 1 unit, for €9.00", "1 × Mug (back in stock)")
		b.want(".line-progress .badge", "2 shipped", "1 cancelled", "1 returned")
		b.want(".sums dt", "Total", "Cancelled", "Returned", "Paid", "Refunded").shoot("order-parcels").audit("an order with parcels")
		c.Admin().Get(order).Has(`{"status": "paid", "amount_cancelled": 1100, "amount_returned": 900, "amount_refunded": 2000}`)
		c.Admin().Get("/stock").Has(`{"data": [{"on_hand": 9, "reserved": 0}]}`)
	})
}

func TestAParcelAndAReturnCanBeCorrected(t *testing.T) {
	c := start(t, harness.Options{})
	order := teaSetOrder(c)
	shipMugs(c, order, 1)
	b := signIn(t, c, c.As("warehouse"), order).click("Edit tracking").fill("Tracking number", "JD02").click("Save tracking")
	b.want(".unit-record p:first-child", "Parcel JD02").see("Corrected a parcel’s tracking: JD02")

	b.click("Take a return").fill("Mug", "1").see("€11.00").click("Record return")
	b.see("1 returned", "Return €11.00").want(".unit-record button", "Edit tracking", "Undo")
	b.click("Undo").fill("Reason", "Wrong order").click("Undo return").see("Undone: Wrong order", "Undid a return")
	b.click("Undo", "Undo parcel").want(".unit-record .badge", "Undone", "Undone").want(".unit-record button")
	c.Admin().Get(order).Has(`{"fulfillment": "none", "amount_returned": 0}`)
}

func TestPickedUnitsAreNeverRecordedTwice(t *testing.T) {
	c := start(t, harness.Options{})
	order := teaSetOrder(c)
	b := signIn(t, c, c.As("support"), order).expectLog("409").click("Cancel units")
	b.loseRequest().fill("Mug", "1").see("The server answered 500").click("Cancel these units").see("The amount was not shown yet", "€11.00")
	b.loseAnswer().click("Cancel these units").see("may have gone through").click("Cancel these units").see("had gone through")
	c.Admin().Get(order).Has(`{"amount_cancelled": 1100}`)

	b.see("1 cancelled").click("Later", "Dismiss", "Cancel units", "All").see("this cancels the whole order")
	shipMugs(c, order, 2)
	b.see("This order has changed", "Shipped 2 units").click("Go on with these changes")
	b.want(".pick > :first-child", "Teapot POT-1", "Express").want(".worth dd", "€53.90")
}

func TestEachRoleIsOfferedOnlyWhatItMayDoWithUnits(t *testing.T) {
	c := start(t, harness.Options{})
	order := teaSetOrder(c)
	shipMugs(c, order, 1)
	const buttons = ".card:has(.unit-record) button"
	signIn(t, c, c.As("warehouse"), order).want(buttons, "Ship a parcel", "Take a return", "Edit tracking", "Undo")
	signIn(t, c, c.As("support"), order).want(buttons, "Take a return", "Cancel units").see("Cancel the remaining units instead")
	signIn(t, c, c.As("reader"), order).see("1 × Mug").want(buttons)
	signIn(t, c, c.Customer("ada"), order).see("1 × Mug").want(buttons)
}

func TestTheWarehousePacksFromAListAndASlip(t *testing.T) {
	c := start(t, harness.Options{})
	order := teaSetOrder(c)
	shipMugs(c, order, 1)
	c.Order("pending_payment")
	b := signIn(t, c, c.As("warehouse"), "/packing").want(".row-link", "#1").see("2 × Mug", "1 × Teapot", "Partly shipped")
	c.Order("paid")
	b.want(".row-link", "#3", "#1").shoot("packing").audit("the packing list")

	b.click("#1").see("12 Mill Lane", "10115 Berlin").want(".slip .tick", "2", "1").shoot("slip").audit("a packing slip")
	printAs := func(media string) {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media})
		require.NoError(t, err)
	}
	printAs("print")
	printed := b.eval("return document.body.innerText")
	assert.Contains(t, printed, "Ada Lovelace")
	assert.NotRegexp(t, "€|Sign out|Print", printed)
	printAs("screen")

	b.click("Ship a parcel", "Ship parcel").see("Nothing to pack").click("To pack").want(".row-link", "#3")
	c.Admin().Get(order).Has(`{"status": "shipped", "fulfillment": "complete"}`)
}

func TestAnOrderThatMustNotShipIsOnHold(t *testing.T) {
	c := start(t, harness.Options{})
	teaSetOrder(c)
	c.Admin().Keyed().Post("/payments/1/refunds", harness.M{"amount": 8690}).Want(201)
	b := signIn(t, c, c.As("warehouse"), "/packing").see("On hold", "refunded in full").want("td button")
	b.click("#1").see("Do not ship").want(".heading button", "Print")
}

func TestEditingLinesKeepsAndChangesTheirKinds(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart", harness.M{"lines": []harness.M{
		{"kind": "fee", "name": "Gift wrap", "quantity": 1, "unit_price": 200},
		{"name": "Express", "quantity": 1, "unit_price": 490},
	}})
	signIn(t, c, c.Admin(), order).click("Edit").fill("Kind", "shipping").shoot("edit-lines").click("Save order").see("Changed")
	c.Admin().Get(order).Has(`{"lines": [{"id": 1, "kind": "fee"}, {"id": 2, "kind": "shipping"}]}`)
}
