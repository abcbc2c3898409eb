package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const (
	litState  = ".diagram .current"
	orderRows = ".row-link"
	buttons   = "main button:not([hidden])"
)

func TestLifecycleByClicks(t *testing.T) {
	c := start(t, harness.Options{})
	b := open(t, c.Node(0).URL+"/console/").fill("Key", c.Admin().Token).enter()

	b.click("Create a sample order").want(litState, "Cart")
	b.click("Edit").fill("Unit price", "5.10").click("Save order").see("Changed lines", "€37.60")
	b.click("Checkout", "Checkout order").want(litState, "Pending payment")
	b.click("Pay", "Pay order").want(litState, "Paid")
	b.click("Ship").fill("Reason", "Picked up at noon").enter().want(litState, "Shipped")
	b.click("Deliver", "Deliver order").want(litState, "Delivered").see("Paid → Shipped", "admin ·", "Picked up at noon")
	c.Admin().Get("/orders/1").Has(`{"status": "delivered", "total": 3760, "version": 6}`)
}

func TestDoubleClickPaysOnce(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("ada", 10000)
	order := c.Order("pending_payment", harness.M{"customer_id": "ada"})

	b := signIn(t, c, c.Admin(), order).click("Pay").doubleClick("Pay order").want(litState, "Paid").want("[role=alert]")
	c.Admin().Get(wallet).Has(`{"balance": 7600}`)

	// A partial refund is the harder case, since the server would take a second one.
	b.click("Refund").fill("Amount", "5").doubleClick("Refund now").see("Refunded €5.00")
	b.click("Refund").fill("Amount", "1")
	b.eval(`const form = document.querySelector("dialog form"); form.requestSubmit(); form.requestSubmit()`)
	b.see("Refunded €1.00").want("dialog")
	c.Admin().Get(wallet).Has(`{"balance": 8200}`)
}

func TestPagesFollowOtherPeoplesChanges(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.As("support"), "/orders").see("No orders yet").expectLog("409", "net::ERR_")

	order := c.Order("pending_payment")
	b.click("#1").want(litState, "Pending payment").click("Cancel")
	c.Admin().Post(order+"/apply/pay", nil).Want(200)
	b.want(litState, "Paid")

	// The dialog was opened on an unpaid order, so it must not cancel a paid one.
	b.see("has changed since").enter().see("has changed since").click("Back")
	c.Admin().Get(order).Has(`{"status": "paid"}`)

	c.Node(0).Restart()
	c.Admin().Post(order+"/apply/ship", nil).Want(200)
	b.want(litState, "Shipped")
}

func TestMoneyHasItsCurrencysDecimals(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/orders")

	b.click("New order").fill("Currency", "JPY").fill("Item", "Bowl").fill("Unit price", "12.50").enter().see("is not an amount in JPY")
	b.fill("Currency", "KWD").click("Create order").see("Order #1")
	c.Admin().Get("/orders/1").Has(`{"total": 12500}`)

	for _, currency := range []string{"JPY", "HUF", "EUR"} {
		c.Order("cart", harness.M{"currency": currency, "lines": []harness.M{{"name": "All", "quantity": 1, "unit_price": 1<<53 - 1}}})
	}
	b.visit("/orders").want("td.number",
		"€90,071,992,547,409.91", "HUF\u00a090,071,992,547,409.91", "¥9,007,199,254,740,991", "KWD\u00a012.500")
}

func TestSearchFiltersPagesAndExport(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("paid", harness.M{"customer_id": "ada & co", "reference": "2"})
	c.Order("cart", harness.M{"customer_id": "ada & co", "reference": "W-7"})
	for range 25 {
		c.Order("cart")
	}
	b := signIn(t, c, c.Admin(), "/orders")

	b.click("Older").want(orderRows, "#2", "#1")
	b.click("#2").see("History").back().want(orderRows, "#2", "#1").see("Page 2")
	b.fill("Search", "ada & co").enter().want(orderRows, "#2", "#1")
	b.visit("/orders?to=2020-01-01").click("Clear the filters").see("#27").fill("Status", "paid").want(orderRows, "#1")

	b.click("#1").see("History").eval(`document.querySelector(".back").click()`)
	b.want(orderRows, "#1")
	saved := b.download("Export CSV", "orders.csv")
	assert.Equal(t, 2, strings.Count(saved, "\n"), "a heading and the paid order")
	assert.Contains(t, saved, "ada & co")
}

func TestAnExportHoldsWhatTheSearchShows(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("paid", harness.M{"customer_id": "ada", "reference": "W-7"})
	c.Order("cart", harness.M{"customer_id": "W-7", "reference": "other"})
	b := signIn(t, c, c.Admin(), "/orders")

	b.fill("Search", "W-7").enter().want(orderRows, "#1").see("This is a reference")
	saved := b.download("Export CSV", "orders.csv")
	assert.Contains(t, saved, "ada")
	assert.NotContains(t, saved, "other")
	b.click("Show the customer with this id").want(orderRows, "#2")
	b.visit("/orders?search=W-7&status=cart").see("No orders match")

	b.fill("Search", "#1").enter().see("Order #1 has this number", "do not apply to it").want(orderRows)
	b.click("Export CSV").see("nothing to export").shoot("search")
}

func TestNumbersAndBadgesStayWholeBesideLongIDs(t *testing.T) {
	c := start(t, harness.Options{})
	long := strings.Repeat("x", 200)
	for range 10 {
		c.Order("cart")
	}
	c.Order("pending_payment", harness.M{"customer_id": long, "reference": long})
	b := signIn(t, c, c.Admin(), "/orders").see(long).shoot("long-ids")
	assert.JSONEq(t, "[]", b.eval(`return [...document.querySelectorAll("td .row-link, td .badge")]
		.filter((e) => e.getBoundingClientRect().height > 30).map((e) => e.textContent)`))
}

func TestEachRoleIsOfferedWhatItMayDo(t *testing.T) {
	c := start(t, harness.Options{})
	c.Wallet("ada", 5000)
	order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
	c.Admin().Post(order+"/payments", harness.M{"provider": "bank", "external_id": "1", "amount": 100, "currency": "EUR"}).Want(201)
	staff := []string{"Orders", "Wallets", "Articles", "Locks", "Health"}
	b := signIn(t, c, c.As("editor"), "/").want(".sidebar nav a", "Articles").see("New article")

	for _, role := range []struct {
		as                harness.Client
		sections, buttons []string
	}{
		{c.As("backend"), staff, []string{"Pay", "Cancel", "Record a payment", "Refund", "Edit details"}},
		{c.As("support"), staff, []string{"Cancel", "Refund", "Edit details"}},
		{c.As("reader"), staff, nil},
		{c.As("warehouse"), []string{"Orders"}, nil},
		{c.Customer("ada"), []string{"Orders", "Wallets"}, []string{"Pay", "Cancel"}},
	} {
		// The pages left behind stay in the browser's memory. If they kept their streams, the last would find no free connection.
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(c.Node(0).URL+"/console/#token="+role.as.Token)).see(role.as.Actor)
		b.want(".sidebar nav a", role.sections...).visit(order).see("History").want(buttons, role.buttons...)
	}
	b.want(".notice") // the customer's wallet lifts the one blocker
	b.click("Pay", "Pay order").want(litState, "Paid").visit("/wallets/1").see("-€23.00")
}

func TestBlockersAreShownOnTheirTransition(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Admin().Post("/orders", harness.M{"currency": "EUR"}).Location()
	signIn(t, c, c.Admin(), order).see("Checkout is blocked. The cart is empty.").want("button:disabled", "Checkout")
}
