package tests

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

// reverse undoes a payment or a refund.
func reverse(c *harness.Cluster, path string) *harness.Response {
	return c.As("support").Post(path+"/reversal", harness.M{"reason": "A mistake."})
}

func dismiss(c *harness.Cluster, order, flag string) *harness.Response {
	return c.As("support").Post(order+"/dismissals", harness.M{"flag": flag, "reason": "It is fine."})
}

func storeCredit(c *harness.Cluster, payment, wallet string, amount int) *harness.Response {
	return c.As("support").Keyed().Post(payment+"/refunds", plus(fromWallet(wallet, amount), "kind", "store_credit"))
}

func TestCorrectionsOfMoney(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		moneyCases(t, c, map[string]func(*testing.T, *harness.Cluster){
			"a payment on the wrong order":       paymentMovesToTheRightOrder,
			"a refund fails":                     refundIsReversed,
			"store credit":                       storeCreditIsGivenAndTakenBack,
			"refunds that are refused":           refundKindsAreChecked,
			"marked as paid":                     orderIsMarkedAsPaid,
			"a reversal beside a claim":          reversalBesideAClaim,
			"dismissals":                         flagsAreDismissed,
			"ids as people paste them":           pastedIDsAreOne,
			"many reversals at once":             reversalsRace,
			"payments and refunds by their time": moneyIsListedByTime,
		})
	})
}

func paymentMovesToTheRightOrder(t *testing.T, c *harness.Cluster) {
	wrong, right, body := c.Order("pending_payment"), c.Order("pending_payment"), fromBank(2400, "EUR")
	payment := c.Admin().Post(wrong+"/payments", body).Want(201).Location()
	refund := refundOf(c, payment, 400).Want(201).Location()
	c.Admin().Post(right+"/payments", body).Problem(409, "duplicate")
	c.Admin().Post(payment+"/reversal", nil).Invalid("/reason")
	c.Admin().With("If-Match", `"1"`).Post(payment+"/reversal", harness.M{"reason": "Stale"}).Problem(412, "precondition-failed")

	reversed := reverse(c, payment).Want(201).Has(`{"amount": 2400, "refunded": 0}`)
	c.Admin().Get(refund).Has(harness.M{"reversed_at": reversed.Str("reversed_at")})
	reverse(c, payment).Problem(409, "duplicate")
	reverse(c, refund).Problem(409, "duplicate")
	refundOf(c, payment, 1).Problem(422, "not-refundable")
	c.Admin().Get(wrong).Has(`{"status": "paid", "amount_paid": 0, "amount_refunded": 0, "attention": ["underpaid"]}`)
	c.Admin().Post(wrong+"/apply/ship", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "underpaid"}]}`)
	assert.Empty(t, paymentsOf(c, wrong))
	assert.Empty(t, c.Admin().All(payment+"/refunds"))

	c.Admin().Post(right+"/payments", body).Want(201)
	c.Admin().Get(right).Has(`{"status": "paid", "amount_paid": 2400}`)
	assert.Len(t, c.Admin().All(fmt.Sprint("/payments?reversed=true&external_id=", body["external_id"])), 2)
	assert.Equal(t, []int{harness.ID(right)}, harness.Ints(c.Admin().All(fmt.Sprint("/orders?q=", body["external_id"])), "id"))
	bankPays(c, wrong, 2400)
	c.Admin().Post(wrong+"/apply/ship", nil).Want(200)
}

func refundIsReversed(t *testing.T, c *harness.Cluster) {
	order := c.Order("cancelled")
	payment, body := bankPays(c, order, 2400), harness.M{"amount": 2400, "external_id": "rma-1"}
	refund := c.Admin().Post(payment+"/refunds", body).Want(201).Has(`{"kind": "refund", "currency": "EUR", "provider": "bank"}`).Location()
	reverse(c, fmt.Sprint(bankPays(c, c.Order("cart"), 1), "/refunds/", harness.ID(refund))).Problem(404, "not-found")
	reverse(c, refund).Want(201)
	c.Admin().Get(order).Has(`{"status": "cancelled", "refund_due": 2400, "attention": ["refund_due"]}`)
	c.Admin().Post(payment+"/refunds", body).Want(201)
	assert.Len(t, c.Admin().All(fmt.Sprint("/refunds?order_id=", harness.ID(order))), 1)
	assert.Len(t, c.Admin().All(fmt.Sprint("/refunds?reversed=true&order_id=", harness.ID(order))), 2)
}

func storeCreditIsGivenAndTakenBack(t *testing.T, c *harness.Cluster) {
	customer, wallet := newPurse(c, 0)
	order := c.Order("pending_payment", costing(4400), harness.M{"customer_id": customer})
	payment := bankPays(c, order, 4400)
	credit := storeCredit(c, payment, wallet, 1200).Want(201).
		Has(harness.M{"kind": "store_credit", "wallet_id": harness.ID(wallet)}).Location()
	c.Admin().Post(order+"/apply/cancel", nil).Want(200).Has(`{"amount_refunded": 1200, "refund_due": 3200}`)
	reverse(c, payment).Problem(422, "not-refundable")

	debit := c.Admin().Keyed().Post(wallet+"/debits", harness.M{"amount": 1}).Want(201).Location()
	reverse(c, credit).Problem(422, "insufficient-funds")
	c.Admin().Keyed().Post(debit+"/reversal", nil).Want(201)
	reverse(c, credit).Want(201)
	wantLedger(t, c, wallet, 0, 4)
	c.Admin().Get(order).Has(`{"refund_due": 4400}`)
	reverse(c, payment).Want(201)
	c.Admin().Get(order).Has(`{"refund_due": 0, "attention": []}`)
}

func refundKindsAreChecked(t *testing.T, c *harness.Cluster) {
	order, wallet := dueOrder(c, 100)
	fromPurse := c.Admin().Keyed().Post(order+"/payments", fromWallet(wallet, 100)).Want(201).Location()
	payment, one := bankPays(c, order, 2300), harness.M{"amount": 1, "external_id": "r"}
	c.Admin().Post(payment+"/refunds", plus(one, "kind", "gift")).Invalid("/kind")
	c.Admin().Post(payment+"/refunds", plus(one, "kind", "store_credit")).Invalid("/wallet_id")
	c.Admin().Post(payment+"/refunds", plus(one, "wallet_id", harness.ID(wallet))).Invalid("/wallet_id")
	c.Admin().Post(payment+"/refunds", plus(one, "occurred_at", "0001-01-01T00:00:00Z")).Invalid("/occurred_at")
	storeCredit(c, payment, newWallet(c, 0), 1).Invalid("/wallet_id")
	storeCredit(c, c.Admin().Post(order+"/payments", fromBank(5, "USD")).Location(), wallet, 1).Problem(422, "currency-mismatch")
	c.Admin().Post(fromPurse+"/refunds", plus(one, "kind", "chargeback")).Problem(422, "not-refundable")
	reverse(c, fromPurse).Problem(422, "not-refundable")

	c.Admin().Post(payment+"/refunds", plus(one, "kind", "chargeback")).Want(201)
	c.Admin().Post(payment+"/refunds", one).Problem(409, "duplicate")
	c.Admin().Get(order).Has(`{"amount_refunded": 1}`)
	wantLedger(t, c, wallet, 0, 2)
}

func orderIsMarkedAsPaid(_ *testing.T, c *harness.Cluster) {
	c.Admin().Post(c.Order("paid")+"/apply/cancel", nil).Want(200).
		Has(`{"amount_unrecorded": 2400, "refund_due": 0, "attention": ["check_refund"]}`)
	order := c.Order("paid")
	bankPays(c, order, 1000)
	c.Admin().Get(order).Has(`{"amount_unrecorded": 1400, "attention": ["underpaid"]}`)
	bankPays(c, order, 1400)
	c.Admin().Get(order).Has(`{"amount_unrecorded": 0, "attention": []}`)
}

func reversalBesideAClaim(_ *testing.T, c *harness.Cluster) {
	order := c.Order("pending_payment")
	before := bankPays(c, order, 1000)
	c.Admin().Post(order+"/apply/pay", nil).Want(200).Has(`{"amount_unrecorded": 1400}`)
	since := bankPays(c, order, 1400)
	reverse(c, before).Want(201)
	c.Admin().Get(order).Has(`{"amount_unrecorded": 0, "attention": ["underpaid"]}`)
	reverse(c, since).Want(201)
	c.Admin().Get(order).Has(`{"amount_unrecorded": 1400, "attention": ["underpaid"]}`)
}

func flagsAreDismissed(t *testing.T, c *harness.Cluster) {
	order := c.Order("paid")
	dismiss(c, order, "underpaid").Problem(409, "conflict")
	dismiss(c, order, "refund_due").Invalid("/flag")
	dismiss(c, order, "late").Invalid("/flag")
	bankPays(c, order, 1000)
	keyed := c.Admin().Keyed()
	for range 2 {
		keyed.Post(order+"/dismissals", harness.M{"flag": "underpaid", "reason": "Waived"}).Want(201).Has(`{"attention": [], "version": 5}`)
	}
	dismiss(c, order, "underpaid").Problem(409, "duplicate")
	c.Admin().All(order + "/history")[4].Has(`{"type": "order.flag_dismissed", "data": {"flag": "underpaid", "reason": "Waived"}}`)
	bankPays(c, order, 400)
	c.Admin().Post(order+"/apply/ship", nil).Want(200).Has(`{"attention": []}`)

	reverse(c, bankPays(c, order, 1000)).Want(201) // the cause ends, and comes back
	assert.Contains(t, harness.Ints(c.Admin().All("/orders?attention=underpaid"), "id"), harness.ID(order))
}

func pastedIDsAreOne(t *testing.T, c *harness.Cluster) {
	order, id := c.Order("pending_payment"), harness.Unique("tx")
	body := harness.M{"provider": "Crédit ", "external_id": "\t" + id + "\u00a0", "amount": 800, "currency": "EUR"}
	first := c.Admin().Post(order+"/payments", body).Want(201).Has(harness.M{"provider": "Crédit", "external_id": id})
	for _, provider := range []string{"crédit", " CRÉDIT"} {
		c.Admin().Post(order+"/payments", plus(plus(body, "provider", provider), "external_id", id+"\n")).Want(200).Has(first.Body)
	}
	assert.Len(t, c.Admin().All("/payments?external_id="+url.QueryEscape(id+" ")), 1)
	wallet := newWallet(c, 0)
	for _, path := range []string{first.Location() + "/refunds", wallet + "/credits"} {
		c.Admin().Post(path, harness.M{"amount": 1, "external_id": id + " "}).Want(201)
		c.Admin().Post(path, harness.M{"amount": 1, "external_id": id}).Want(200)
	}
	for _, notAnIntent := range []string{"ch_1", "cs_test_1", "pi_1_secret_2"} {
		c.Admin().Post(order+"/payments", plus(plus(body, "provider", "Stripe"), "external_id", notAnIntent)).Invalid("/external_id")
	}
}

func reversalsRace(t *testing.T, c *harness.Cluster) {
	order, wallet := dueOrder(c, 5000)
	payment := bankPays(c, order, 2400)
	for _, path := range []string{storeCredit(c, payment, wallet, 100).Want(201).Location(), payment} {
		answers := harness.Together(t, 8, func(int) *harness.Response {
			return patiently(t, c.Admin(), path+"/reversal", harness.M{"reason": "Twice"})
		})
		assert.Equal(t, map[int]int{201: 1, 409: 7}, harness.Statuses(answers))
	}
	wantLedger(t, c, wallet, 5000, 3)
}

func moneyIsListedByTime(t *testing.T, c *harness.Cluster) {
	order, wallet := dueOrder(c, 5)
	for i, at := range []string{"2020-02-15 10:00:00Z", "2020-02-01T00:00:00+01:00", "2020-03-01T00:00:00+01:00", "2020-02-20T10:00:00Z"} {
		payment := c.Admin().Post(order+"/payments", plus(fromBank(i+1, "EUR"), "occurred_at", at)).Want(201).Location()
		c.Admin().Keyed().Post(payment+"/refunds", harness.M{"amount": i + 1, "occurred_at": at}).Want(201)
	}
	for _, list := range []string{"/payments", "/refunds"} {
		february := c.Admin().All(list + "?from=2020-02-01&until=2020-03-01&time_zone=Europe/Berlin&limit=1")
		assert.Equal(t, []int{4, 1, 2}, harness.Ints(february, "amount"), list)
	}
	for _, list := range []string{"/transfers", wallet + "/entries"} {
		assert.Empty(t, c.Admin().All(list+"?until=2020-01-01"), list)
		c.Admin().Get(list + "?from=2020-01-01&limit=1").Has(`{"data": [{"amount": 5, "currency": "EUR"}]}`)
	}
	for _, list := range []string{"/payments", "/refunds", "/transfers", wallet + "/entries"} {
		assert.Contains(t, c.Admin().Get(list+"?format=xlsx").Want(200).Header.Get("Content-Type"), "spreadsheetml", list)
	}
}

func TestAnOrderTakesAThousandPaymentsByRequest(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1, Env: withStripe.Env}, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 2400)
		for range 1000 {
			c.Admin().Unchecked().Keyed().Post(order+"/payments", fromWallet(wallet, 1)).Want(201)
		}
		c.Admin().Keyed().Post(order+"/payments", fromWallet(wallet, 1)).Problem(422, "amount-out-of-range")
		c.Admin().Post(order+"/payments", fromBank(1, "EUR")).Problem(422, "amount-out-of-range")
		stripeSends(t, c, intentFor(c, order, 1400).succeeded())
		c.Admin().Post(order+"/apply/cancel", nil).Want(200).Has(`{"amount_paid": 2400, "refund_due": 1400}`)
		c.Admin().Get(wallet).Has(`{"balance": 2400}`)
	})
}
