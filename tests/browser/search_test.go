package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const export = "Export spreadsheet"

func zoe() harness.M {
	return harness.M{
		"name": "Zoë Müller", "email": "zoe@example.com", "phone": "+49 30 5550199",
		"shipping_address": harness.M{"name": "Zoë Müller", "line1": "Hof 1", "postal_code": "10115", "city": "Berlin", "country": "DE"},
	}
}

func TestBackReturnsToAListsPageAndFilters(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("paid")
	for range 26 {
		c.Order("cart")
	}
	b := signIn(t, c, c.Admin(), "/orders")

	b.click("Older").want(orderRows, "#2", "#1")
	b.click("#2").see("History").back().want(orderRows, "#2", "#1").see("Page 2")
	b.visit("/orders?to=2020-01-01").click("Clear the filters").see("#27").toggle("Paid").want(orderRows, "#1")
	b.click("#1").see("History").eval(`document.querySelector(".back").click()`)
	b.want(orderRows, "#1").want(".chips label:has(:checked)", "Paid")
}

func TestAnExportHoldsWhatTheSearchAndTheFiltersShow(t *testing.T) {
	c := start(t, harness.Options{})
	for _, status := range []string{"paid", "shipped", "cart"} {
		c.Order(status, harness.M{"contact": zoe()})
	}
	c.Order("paid", harness.M{"customer_id": "ada & co", "reference": "W-7"})
	short := c.Order("pending_payment", harness.M{"contact": zoe()})
	c.Admin().Post(short+"/payments", harness.M{"provider": "bank", "external_id": "tx", "amount": 100, "currency": "EUR"}).Want(201)
	b := signIn(t, c, c.As("support"), "/orders").expectLog("404") // no order has a phone's number

	b.fill("Search", "zoe muller").enter().want(orderRows, "#5", "#3", "#2", "#1")
	b.toggle("Paid").want(orderRows, "#1").toggle("Shipped").want(orderRows, "#2", "#1").shoot("search").audit("a search")
	assert.Equal(t, []string{"2", "1"}, b.sheet(export, "orders.xlsx", "id"))
	b.fill("Shipping", "complete").want(orderRows, "#2")
	assert.Equal(t, []string{"2"}, b.sheet(export, "orders.xlsx", "id"))

	b.visit("/orders?search=w-7").want(orderRows, "#4")
	assert.Equal(t, []string{"ada & co"}, b.sheet(export, "orders.xlsx", "customer_id"))
	b.fill("Attention", "underpaid").see("No orders match").click(export).see("nothing to export")
	b.fill("Search", "5550199").enter().want(orderRows, "#5").want("[role=alert]")
}

func TestANumberLinksToItsOrderWhateverTheFilters(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("cart")
	c.Order("paid", harness.M{"reference": "1001"})
	b := signIn(t, c, c.Admin(), "/orders?status=paid").expectLog("404").want(orderRows, "#2")

	b.fill("Search", "#1").enter().see("ignores the filters").want(orderRows, "#2").shoot("number")
	assert.Equal(t, []string{"2"}, b.sheet(export, "orders.xlsx", "id"))
	b.click("Go to order #1").want("h1", "Order #1")
	b.visit("/orders?search=1001").want(orderRows, "#2").want(".numbered")
}

func TestAPeriodIsInTheBrowsersTimeZone(t *testing.T) {
	c := start(t, harness.Options{})
	// In Tokyo, these are the last minute of 31 March, and the first of 1 April.
	moved := c.WriteFile("orders.ndjson",
		`{"reference": "A", "status": "cart", "created_at": "2026-03-31T14:59:00Z", "currency": "EUR", "lines": []}
{"reference": "B", "status": "cart", "created_at": "2026-03-31T15:00:00Z", "currency": "EUR", "lines": []}`)
	result := c.Run("import", "orders", moved)
	assert.Zero(t, result.Code, result)
	b := signIn(t, c, c.Admin(), "/orders").inZone("Asia/Tokyo")

	b.visit("/orders?from=2026-03-31&to=2026-03-31").want(orderRows, "#1")
	assert.Equal(t, []string{"A"}, b.sheet(export, "orders.xlsx", "reference"))
	b.visit("/orders?from=2026-04-01").want(orderRows, "#2")
	b.click("#2").see("Imported as cart, with €0.00 of €0.00 paid")
}
