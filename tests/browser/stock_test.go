package browser_test

import (
	"testing"

	"orderd/tests/harness"
)

func countStock(c *harness.Cluster, sku string, count int) {
	c.Admin().Keyed().Post("/stock/adjustments", harness.M{"items": []harness.M{{"sku": sku, "count": count}}}).Want(201)
}

func TestStockIsTrackedAdjustedAndFound(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.As("warehouse"), "/stock").see("No SKU is tracked")
	b.click("Track a SKU").fill("SKU", " MUG-1 ").fill("Units on the shelf", "10").click("Start tracking").want(".figure", "10", "0", "10")

	shipMugs(c, teaSetOrder(c), 1)
	b.want(".figure", "9", "2", "7").want(".holders td", "#1", "2")
	b.click("Adjust").fill("Units to add", "-10").enter().see("You cannot take away 10, with 9 on hand")
	b.fill("Units to add", "-1").fill("Reason", "Dropped").enter().want(".figure", "8", "2", "6")
	b.want(".movements td p", "Adjusted", "Dropped", "Shipped #1", "Counted").shoot("sku").audit("a SKU")

	countStock(c, "POT-1", 0)
	countStock(c, "A&B <7>", 4)
	b.click("Stock").want(".row-link", "MUG-1", "POT-1", "A&B <7>").see("1 short").shoot("stock").audit("the stock list")
	b.click("Low stock").want(".row-link", "POT-1", "A&B <7>").fill("SKU begins", "a&").enter().want(".row-link", "A&B <7>")
	b.click("A&B <7>").want(".figure", "4", "0", "4").click("Stop tracking", "Stop tracking").see("This SKU is not tracked")

	signIn(t, c, c.As("support"), "/stock").want(".row-link", "MUG-1", "POT-1").want("main button:not([hidden])")
}

func TestACountDoesNotUndoAParcelThatLeftMeanwhile(t *testing.T) {
	c := start(t, harness.Options{})
	countStock(c, "MUG-1", 10)
	order := teaSetOrder(c)
	b := signIn(t, c, c.As("warehouse"), "/stock").expectLog("409").see("MUG-1").withoutStream()
	b.click("Count").fill("Units on the shelf", "12")
	shipMugs(c, order, 2)
	b.enter().see("On hand went from 10 to 8").enter().shoot("count").audit("a stale count")
	c.Admin().Get("/stock").Has(`{"data": [{"on_hand": 8}]}`)

	b.click("Go on from 8").want("dialog [type=number]", "12").fill("Units on the shelf", "11").enter().want("td.number", "11", "1", "10")
	b.click("Track a SKU").fill("SKU", "MUG-1").fill("Units on the shelf", "1").enter().see("MUG-1 is tracked already")
}

func TestALostCountIsNotForgottenWhenAnotherSKUIsCounted(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.As("warehouse"), "/stock").see("No SKU is tracked")
	track := func(sku string) *tab {
		return b.click("Track a SKU").fill("SKU", sku).fill("Units on the shelf", "5").enter()
	}

	b.loseRequest()
	track("MUG-1").see("may have gone through").click("Back", "Discard").loseRequest()
	track("POT-1").see("will not be sent again").click("Back", "Discard")
	track("TEA-1").see("this earlier try was never made")
	c.Admin().Get("/stock").Has(`{"data": [{"sku": "TEA-1"}]}`)
}

func TestABlockedCheckoutNamesTheItems(t *testing.T) {
	c := start(t, harness.Options{})
	countStock(c, "MUG-1", 1)
	countStock(c, "POT-1", 0)
	order := c.Order("cart", harness.M{"lines": []harness.M{
		{"sku": "MUG-1", "name": "Mug", "quantity": 2, "unit_price": 1200},
		{"sku": "POT-1", "name": "Teapot", "quantity": 1, "unit_price": 4900},
	}})
	signIn(t, c, c.Admin(), order).expectLog("409").click("Checkout", "Checkout order").
		see("Mug (MUG-1): 2 wanted, only 1 available.", "Teapot (POT-1): 1 wanted, none available.")
}
