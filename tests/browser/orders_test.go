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
	b.see("Nothing has shipped yet") // this card loads by itself, and moves the payments down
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
	staff := []string{"Overview", "Orders", "Needs attention", "To pack", "Stock", "Wallets", "Articles", "Locks", "Health"}
	b := signIn(t, c, c.As("editor"), "/").want(".sidebar nav a", "Articles").see("New article")

	for _, role := range []struct {
		as                harness.Client
		home              string
		sections, buttons []string
	}{
		{c.As("backend"), "Orders", staff, []string{
			"Pay", "Cancel", "Record a payment", "Dismiss", "Cancel units", "Note a pending payment", "Record a payment",
			"Refund", "Give store credit", "Reverse", "Edit contact", "Edit details", "Add a note",
		}},
		{c.As("support"), "Orders", staff, []string{
			"Cancel", "Dismiss", "Cancel units", "Refund", "Give store credit", "Reverse", "Edit contact", "Edit details", "Add a note",
		}},
		{c.As("reader"), "Overview", staff, nil},
		{c.As("warehouse"), "To pack", []string{"Orders", "To pack", "Stock"}, []string{"Add a note"}},
		{c.Customer("ada"), "Orders", []string{"Orders", "Wallets"}, []string{"Pay", "Cancel"}},
	} {
		// The pages left behind stay in the browser's memory. If they kept their streams, the last would find no free connection.
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(c.Node(0).URL+"/console/#token="+role.as.Token)).see(role.as.Actor)
		b.want("h1", role.home).want(".sidebar nav a", role.sections...).visit(order).see("History").want(buttons, role.buttons...)
	}
	b.want(".notice") // the customer's wallet lifts the one blocker
	b.click("Pay", "Pay order").want(litState, "Paid").visit("/wallets/1").see("-€23.00")
}

func TestBlockersAreShownOnTheirTransition(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Admin().Post("/orders", harness.M{"currency": "EUR"}).Location()
	signIn(t, c, c.Admin(), order).see("Checkout is blocked. The cart is empty.").want("button:disabled", "Checkout")
}
