package store_test

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/commit"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/orders"
	"orderd/payments"
	"orderd/workflow"
)

const (
	paymentByBank = `{"provider": "bank", "external_id": %q, "amount": 100, "currency": "EUR"}`
	intent        = `{"id": %q, "amount_received": 100, "currency": "eur", "metadata": {"orderd_order_id": %q}}`
	charge        = `{"payment_intent": %q, "amount_refunded": 40, "currency": "eur", "captured": true}`
)

// writes and otherWrites have every kind of write that a request or a timer can make. Each first prepares what it needs.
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
		return stripeEvent("payment_intent.succeeded", intent, id, s.member(newRequest("GET", order, ""), "payment_key"))
	},
	"a refund from Stripe of a matched payment": func(s *shop) request {
		order, _ := s.purchase("checkout")
		id := rand.Text()
		s.must(stripeEvent("payment_intent.succeeded", intent, id, s.member(newRequest("GET", order, ""), "payment_key")))
		return stripeEvent("charge.refunded", charge, id)
	},
	"attach a payment": func(s *shop) request {
		order, _ := s.purchase("checkout")
		id := "pi_" + rand.Text()
		s.must(stripeEvent("payment_intent.succeeded", intent, id, "999999"))
		return post(order+"/payments", `{"provider": "stripe", "external_id": %q, "amount": 100, "currency": "EUR"}`, id)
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
	"refresh a lock": func(s *shop) request {
		lock := "/locks/" + rand.Text()
		return post(lock+"/refresh", `{"ttl_ms": 3600000}`).with("Lock-Token", s.member(post(lock, `{"ttl_ms": 600000}`), "token"))
	},
	"release a lock by force": func(s *shop) request {
		return newRequest("DELETE", s.create(post("/locks/"+rand.Text(), `{"ttl_ms": 3600000}`))+"?force=true", "")
	},
	"revoke a key": func(s *shop) request {
		return newRequest("DELETE", s.create(post("/keys", `{"name": "shop", "role": "backend"}`)), "")
	},
	"create a key":   func(*shop) request { return post("/keys", `{"name": "shop", "role": "backend"}`) },
	"create a token": func(*shop) request { return post("/tokens", `{"customer_id": "c"}`) },
}

// otherWrites are no request, or need rows that no request makes, or count a table that is small by rule.
var otherWrites = map[string]func(*saboteur) attempt{
	"create a webhook": func(s *saboteur) attempt { return s.sending(newWebhook()) },
	"delete a webhook": func(s *saboteur) attempt { return s.sending(newRequest("DELETE", s.shop.create(newWebhook()), "")) },
	"retry a delivery": func(s *saboteur) attempt {
		webhook := s.shop.create(newWebhook())
		s.exec(`INSERT INTO deliveries (webhook_id, id, type, status, expires_at, created_at)
			VALUES (` + path.Base(webhook) + `, 1, 'order.created', 'failed', 0, 0)`)
		return s.sending(post(webhook+"/deliveries/1/retry", ""))
	},
	"a timer, which refunds a wallet": func(s *saboteur) attempt {
		order, wallet := s.shop.purchase("checkout")
		s.shop.must(post(order+"/payments", `{"wallet_id": %s, "amount": 30}`, wallet))
		return func(ctx context.Context) int {
			s.exec(`UPDATE orders SET due_at = 1, timer_at = 1 WHERE id = ` + path.Base(order))
			s.fireTimers(ctx)
			if s.shop.member(newRequest("GET", order, ""), "status") != "cancelled" {
				return s.status // A timer answers nobody, so only what it leaves behind is judged.
			}
			return http.StatusOK
		}
	},
}

// Nothing is ever sent to it, as the shop has no background work.
func newWebhook() request { return post("/webhooks", `{"url": "http://localhost/hook"}`) }

const expiring = `initial: pending_payment
states: {pending_payment: {timeout: {after: 1h, apply: cancel}}, cancelled: {}}
transitions: {cancel: {from: [pending_payment], to: cancelled, effect: void}}`

// fireTimers makes one pass over the timers: when the second begins, it finds none, and is the last.
func (s *saboteur) fireTimers(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, store.Patience)
	defer stop()
	passes := 0
	db := s.db.Watched(&store.Spy{Around: s.surround, Before: s.strike, Saw: func(query string, _ []any) {
		if strings.Contains(query, "ORDER BY timer_at") {
			if passes++; passes == 2 {
				s.exec(`UPDATE orders SET timer_at = NULL WHERE timer_at IS NOT NULL`)
				stop()
			}
		}
	}})
	flow, err := workflow.Parse("expiring.yaml", []byte(expiring))
	require.NoError(s.shop.t, err)
	records := kv.NewMemory()
	defer records.Close()
	service, err := orders.New(ctx, db, flow, commit.New(db, leases.New(db, records, time.Second), records), payments.RefundWallets)
	require.NoError(s.shop.t, err)
	service.Run(ctx)
	assert.Greater(s.shop.t, passes, 1)
}

// addWrites lets a feature keep its writes in a file of its own.
func addWrites(more map[string]func(*shop) request) bool { //nolint:unparam // for var _ =
	maps.Copy(writes, more)
	return true
}
