package tests

import (
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestPaymentSettlesItsOrder(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, order, body := c.As("backend"), c.Order("pending_payment"), fromBank(2400, "eur")
		payment := backend.Post(order+"/payments", body).Want(201).Has(harness.M{
			"order_id": harness.ID(order), "provider": "bank", "external_id": body["external_id"],
			"wallet_id": nil, "amount": 2400, "currency": "EUR", "refunded": 0,
		})
		c.As("reader").Get(payment.Location()).Want(200).Has(payment.Body)
		backend.Get(fmt.Sprint("/payments?external_id=", body["external_id"])).Has(`{"data": [` + payment.Body + `]}`)
		backend.Get(order).Has(`{"status": "paid", "version": 4, "amount_paid": 2400, "amount_due": 0, "refund_due": 0, "attention": []}`)

		history, request := backend.All(order+"/history"), payment.Header.Get("X-Request-ID")
		require.Len(t, history, 4)
		history[2].Has(harness.M{"type": "payment.recorded", "request_id": request}).
			Has(harness.M{"data": harness.M{"payment_id": payment.Int("id"), "amount": 2400}})
		history[3].Has(harness.M{"type": "order.transitioned", "request_id": request, "data": harness.M{"transition": "pay", "to": "paid"}})
	})
}

func TestPaymentIsRecordedOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, order, body := c.As("backend"), c.Order("pending_payment"), fromBank(1000, "EUR")
		answers := harness.Together(t, 6, func(int) *harness.Response { return patiently(t, backend, order+"/payments", body) })
		require.Equal(t, map[int]int{201: 1, 200: 5}, harness.Statuses(answers))
		for _, answer := range answers {
			assert.JSONEq(t, answers[0].Body, answer.Body)
		}
		but := func(name string, value any) harness.M {
			other := maps.Clone(body)
			other[name] = value
			return other
		}
		backend.Post(order+"/payments", but("amount", 1001)).Problem(409, "duplicate")
		backend.Post(order+"/payments", but("currency", "USD")).Problem(409, "duplicate")
		backend.Post(c.Order("pending_payment")+"/payments", body).Problem(409, "duplicate")
		backend.Get(order).Has(`{"version": 3, "amount_paid": 1000}`)
		backend.Post(order+"/payments", but("provider", "paypal")).Want(201)
		backend.Post("/orders/999999999/payments", fromBank(1, "EUR")).Problem(404, "not-found")

		contested := fromBank(2400, "EUR")
		orders := harness.Together(t, 6, func(int) string { return c.Order("pending_payment") })
		answers = harness.Together(t, 6, func(i int) *harness.Response { return backend.Post(orders[i]+"/payments", contested) })
		assert.Equal(t, map[int]int{201: 1, 409: 5}, harness.Statuses(answers))
	})
}

func TestMoneyIsRecordedInEveryStatus(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for _, row := range []struct {
			status      string
			amount      int
			becomes     string
			due, refund int
			attention   []string
		}{
			{"cart", 2400, "cart", 0, 0, []string{"paid_early"}},
			{"cart", 2500, "cart", 0, 100, []string{"refund_due", "paid_early"}},
			{"pending_payment", 2399, "pending_payment", 1, 0, []string{"underpaid"}},
			{"pending_payment", 2401, "paid", 0, 1, []string{"refund_due"}},
			{"paid", 2400, "paid", 0, 0, nil},
			{"delivered", 3000, "delivered", 0, 600, []string{"refund_due"}},
			{"cancelled", 1000, "cancelled", 0, 1000, []string{"refund_due"}},
		} {
			customer := harness.Unique("customer")
			order := c.Order(row.status, harness.M{"customer_id": customer})
			payment := bankPays(c, order, row.amount)
			got := c.Admin().Get(order).
				Has(harness.M{"status": row.becomes, "amount_paid": row.amount, "amount_due": row.due, "refund_due": row.refund})
			assert.ElementsMatch(t, row.attention, got.Value("attention"), got)
			flagged := "/orders?attention=true&customer_id=" + customer
			assert.Len(t, c.Admin().All(flagged), min(1, len(row.attention)), got)

			refundOf(c, payment, row.amount).Want(201)
			c.Admin().Get(order).Has(harness.M{"status": row.becomes, "amount_paid": row.amount, "amount_refunded": row.amount, "refund_due": 0})
			assert.Empty(t, c.Admin().All(flagged), got)
		}
	})
}

func TestEarlyPaymentSettlesAtCheckout(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("cart")
		bankPays(c, order, 2400)
		answer := c.As("backend").Post(order+"/apply/checkout", nil).Want(200).Has(`{"status": "paid", "version": 4, "attention": []}`)
		assert.Equal(t, `"4"`, answer.Header.Get("ETag"))

		dearer := c.Order("cart")
		bankPays(c, dearer, 2400)
		c.Admin().With("If-Match", `"2"`).Patch(dearer, costing(3000)).Want(200).Has(`{"amount_due": 600}`)
		c.Admin().Post(dearer+"/apply/checkout", nil).Want(200).Has(`{"status": "pending_payment", "attention": ["underpaid"]}`)

		voucher := harness.M{"lines": []harness.M{
			{"name": "Mug", "quantity": 1, "unit_price": 2400}, {"name": "Voucher", "quantity": 1, "unit_price": -2400},
		}}
		c.Admin().Get(c.Order("pending_payment", voucher)).Has(`{"status": "paid", "amount_paid": 0, "attention": []}`)
	})
}

func TestPaymentInAnotherCurrencyPaysNothing(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		payment := c.Admin().Post(order+"/payments", fromBank(2400, "USD")).Want(201).Has(`{"currency": "USD"}`).Location()
		unpaid := `{"status": "pending_payment", "amount_paid": 0, "amount_refunded": 0, "amount_due": 2400, "refund_due": 0}`
		c.Admin().Get(order).Has(unpaid).Has(`{"attention": ["wrong_currency"]}`)
		refundOf(c, payment, 2399).Want(201)
		c.Admin().Get(order).Has(unpaid).Has(`{"attention": ["wrong_currency"]}`)
		refundOf(c, payment, 1).Want(201)
		c.Admin().Get(order).Has(unpaid).Has(`{"attention": []}`)
		assert.Equal(t, []string{"payment.recorded", "payment.refunded", "payment.refunded"}, eventTypesOf(c, order)[2:])
	})
}

func TestPayFromAWallet(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 2399)
		customer, pay := c.Customer(c.Admin().Get(order).Str("customer_id")), harness.M{"wallet_id": harness.ID(wallet)}
		customer.Post(order+"/apply/pay", pay).Problem(422, "insufficient-funds")
		c.Admin().Keyed().Post(wallet+"/credits", harness.M{"amount": 101}).Want(201)
		customer.Post(order+"/apply/pay", pay).Want(200).Has(`{"status": "paid", "version": 4, "amount_paid": 2400, "amount_due": 0}`)
		wantLedger(t, c, wallet, 100, 3)
		assert.Equal(t, []string{"order.created", "order.transitioned", "payment.recorded", "order.transitioned"}, eventTypesOf(c, order))

		payments := paymentsOf(c, order)
		require.Len(t, payments, 1)
		payments[0].Has(harness.M{"provider": "wallet", "external_id": nil, "wallet_id": harness.ID(wallet), "amount": 2400})
		transfers := c.Admin().All(fmt.Sprint("/transfers?order_id=", harness.ID(order)))
		require.Len(t, transfers, 1)
		transfers[0].Has(harness.M{"source": harness.ID(wallet), "destination": nil, "amount": 2400})
		c.Admin().Keyed().Post(fmt.Sprint("/transfers/", transfers[0].Int("id"), "/reversal"), nil).Problem(422, "not-refundable")
	})
}

func TestPayWithoutAWalletRecordsNoMoney(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		c.As("backend").Post(order+"/apply/pay", nil).Want(200).Has(`{"status": "paid", "amount_paid": 0, "amount_due": 0, "attention": []}`)
		assert.Empty(t, paymentsOf(c, order))
	})
}

func TestSplitTender(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 5000)
		backend := c.As("backend")
		assert.Contains(t, backend.Post(order+"/payments", fromWallet(wallet, 400)).Problem(400, "invalid-request").Body, "Idempotency-Key")
		backend.Keyed().Post(order+"/payments", fromWallet(wallet, 2401)).Problem(422, "amount-out-of-range")
		keyed := backend.Keyed()
		first := keyed.Post(order+"/payments", fromWallet(wallet, 400)).Want(201)
		backend.Get(order).Has(`{"status": "pending_payment", "amount_due": 2000, "attention": []}`)
		bankPays(c, order, 1500)
		backend.Get(order).Has(`{"status": "pending_payment", "amount_due": 500, "attention": ["underpaid"]}`)
		backend.Post(order+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).Want(200).Has(`{"status": "paid", "amount_paid": 2400}`)
		assert.Equal(t, first.Body, keyed.Post(order+"/payments", fromWallet(wallet, 400)).Want(201).Body)
		wantLedger(t, c, wallet, 4100, 3)

		backend.Post(order+"/apply/cancel", nil).Want(200).
			Has(`{"status": "cancelled", "amount_refunded": 900, "amount_due": 0, "refund_due": 1500, "attention": ["refund_due"]}`)
		wantLedger(t, c, wallet, 5000, 5)
	})
}

func TestWalletPaysOnlyAnOrderThatAwaitsPayment(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer, wallet := newPurse(c, 5000)
		for _, status := range []string{"cart", "paid", "cancelled"} {
			c.Admin().Keyed().Post(c.Order(status, harness.M{"customer_id": customer})+"/payments", fromWallet(wallet, 1)).
				Problem(409, "transition-blocked").Has(harness.M{"current_status": status, "blockers": []harness.M{{"code": "wrong_status"}}})
		}
		dollars := c.Order("pending_payment", harness.M{"customer_id": customer, "currency": "USD"})
		c.Admin().Keyed().Post(dollars+"/payments", fromWallet(wallet, 1)).Problem(422, "currency-mismatch")
		c.Admin().Post(dollars+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).Problem(422, "currency-mismatch")

		order := c.Order("pending_payment", harness.M{"customer_id": customer})
		c.Admin().Post(order+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet), "expected_total": 2000}).
			Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "total_changed"}]}`)
		c.Admin().Post(order+"/apply/cancel", harness.M{"wallet_id": harness.ID(wallet)}).Invalid("/wallet_id")
		wantLedger(t, c, wallet, 5000, 1)
	})
}

// patiently posts until the order's lock is had: on a busy machine, a queue for one order can outlast the wait for it.
func patiently(t *testing.T, caller harness.Client, path string, body any) (answer *harness.Response) {
	t.Helper()
	harness.Eventually(t, path+" gets its turn", func() bool {
		answer = caller.Post(path, body)
		return answer.Code() != "locked"
	})
	return answer
}
