package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestTheOverviewCountsWhatWaitsAndLeadsToIt(t *testing.T) {
	const counts = ".waiting .figure"
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/").want(counts, "0", "0", "0").see("No orders yet", "No money moved")

	c.Order("paid")
	c.Order("paid")
	c.Order("shipped")
	short := c.Order("pending_payment")
	c.Admin().Post(short+"/payments", harness.M{"provider": "bank", "external_id": "1", "amount": 100, "currency": "EUR"}).Want(201)
	items := []harness.M{{"sku": "FEW", "count": 4}, {"sku": "MANY", "count": 5}}
	c.Admin().Keyed().Post("/stock/adjustments", harness.M{"items": items}).Want(201)
	b.want(counts, "2", "1", "1").want(".month-sums dd", "€1.00", "€0.00", "€1.00")

	b.eval(`document.querySelector(".waiting a").click()`)
	b.want(orderRows, "#2", "#1").back().click("Needing attention").want("h1", "Needs attention")
	b.back().click("Low stock").want(orderRows, "FEW")
}

func TestTheOverviewShowsAMonthByCurrencyInTheBrowsersTimeZone(t *testing.T) {
	c := start(t, harness.Options{})
	pay := func(currency string, amount int, at string) string {
		order := c.Order("pending_payment", harness.M{"currency": currency})
		return c.Admin().Post(order+"/payments",
			harness.M{"provider": "bank", "external_id": at, "amount": amount, "currency": currency, "occurred_at": at}).Want(201).Location()
	}
	// Tokyo is nine hours ahead.
	pay("EUR", 700, "2026-02-28T14:59:00Z")
	first := pay("EUR", 2400, "2026-02-28T15:00:00Z")
	pay("EUR", 1200, "2026-03-10T09:00:00Z")
	pay("JPY", 2400, "2026-03-31T14:59:00Z")
	c.Admin().Keyed().Post(first+"/refunds", harness.M{"amount": 600, "occurred_at": "2026-03-10T10:00:00Z"}).Want(201)
	b := signIn(t, c, c.As("reader"), "/overview?month=2026-03").inZone("Asia/Tokyo").see("March 2026")

	b.want(".month-sums dd", "€36.00", "€6.00", "€30.00", "¥2,400", "¥0", "¥2,400").want("details td:first-child", "Mar 1", "Mar 10", "Mar 31")
	assert.JSONEq(t, "[80, 40, 20, 100]", b.eval(`return [...document.querySelectorAll("rect.in, rect.out")]
		.map((bar) => Math.round(bar.getAttribute("height"))).filter(Boolean)`), "each currency has its own scale")
	b.shoot("overview").audit("the overview")
	assert.Equal(t, []string{"EUR", "EUR", "JPY"}, b.sheet("Export the month", "days-2026-03.xlsx", "currency"))
	assert.Len(t, b.sheet("Export payments", "payments-2026-03.xlsx", "id"), 3)
	assert.Len(t, b.sheet("Export refunds", "refunds-2026-03.xlsx", "id"), 1)
	b.click("←").see("February 2026").want(".month-sums dd", "€7.00", "€0.00", "€7.00")
}

func TestOnAPhoneTheSectionsAreBehindAMenu(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/orders")
	b.look(360, "light")
	const shown = `return document.querySelector(".sidebar nav").checkVisibility()`
	assert.Equal(t, "false", b.eval(shown))

	b.click("Menu").shoot("menu").look(360, "light")
	b.click("Keys").see("New key")
	assert.Equal(t, "false", b.eval(shown))
}
