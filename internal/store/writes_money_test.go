package store_test

import (
	"crypto/rand"
	"maps"
)

const (
	reason     = `{"reason": "A mistake."}`
	ofAnIntent = `{"id": %q, "payment_intent": %q, "amount": 40, "currency": "eur", "status": %q}`
)

// paidAtStripe returns the id of a PaymentIntent that has paid an order.
func (s *shop) paidAtStripe() string {
	order, _ := s.purchase("checkout")
	id := "pi_" + rand.Text()
	s.must(stripeEvent("payment_intent.succeeded", intent, id, s.member(newRequest("GET", order, ""), "payment_key")))
	return id
}

var _ = addWrites(map[string]func(*shop) request{
	"note a pending payment": func(s *shop) request {
		order, _ := s.purchase("checkout")
		return post(order+"/pending-payments", paymentByBank, rand.Text())
	},
	"remove a pending payment": func(s *shop) request {
		order, _ := s.purchase("checkout")
		return newRequest("DELETE", s.create(post(order+"/pending-payments", paymentByBank, rand.Text())), "")
	},
	"a payment that was pending": func(s *shop) request {
		order, _ := s.purchase("checkout")
		id := rand.Text()
		s.must(post(order+"/pending-payments", paymentByBank, id))
		return post(order+"/payments", paymentByBank, id)
	},
	"reverse a payment with its refund": func(s *shop) request {
		order, _ := s.purchase("checkout")
		payment := s.create(post(order+"/payments", paymentByBank, rand.Text()))
		s.must(post(payment+"/refunds", `{"amount": 10}`))
		return post(payment+"/reversal", reason)
	},
	"reverse store credit": func(s *shop) request {
		order, wallet := s.purchase("checkout")
		payment := s.create(post(order+"/payments", paymentByBank, rand.Text()))
		return post(s.create(post(payment+"/refunds", `{"amount": 10, "kind": "store_credit", "wallet_id": %s}`, wallet))+"/reversal", reason)
	},
	"dismiss a flag": func(s *shop) request {
		order, _ := s.purchase()
		s.must(post(order+"/payments", paymentByBank, rand.Text()))
		return post(order+"/dismissals", `{"flag": "paid_early", "reason": "It is fine."}`)
	},
	"a refund fails at Stripe": func(s *shop) request {
		id := s.paidAtStripe()
		s.must(stripeEvent("charge.refunded", charge, id))
		return stripeEvent("refund.failed", ofAnIntent, "re_1", id, "failed")
	},
	"a dispute is lost at Stripe": func(s *shop) request {
		return stripeEvent("charge.dispute.closed", ofAnIntent, "du_1", s.paidAtStripe(), "lost")
	},
})

// A period is found by its own index, in that index's order.
var _ = func() bool {
	const period = "from=1970-01-01&until=1970-01-02"
	maps.Copy(lists, map[string]string{
		"/payments?" + period:          "payments_occurred",
		"/refunds?" + period:           "refunds_occurred",
		"/transfers?" + period:         "transfers_executed",
		"/wallets/7/entries?" + period: "entries_created",
		"/refunds?order_id=7":          "payments_order" + few,
		"/orders/7/pending-payments?":  "pending_payments_order" + few,
	})
	return true
}()
