package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85/webhook"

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

func TestAnotherTryAfterALostAnswerIsNotASecondCredit(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("ada", 0)
	b := signIn(t, c, c.Admin(), wallet).click("Credit").fill("Amount", "5")
	b.eval(`
		const send = fetch;
		window.fetch = async (request, init) => {
			const response = await send(request, init);
			if (request.method !== "POST") return response;
			window.fetch = send;
			return new Response(null, {status: 500});
		}`)
	b.click("Credit wallet").see("may have gone through")
	b.expectLog("422").fill("Amount", "6").click("Credit wallet").see("went through after all")
	c.Admin().Get(wallet).Has(`{"balance": 500}`)
}

func TestAnUnmatchedPaymentIsAttached(t *testing.T) {
	const secret = "whsec_browser"
	c := start(t, harness.Options{Env: []string{"ORDERD_STRIPE_WEBHOOK_SECRET=" + secret}})
	c.Order("pending_payment")
	b := signIn(t, c, c.Admin(), "/orders").click("Needs attention").see("Every payment has its order")

	event := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Secret: secret, Payload: []byte(`{
		"type": "payment_intent.succeeded",
		"data": {"object": {"id": "pi_stray", "amount_received": 2400, "currency": "eur", "metadata": {"orderd_order_id": "99"}}}}`)})
	c.Anonymous().With("Stripe-Signature", event.Header).Post("/hooks/stripe", string(event.Payload)).Want(200)

	b.see("pi_stray").click("Attach to an order").fill("Order number", "1").enter().click("Attach payment").want(litState, "Paid").see("pi_stray")
}

func TestPagesFollowOtherPeoplesChanges(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.As("support"), "/orders").see("No orders yet").expectLog("409", "net::ERR_")

	order := c.Order("pending_payment")
	b.click("#1").want(litState, "Pending payment").click("Cancel")
	c.Admin().Post(order+"/apply/pay", nil).Want(200)
	b.want(litState, "Paid")

	// The dialog was opened on an unpaid order, so it must not cancel a paid one.
	b.see("has changed since").enter().click("Back")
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
	b.fill("Search", "W-7").enter().want(orderRows, "#2")
	b.fill("Search", "2").enter().want(orderRows, "#2", "#1")
	b.fill("Search", "#27").enter().want(orderRows, "#27")
	b.fill("Search", "ada & co").enter().want(orderRows, "#2", "#1")
	b.visit("/orders?to=2020-01-01").click("Clear the filters").see("#27").fill("Status", "paid").want(orderRows, "#1")

	downloads := t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	require.NoError(t, err)
	b.click("Export CSV")
	var saved []byte
	harness.Eventually(t, "the export is saved", func() bool {
		saved, _ = os.ReadFile(filepath.Join(downloads, "orders.csv"))
		return len(saved) > 0
	})
	assert.Equal(t, 2, strings.Count(string(saved), "\n"), "a heading and the paid order")
	assert.Contains(t, string(saved), "ada & co")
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
