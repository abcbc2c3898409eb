package main

import (
	"fmt"
	"time"
)

const mistake = `{"reason":"A mistake."}`

// create times a write that needs an idempotency key, and returns the id of what it made.
func (t *tour) create(label, body string, values ...any) int64 {
	return t.with("Idempotency-Key", unique()).call(201, "POST "+label, body, values...).id()
}

// corrections undo a payment, which leaves its order with a flag to dismiss.
func (t *tour) corrections() {
	order := t.unpaidOrder("tour")
	payment := t.create("/orders/{id}/payments, by a provider", paymentBody(unique()), order)
	refund := t.create("/payments/{id}/refunds", `{"amount":100}`, payment)
	t.get("/refunds")
	t.get("/refunds?order_id={id}", rareOrder)
	t.call(201, "POST /payments/{id}/refunds/{refund}/reversal", mistake, payment, refund)
	t.call(201, "POST /payments/{id}/reversal", mistake, payment)
	t.call(201, "POST /orders/{id}/dismissals", `{"flag":"underpaid","reason":"Waived."}`, order)
}

func (t *tour) pendingPayments() {
	order := t.unpaidOrder("tour")
	pending := t.create("/orders/{id}/pending-payments", paymentBody(unique()), order)
	t.get("/orders/{id}/pending-payments", order)
	t.get("/orders/{id}/pending-payments/{pending}", order, pending)
	t.call(204, "DELETE /orders/{id}/pending-payments/{pending}", "", order, pending)
}

func (t *tour) parcels() {
	const oneUnit = `{"lines":[{"id":1,"quantity":1}]}`
	order := t.createOrder([]byte(`{"currency":"EUR","lines":[{"sku":"MUG-1","name":"Mug","quantity":3,"unit_price":1200}]}`))
	t.apply(order, "/apply/checkout")
	t.apply(order, "/apply/pay")
	made := map[string]int64{}
	for _, kind := range []string{"shipment", "cancellation", "return"} {
		list := "/orders/{id}/" + kind + "s"
		made[kind] = t.create(list, oneUnit, order)
		t.get(list, order)
		t.get(list+"/{"+kind+"}", order, made[kind])
		t.get("/" + kind + "s")
	}
	t.call(200, "PATCH /orders/{id}/shipments/{shipment}", `{"tracking":"JD01"}`, order, made["shipment"])
	t.call(201, "POST /orders/{id}/returns/{return}/reversal", mistake, order, made["return"])
	t.call(201, "POST /orders/{id}/shipments/{shipment}/reversal", mistake, order, made["shipment"])
}

func (t *tour) stock() {
	sku := unique()
	t.create("/stock/adjustments, a first count", fmt.Sprintf(`{"items":[{"sku":%q,"count":10}]}`, sku))
	adjustment := t.create("/stock/adjustments, a delta", fmt.Sprintf(`{"items":[{"sku":%q,"delta":5}]}`, sku))
	order := t.createOrder(fmt.Appendf(nil, `{"currency":"EUR","lines":[{"sku":%q,"name":"Mug","quantity":2,"unit_price":1200}]}`, sku))
	t.call(200, "POST /orders/{id}/apply/{transition}, reserving stock", "", order, "checkout")
	t.get("/stock")
	t.get("/stock?sku={sku}", sku)
	t.get("/stock/adjustments")
	t.get("/stock/adjustments/{id}", adjustment)
	t.get("/stock/movements?sku={sku}", sku)
	t.get("/stock/reservations?sku={sku}", sku)
	t.call(204, "DELETE /stock?sku={sku}", "", sku)
}

func (t *tour) books() {
	today := time.Now().UTC()
	t.get("/reports/daily?from={day}&until={day}, a month", today.AddDate(0, -1, 0).Format(time.DateOnly),
		today.AddDate(0, 0, 1).Format(time.DateOnly))
	t.get("/order-lines")
}

func (t *tour) support() {
	customer := unique()
	order := t.createOrder(orderBody(customer))
	t.call(201, "POST /orders/{id}/notes", `{"text":"She has moved next door."}`, order)
	t.get("/orders?q={words}", customer)
	erasure := t.create("/erasures", fmt.Sprintf(`{"customer_id":%q}`, customer))
	t.get("/erasures")
	t.get("/erasures/{id}", erasure)
}
