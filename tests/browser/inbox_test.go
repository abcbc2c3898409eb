package browser_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const flagTitles = ".flag-notice strong"

// cardOrder returns an order of ada's, whose 24.00 came through Stripe.
func cardOrder(c *harness.Cluster, intent string) string {
	order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
	stripePays(c, intent, c.Admin().Get(order).Str("payment_key"), 2400)
	return order
}

func stripeDisputes(c *harness.Cluster, event, intent, status string) {
	stripeSends(c, "charge.dispute."+event,
		harness.M{"id": "dp_" + intent, "payment_intent": intent, "amount": 2400, "currency": "eur", "status": status})
}

func TestTheInboxSaysWhatHappenedAndClearsIt(t *testing.T) {
	c := start(t, withStripe())
	overpaid := overpaidOrder(c)
	short := c.Order("pending_payment", harness.M{"customer_id": "grace"})
	bankPays(c, short, "T-2", 1000)
	claimed := c.Order("paid")
	c.Admin().Post(claimed+"/apply/cancel", nil).Want(200)
	foreign := c.Order("pending_payment")
	c.Admin().Post(foreign+"/payments", harness.M{"provider": "bank", "external_id": "T-3", "amount": 2600, "currency": "USD"}).Want(201)
	bankPays(c, c.Order("cart"), "T-4", 2400)
	cardOrder(c, "pi_disputed")
	stripeDisputes(c, "created", "pi_disputed", "needs_response")
	strayStripePayment(c)

	signIn(t, c, c.As("reader"), "/attention").see("Refund due", "Unmatched payment").want(".inbox button")
	b := signIn(t, c, c.Admin(), "/attention").see(
		"The shop holds €30.00 for an order that costs €24.00. Give €6.00 back",
		"€10.00 of €24.00 has arrived, so €14.00 is still to pay",
		"€24.00 was marked as paid outside orderd",
		"$26.00 came by bank (T-3)",
		"€24.00 arrived while the order could still be changed",
		"The customer disputes the payment of €24.00",
		"It named the order “99”",
	)
	b.shoot("inbox").audit("the inbox")

	b.click("Reverse").fill("Reason", "A test at Stripe").enter().want("dialog")
	b.want(flagTitles, "Disputed.", "Paid early.", "Wrong currency.", "Check refund.", "Underpaid.", "Refund due.")
	b.fill("Show", "refund_due").want(flagTitles, "Refund due.").click("Refund", "Record refund").see("No order has this flag")
	c.Admin().Get(overpaid).Has(`{"amount_refunded": 600}`)

	b.fill("Show", "underpaid").want(flagTitles, "Underpaid.").click("Record a payment")
	b.fill("Provider", "bank").fill("The provider’s id", "T-5").enter().see("No order has this flag")
	c.Admin().Get(short).Has(`{"status": "paid", "amount_paid": 2400}`)

	b.fill("Show", "wrong_currency").want(flagTitles, "Wrong currency.").click("Refund").want("[name=amount]", "26.00")
	b.tick().click("Record refund").see("No order has this flag").visit(foreign).see("The customer’s bank took back $26.00")

	b.visit("/attention?flag=check_refund").want(flagTitles, "Check refund.").click("Dismiss").audit("dismissing")
	b.fill("Reason", "It never came").enter().see("No order has this flag")
	b.visit(claimed).see("Dismissed “Check refund”", "It never came", "Unrecorded", "Marked as paid by "+c.Admin().Actor).shoot("unrecorded")
}

func TestStoreCreditForACardPaymentIsReversedWhenStripeRefundsToo(t *testing.T) {
	c := start(t, withStripe())
	order := cardOrder(c, "pi_card")
	c.Admin().Post(order+"/apply/cancel", nil).Want(200)
	b := signIn(t, c, c.Key("grace", "support"), order).see("no longer costs anything", c.Admin().Get(order).Str("payment_key"))
	colleague := signIn(t, c, c.Admin(), order).click("Refund").want("dialog dd", "€24.00", "€24.00")
	b.click("Give store credit").want("[name=amount]", "24.00").shoot("store-credit").audit("store credit")
	b.click("Give credit now").see("Gave €24.00 as store credit").want(flagTitles)
	colleague.want("dialog dd", "€0.00", "€0.00")
	c.Admin().Get("/wallets/1").Has(`{"customer_id": "ada", "balance": 2400}`)

	stripeSends(c, "charge.refunded", harness.M{
		"id": "ch_card", "payment_intent": "pi_card", "amount": 2400,
		"amount_captured": 2400, "amount_refunded": 2400, "captured": true, "currency": "eur",
	})
	b.see("€24.00 came in and €48.00 went back")
	b.want(".flag-notice button", "Reverse €24.00 of store credit", "Dismiss").shoot("over-refunded")
	b.click("Reverse €24.00 of store credit").fill("Reason", "Refunded at Stripe").enter()
	b.see("Reversed the store credit of €24.00", "Reversed: Refunded at Stripe · grace").want(flagTitles).want(".money s", "-€24.00")
	c.Admin().Get("/wallets/1").Has(`{"balance": 0}`)
}

func TestADisputedPaymentLeadsToStripeAndOffersNoRefund(t *testing.T) {
	c := start(t, withStripe())
	b := signIn(t, c, c.As("support"), cardOrder(c, "pi_card")).want(".money button", "Refund", "Give store credit", "Reverse")
	stripeDisputes(c, "created", "pi_card", "needs_response")
	b.see("The customer disputed €24.00").want(".money .badge", "Disputed").want(".money button", "Reverse")
	assert.JSONEq(t, `"https://dashboard.stripe.com/payments/pi_card"`, b.eval(`return document.querySelector(".flag-notice a").href`))

	stripeDisputes(c, "closed", "pi_card", "lost")
	b.see("The shop lost the dispute over €24.00", "Chargeback").want(".money .badge", "Dispute lost").shoot("dispute").audit("a lost dispute")
	signIn(t, c, c.As("warehouse"), "/orders/1").see("The customer has disputed a payment").want(".flag-notice button")
}

func TestAMismatchGivesBothAmountsAndIsClearedByAReversal(t *testing.T) {
	c := start(t, withStripe())
	order := c.Order("pending_payment")
	c.Admin().Post(order+"/payments", harness.M{"provider": "stripe", "external_id": "pi_typed", "amount": 2400, "currency": "EUR"}).Want(201)
	stripePays(c, "pi_typed", c.Admin().Get(order).Str("payment_key"), 2000)

	b := signIn(t, c, c.Admin(), order).see("pi_typed is recorded here as €24.00. Stripe reported €20.00.")
	b.click("Reverse").fill("Reason", "Mistyped").shoot("reverse").audit("reversing")
	b.enter()
	b.see("Reversed the payment of €24.00 by stripe", "counts as paid, but only €0.00 of €24.00")
	b.want(flagTitles, "Underpaid.").want(".money s", "€24.00")
	b.click("Record a payment").want("[name=amount]", "24.00")
}

func TestAPendingPaymentIsNotedAndEnded(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("pending_payment")
	b := signIn(t, c, c.Key("grace", "backend"), order).see("Nothing has shipped yet.")
	note := func(id string) *tab {
		return b.click("Note a pending payment").fill("Provider", "bank").fill("The provider’s id", id)
	}
	note("T-1").shoot("note-pending").audit("a pending payment")
	b.enter().see("€24.00 is on its way by bank", "T-1 · grace").shoot("pending")
	c.Admin().Get(order).Has(`{"amount_pending": 2400, "amount_paid": 0}`)
	b.click("It will not come", "Stop waiting").see("is no longer expected").want(".money")

	day := time.Now().AddDate(0, 0, 3)
	note("T-2").eval(`document.querySelector("[name=expires_at]").value = args[0]`, day.Format(time.DateOnly))
	b.enter().see("T-2 · grace", "until "+day.Format("Jan 2, 2006"))
	b.click("It has arrived", "Record payment").see("The pending €24.00 by bank has arrived")
	c.Admin().Get(order).Has(`{"status": "paid", "amount_pending": 0, "amount_paid": 2400}`)
}

func TestARefundIsOfferedFromEachPaymentThatHoldsMoney(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
	bankPays(c, order, "T-1", 400)
	bankPays(c, order, "T-2", 2600)
	b := signIn(t, c, c.As("support"), order)
	b.click("Refund").see("Order #1 owes the customer €6.00").shoot("choose-payment").audit("choosing")
	b.click("Refund").want("[name=amount]", "4.00").click("Record refund").see("Give €2.00 back")
	b.click("Refund").want("[name=amount]", "2.00").click("Record refund").see("Refunded €2.00").want(flagTitles)

	b.click("Reverse refund").fill("Reason", "It bounced").enter().see("Reversed the refund of €4.00", "Give €4.00 back")
	c.Admin().Get(order).Has(`{"amount_refunded": 200}`)
}

func TestSupportReversesAWalletCreditAndNoDebit(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("ada", 1000)
	c.Admin().Keyed().Post(wallet+"/debits", harness.M{"amount": 100}).Want(201)
	c.Admin().Keyed().Post(wallet+"/credits", harness.M{"amount": 500}).Want(201)
	b := signIn(t, c, c.As("support"), wallet).expectLog("422").want("td button", "Reverse", "Reverse")
	b.click("Reverse").fill("Memo", "Wrong customer").enter().see("Reversal of a credit").want("td .badge", "Reversed")
	b.shoot("ledger").audit("a ledger")
	b.click("Reverse", "Reverse credit").see("The wallet does not hold that much.")
	c.Admin().Get(wallet).Has(`{"balance": 900}`)
}
