package browser_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/tests/harness"
)

const stripeSecret = "whsec_browser"

func withStripe() harness.Options {
	return harness.Options{Env: []string{"ORDERD_STRIPE_WEBHOOK_SECRET=" + stripeSecret}}
}

func stripeSends(c *harness.Cluster, kind string, object harness.M) {
	payload, err := json.Marshal(harness.M{"type": kind, "data": harness.M{"object": object}})
	if err != nil {
		panic(err)
	}
	event := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Secret: stripeSecret, Payload: payload})
	c.Anonymous().With("Stripe-Signature", event.Header).Post("/hooks/stripe", string(event.Payload)).Want(200).Has(`{"result": "recorded"}`)
}

// stripePays reports a payment in EUR for the order of a payment key.
func stripePays(c *harness.Cluster, id, key string, amount int) {
	stripeSends(c, "payment_intent.succeeded",
		harness.M{"id": id, "amount_received": amount, "currency": "eur", "metadata": harness.M{"orderd_order_id": key}})
}

// strayStripePayment reports 24.00 EUR, as pi_stray, for an order that does not exist.
func strayStripePayment(c *harness.Cluster) { stripePays(c, "pi_stray", "99", 2400) }

func bankPays(c *harness.Cluster, order, id string, amount int) {
	c.Admin().Post(order+"/payments", harness.M{"provider": "bank", "external_id": id, "amount": amount, "currency": "EUR"}).Want(201)
}

// overpaidOrder returns an order of 24.00 for which 30.00 came by bank.
func overpaidOrder(c *harness.Cluster) string {
	order := c.Order("pending_payment")
	bankPays(c, order, "T-1", 3000)
	return order
}

func TestTwoPeopleRefundOneOverpaymentOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *harness.Cluster) {
		order := overpaidOrder(c)
		grace := signInAt(t, c.Node(0), c.Key("grace", "support"), order).click("Refund").want("[name=amount]", "6.00")
		live := signInAt(t, c.Node(1), c.Admin(), order).click("Refund").want("[name=amount]", "6.00")
		offline := signInAt(t, c.Node(1), c.Admin(), order).withoutStream().expectLog("412").click("Refund").fill("Reason", "Paid too much")
		// Its dialog has read the order, so what it learns next can only come from the refusal.
		offline.until("the dialog has loaded", `return performance.getEntriesByName(location.origin + "/payments/1").length > 0`)

		grace.fill("Reason", "Overpaid").click("Record refund").see("Refunded €6.00")
		live.want(".changes li p", "Refunded €6.00", "Overpaid").see("grace ·").want("dialog [type=submit]").shoot("refund-stale")
		offline.click("Record refund").want(".changes li p", "Refunded €6.00", "Overpaid")

		// Nothing is owed any more, so nothing is offered.
		offline.click("Go on with these changes").want("[name=amount]", "").want("[name=reason]", "Paid too much")
		c.Admin().Get(order).Has(`{"amount_refunded": 600}`)
	})
}

func TestARefundWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *harness.Cluster) {
		order := overpaidOrder(c)
		b := signIn(t, c, c.Admin(), order).expectLog("422").click("Refund").loseAnswer().click("Record refund").see("may have gone through")
		b.click("Back").see("Refunded €6.00", "got no answer").shoot("unanswered-page")

		b.click("Refund").fill("Amount", "6").shoot("unanswered-dialog").click("Record refund").see("went through after all")
		c.Admin().Get(order).Has(`{"amount_refunded": 600}`)

		// In the dialog that lost the answer, the same button finds out.
		b.fill("Amount", "1").loseAnswer().click("Record refund").see("may have gone through", "Refunded €1.00")
		b.click("Record refund").see("not made a second time").want("dialog")
		c.Admin().Get(order).Has(`{"amount_refunded": 700}`)
	})
}

func TestAnUnansweredCreditOutlivesAReload(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("ada", 0)
	b := signIn(t, c, c.Admin(), wallet).expectLog("422")
	credit := func() *tab { return b.click("Credit").fill("Amount", "5").click("Credit wallet") }

	b.loseAnswer()
	credit().see("may have gone through").reload().see("Credit the wallet of ada, 5 was sent").click("Find out").see("It had gone through")
	c.Admin().Get(wallet).Has(`{"balance": 500}`)

	b.click("Dismiss").loseAnswer()
	credit().see("may have gone through").reload()
	credit().see("not made a second time")
	c.Admin().Get(wallet).Has(`{"balance": 1000}`)

	b.loseRequest()
	credit().see("may have gone through").reload().click("Find out").see("has been made now", "€15.00")

	b.click("Dismiss").loseRequest().click("Debit").fill("Amount", "99").enter().see("may have gone through")
	b.reload().click("Find out").see("It did not go through. The wallet does not hold that much.")
	c.Admin().Get(wallet).Has(`{"balance": 1500}`)
}

func TestAWriteIsNotSentAgainOnceItsKeyMayHaveExpired(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), c.Wallet("ada", 0)).click("Credit").fill("Amount", "5").loseAnswer().enter().see("may have gone through")
	b.eval(`const now = Date.now; Date.now = () => now() + 24 * 60 * 60 * 1000`)
	b.click("Back", "Discard", "Debit").want("dialog .notice button", "I have checked it myself")
}

func TestAnUnmatchedPaymentIsAttachedToAnOrderThatWasShown(t *testing.T) {
	c := start(t, withStripe())
	c.Order("pending_payment", harness.M{"customer_id": "ada"})
	b := signIn(t, c, c.Admin(), "/attention").expectLog("404").see("No order needs attention")
	strayStripePayment(c)
	b.see("€24.00 came by stripe (pi_stray)", "It named the order “99”")

	b.click("Attach to an order").fill("Order number", "7").enter().see("There is no order #7.")
	b.fill("Order number", "#1").enter().see("Attach €24.00 to order #1?", "Still to pay").shoot("attach")
	c.Admin().Get("/orders/1").Has(`{"amount_paid": 0}`)
	b.click("Attach payment").want(litState, "Paid").see("pi_stray")

	b.click("Refund").see("Refund this payment at Stripe").want("dialog input").shoot("stripe")
}

func TestAPaymentThatWasReversedMeanwhileIsNotAttached(t *testing.T) {
	c := start(t, withStripe())
	order := c.Order("pending_payment")
	strayStripePayment(c)
	b := signIn(t, c, c.Admin(), "/attention").click("Attach to an order").fill("Order number", "1").enter().see("Still to pay")
	c.Admin().Post("/payments/1/reversal", harness.M{"reason": "Another shop's"}).Want(201)
	b.click("Attach payment").see("Somebody has reversed this payment")
	c.Admin().Get(order).Has(`{"amount_paid": 0}`)
}

func TestAnErasedCustomerIsOfferedNoStoreCredit(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
	bankPays(c, order, "T-1", 2400)
	c.Admin().Post(order+"/apply/ship", nil).Want(200)
	b := signIn(t, c, c.Admin(), order).want(".money-entry button", "Refund", "Give store credit", "Reverse")
	c.Admin().Keyed().Post("/erasures", harness.M{"customer_id": "ada"}).Want(201)
	b.want(".money-entry button", "Refund", "Reverse")
}

func TestARepeatedPaymentSaysThatNothingWasAdded(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), overpaidOrder(c)).see("Nothing has shipped yet.").click("Record a payment")
	b.fill("Provider", "bank").fill("The provider’s id", "T-1").fill("Amount", "30").enter().see("already has the payment T-1")
}

func TestABalanceInADialogFollowsTheWallet(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("ada", 1000)
	b := signIn(t, c, c.Admin(), c.Order("pending_payment", harness.M{"customer_id": "ada"})).click("Pay").see("holds €10.00")
	c.Admin().Keyed().Post(wallet+"/credits", harness.M{"amount": 2000}).Want(201)
	b.see("holds €30.00").shoot("pay")
}

func TestAmountsAreReadAsPeopleTypeThem(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/orders")
	for _, typed := range []struct{ text, currency, want string }{
		{"12,50", "EUR", "1250"},
		{" €12.5 ", "EUR", "1250"},
		{"12.50 eur", "EUR", "1250"},
		{".5", "EUR", "50"},
		{"-3", "EUR", "-300"},
		{"1,200", "EUR", "120000"},
		{"1,200.50", "EUR", "120050"},
		{"1.200,50", "EUR", "120050"},
		{"1 200,50", "EUR", "120050"},
		{"1’200.50", "CHF", "120050"},
		{"1,20,000", "INR", "12000000"},
		{"1,200", "JPY", "1200"},
		{"1.200", "JPY", "1200"},
		{"￥１，２００", "JPY", "1200"},
		{"1.000", "KWD", "1000"},
		{"1,000", "KWD", "1000000"},
		{"0,125", "KWD", "125"},
		{"1.200", "EUR", "null"},
		{"0,125", "EUR", "null"},
		{"1,2,3", "EUR", "null"},
		{"1,200,50", "EUR", "null"},
		{"12 50", "EUR", "null"},
		{"$12", "EUR", "null"},
		{"1e3", "EUR", "null"},
		{"", "EUR", "null"},
		{"12.50", "JPY", "null"},
		{"9007199254740992", "JPY", "null"},
	} {
		read := b.eval(`return (await import("./format.js")).tryParseMoney(...args)`, typed.text, typed.currency)
		assert.Equal(t, typed.want, read, "%q in %s", typed.text, typed.currency)
	}

	b.click("New order").fill("Currency", "KWD").fill("Item", "Dates").fill("Unit price", "1.000").want("output", "= 1 Kuwaiti dinar")
	b.fill("Currency", "EUR").fill("Unit price", "12,50").fill("Quantity", "2").want("output", "= 12.50 euros")
	b.want("dialog .sums dd", "€25.00")
	b.click("Add a line").fill("Item", "Coupon").fill("Unit price", "-5").want("dialog .sums dd", "€20.00").shoot("new-order")
	b.click("Create order").see("Order #1")
	c.Admin().Get("/orders/1").Has(`{"total": 2000}`)
}
