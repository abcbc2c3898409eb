package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85/webhook"
)

func (t *tour) orders() {
	for _, size := range []struct {
		note  string
		lines int
	}{{", 1 line", 1}, {", 1,000 lines", 1000}} {
		lines := strings.Repeat(`,{"sku":"MUG-1","name":"Mug","quantity":2,"unit_price":1200}`, size.lines)[1:]
		id := t.call(201, "POST /orders"+size.note, `{"currency":"EUR","customer_id":"tour","lines":[`+lines+`]}`).id()
		t.get("/orders/{id}"+size.note, id)
		t.call(200, "PATCH /orders/{id}"+size.note, `{"version":1,"lines":[`+lines+`]}`, id)
		t.call(200, "POST /orders/{id}/apply/{transition}"+size.note, "", id, "checkout")
		t.get("/orders/{id}/history"+size.note, id)
	}
}

// lists asks for what is common, and for what only the oldest order has, which a scan would find last.
func (t *tour) lists() {
	first := t.get("/orders/{id}, the oldest", rareOrder).textMember("created_at")
	now := time.Now().UTC().Format(time.RFC3339Nano)
	t.get("/orders")
	cursor := t.get("/orders?limit=1").textMember("next_cursor")
	t.get("/orders?cursor={cursor}", cursor)
	t.get("/orders?limit=500")
	t.get("/orders?status=delivered, common")
	t.get("/orders?status=cancelled, rare")
	t.get("/orders?customer_id=" + commonCustomer + ", common")
	t.get("/orders?customer_id=" + rareCustomer)
	t.get("/orders?reference=rare")
	t.get("/orders?attention=true, rare")
	t.get("/orders?created_after={time}, common", first)
	t.get("/orders?created_after={time}, none", now)
	t.get("/orders?created_before={time}, common", now)
	t.get("/orders?created_before={time}, none", first)
	t.get("/orders?status=delivered&created_after={time}, none", now)
	t.get("/orders?status=delivered&created_before={time}, none", first)
	t.get("/orders?status=delivered&attention=true, none")
	t.get("/orders?status=delivered&customer_id=" + rareCustomer + ", none")
	t.get("/orders?status=cancelled&customer_id=" + commonCustomer + ", none")
	t.as(t.createToken(rareCustomer), func() { t.get("/orders, as a customer") })
}

func (t *tour) wallets() {
	customer := unique()
	wallet := t.call(201, "POST /wallets", `{"currency":"EUR","customer_id":"`+customer+`"}`).id()
	t.get("/wallets")
	t.get("/wallets?customer_id={customer}", customer)
	t.get("/wallets/{id}", deepWallet)
	t.get("/wallets/{id}/entries", deepWallet)
	t.with("Idempotency-Key", unique()).call(201, "POST /wallets/{id}/credits", `{"amount":100}`, deepWallet)
	t.with("Idempotency-Key", unique()).call(201, "POST /wallets/{id}/debits", `{"amount":50}`, deepWallet)
	external := unique()
	body := fmt.Sprintf(`{"source":%d,"destination":%d,"amount":50,"currency":"EUR","external_id":%q}`, deepWallet, wallet, external)
	transfer := t.call(201, "POST /transfers", body).id()
	t.get("/transfers")
	t.get("/transfers?external_id={id}", external)
	t.get("/transfers?order_id={id}", rareOrder)
	t.get("/transfers/{id}", transfer)
	t.with("Idempotency-Key", unique()).call(201, "POST /transfers/{id}/reversal", "", transfer)
}

func (t *tour) payments() {
	order, external := t.unpaidOrder("tour"), unique()
	payment := t.call(201, "POST /orders/{id}/payments, by a provider", paymentBody(external), order).id()
	t.get("/payments")
	t.get("/payments?order_id={id}", rareOrder)
	t.get("/payments?external_id={id}", external)
	t.get("/payments?unmatched=true")
	t.get("/payments/{id}", payment)
	refund := t.call(201, "POST /payments/{id}/refunds", `{"amount":100,"external_id":"`+external+`"}`, payment).id()
	t.get("/payments/{id}/refunds", payment)
	t.get("/payments/{id}/refunds/{refund}", payment, refund)

	order = t.unpaidOrder(deepCustomer)
	t.with("Idempotency-Key", unique()).
		call(201, "POST /orders/{id}/payments, from a wallet", fmt.Sprintf(`{"wallet_id":%d,"amount":1}`, deepWallet), order)
	t.call(200, "POST /orders/{id}/apply/{transition}, refunding a wallet", "", order, "cancel")

	key := t.get("/orders/{id}, unpaid", t.unpaidOrder("tour")).textMember("payment_key")
	event := fmt.Sprintf(`{"id":"evt_%[1]s","object":"event","type":"payment_intent.succeeded","data":{"object":{"id":"pi_%[1]s",`+
		`"object":"payment_intent","amount_received":%d,"currency":"eur","metadata":{"orderd_order_id":%q}}}}`,
		external, orderTotal, key)
	now := time.Now()
	signature := hex.EncodeToString(webhook.ComputeSignature(now, []byte(event), stripeSecret))
	t.with("Stripe-Signature", fmt.Sprintf("t=%d,v1=%s", now.Unix(), signature)).call(200, "POST /hooks/stripe", event)
	if leadingNumber(t.get("/payments?external_id={id}", "pi_"+external).member("order_id")) == 0 {
		t.fail(errors.New("the event from Stripe paid no order"))
	}
}

func (t *tour) articles() {
	// The large body leaves room for the rest of a request of 1 MiB.
	for _, size := range []struct {
		note  string
		bytes int
	}{{", 100 bytes", 100}, {", 1 MiB", 1<<20 - 100}} {
		id := t.call(201, "POST /articles"+size.note, `{"title":"Returns","body":"`+strings.Repeat("a", size.bytes)+`"}`).id()
		t.get("/articles/{id}"+size.note, id)
		t.call(200, "PATCH /articles/{id}"+size.note, `{"version":1,"body":"`+strings.Repeat("b", size.bytes)+`"}`, id)
		t.get("/articles" + size.note)
		t.get("/articles/{id}/history"+size.note, id)
		t.call(204, "DELETE /articles/{id}?version=2"+size.note, "", id)
	}
}

func (t *tour) events() {
	t.get("/events?after=0")
	t.get("/events?after=0&type=article.deleted, rare")
	t.as(t.createToken(rareCustomer), func() { t.get("/events?after=0, as a customer") })

	began := time.Now()
	stream, err := openStream(t.addr, adminKey)
	if err == nil {
		_, err = nextEvent(stream)
		stream.Close()
	}
	t.fail(err)
	t.note("GET /events/stream, to the first event", milliseconds(time.Since(began)))
}

func (t *tour) webhooks() {
	id := t.call(201, "POST /webhooks", `{"url":"`+t.receiver+`"}`).id()
	t.createOrder(orderBody("tour"))
	t.fail(t.until(5*time.Millisecond, func() bool {
		return bytes.Contains(t.start("GET /webhooks/").number(id).text("/deliveries").send(200, nil).body, []byte(`"delivered"`))
	}))
	t.get("/webhooks")
	t.get("/webhooks/{id}", id)
	t.get("/webhooks/{id}/deliveries?status=failed", id)
	delivery := t.get("/webhooks/{id}/deliveries", id).id()
	t.call(200, "POST /webhooks/{id}/deliveries/{delivery}/retry", "", id, delivery)
	t.call(200, "POST /webhooks/{id}/retry", "", id)
	t.call(204, "DELETE /webhooks/{id}", "", id)
}

func (t *tour) locks() {
	token := t.call(201, "POST /locks/{name}", `{"ttl_ms":60000}`, "tour").textMember("token")
	t.get("/locks")
	t.get("/locks/{name}", "tour")
	t.with("Lock-Token", token).call(200, "POST /locks/{name}/refresh", `{"ttl_ms":60000}`, "tour")
	t.with("Lock-Token", token).call(204, "DELETE /locks/{name}", "", "tour")

	t.call(200, "POST /limits/{name}/consume", `{"key":"tour"}`, "login")
	t.call(200, "POST /limits/{name}/reserve", `{"key":"tour","max_wait_ms":1000}`, "login")
	t.call(204, "POST /limits/{name}/reset", `{"key":"tour"}`, "login")
}

func (t *tour) keys() {
	id := t.call(201, "POST /keys", `{"name":"tour","role":"reader"}`).id()
	t.get("/keys")
	t.get("/keys/{id}", id)
	t.call(204, "DELETE /keys/{id}", "", id)
	t.call(201, "POST /tokens", `{"customer_id":"tour"}`)
}

func (t *tour) pages() {
	for _, path := range []string{"/me", "/workflow", "/healthz", "/readyz", "/runtime", "/metrics", "/openapi.yaml", "/docs", "/console/"} {
		t.get(path)
	}
	t.get("/console/{file}", "orderd.js")
	t.get("/problems/{code}", "conflict")
}
