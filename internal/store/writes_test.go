package store_test

import (
	"crypto/rand"
	"path"
)

const (
	paymentByBank = `{"provider": "bank", "external_id": %q, "amount": 100, "currency": "EUR"}`
	intent        = `{"id": %q, "amount_received": 100, "currency": "eur", "metadata": {"orderd_order_id": %q}}`
	charge        = `{"payment_intent": %q, "amount_refunded": 40, "currency": "eur", "captured": true}`
)

// writes has every kind of write that a request can make. Each prepares what it needs, and returns the request.
var writes = map[string]func(*shop) request{
	"create an order": func(*shop) request { return post("/orders", `{"currency": "EUR", "reference": %q}`, rand.Text()) },
	"patch an order": func(s *shop) request {
		order, _ := s.purchase()
		return newRequest("PATCH", order, `{"version": 1, "lines": [], "reference": %q, "metadata": {"a": 1}}`, rand.Text())
	},
	"apply a transition": func(s *shop) request {
		order, _ := s.purchase()
		return post(order+"/apply/checkout", "")
	},
	"pay from a wallet": func(s *shop) request {
		order, wallet := s.purchase("checkout")
		return post(order+"/apply/pay", `{"wallet_id": %s}`, wallet)
	},
	"cancel, which refunds a wallet": func(s *shop) request {
		order, wallet := s.purchase("checkout")
		s.must(post(order+"/payments", `{"wallet_id": %s, "amount": 30}`, wallet))
		return post(order+"/apply/cancel", "")
	},
	"record a payment": func(s *shop) request {
		order, _ := s.purchase("checkout")
		return post(order+"/payments", paymentByBank, rand.Text())
	},
	"refund a payment": func(s *shop) request {
		order, wallet := s.purchase("checkout")
		return post(s.create(post(order+"/payments", `{"wallet_id": %s, "amount": 30}`, wallet))+"/refunds", `{"amount": 10}`)
	},
	"an unmatched payment from Stripe": func(*shop) request { return stripeEvent("payment_intent.succeeded", intent, rand.Text(), "999999") },
	"an early refund from Stripe":      func(*shop) request { return stripeEvent("charge.refunded", charge, rand.Text()) },
	"a payment from Stripe after its refund": func(s *shop) request {
		order, _ := s.purchase("checkout")
		id := rand.Text()
		s.must(stripeEvent("charge.refunded", charge, id))
		return stripeEvent("payment_intent.succeeded", intent, id, path.Base(order))
	},
	"create a wallet": func(*shop) request { return post("/wallets", `{"customer_id": %q, "currency": "EUR"}`, rand.Text()) },
	"transfer": func(s *shop) request {
		_, from := s.purchase()
		_, to := s.purchase()
		return post("/transfers", `{"source": %s, "destination": %s, "amount": 7, "currency": "EUR", "external_id": %q}`, from, to, rand.Text())
	},
	"reverse a debit": func(s *shop) request {
		_, wallet := s.purchase()
		return post(s.create(post("/wallets/"+wallet+"/debits", `{"amount": 7}`))+"/reversal", "")
	},
	"create an article": func(*shop) request { return post("/articles", `{"title": "New"}`) },
	"patch an article": func(s *shop) request {
		return newRequest("PATCH", s.create(post("/articles", `{"title": "Old"}`)), `{"version": 1, "title": "New"}`)
	},
	"delete an article": func(s *shop) request {
		return newRequest("DELETE", s.create(post("/articles", `{"title": "Old"}`))+"?version=1", "")
	},
	"take a lock": func(*shop) request { return post("/locks/"+rand.Text(), `{"ttl_ms": 3600000}`) },
	"release a lock": func(s *shop) request {
		lock := "/locks/" + rand.Text()
		return newRequest("DELETE", lock, "").with("Lock-Token", s.member(post(lock, `{"ttl_ms": 3600000}`), "token"))
	},
	"create a key":   func(*shop) request { return post("/keys", `{"name": "shop", "role": "backend"}`) },
	"create a token": func(*shop) request { return post("/tokens", `{"customer_id": "c"}`) },
}
