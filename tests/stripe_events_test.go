package tests

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/tests/harness"
)

const stripeSecret, rolledStripeSecret = "whsec_current", "whsec_previous"

// withStripe lists the secrets as a person might, with a space and a last comma.
var withStripe = harness.Options{Env: []string{"ORDERD_STRIPE_WEBHOOK_SECRET=" + rolledStripeSecret + ", " + stripeSecret + ","}}

// stripeIntent is one payment as Stripe knows it. Its methods return the events that Stripe sends about it.
type stripeIntent struct {
	id       string
	metadata harness.M
	amount   int
	currency string
}

func newIntent(order string, amount int) stripeIntent {
	return stripeIntent{harness.Unique("pi_"), harness.M{"orderd_order_id": strconv.Itoa(harness.ID(order))}, amount, "eur"}
}

func (p stripeIntent) succeeded() string {
	return stripeEvent("payment_intent.succeeded", harness.M{
		"id": p.id, "object": "payment_intent", "status": "succeeded", "metadata": p.metadata, "currency": p.currency,
		"amount": p.amount + 500, "amount_received": p.amount, "amount_capturable": 0, // more was authorised than captured
		"latest_charge": "ch_" + p.id, "customer": nil, "payment_method_types": []string{"card"},
	})
}

func (p stripeIntent) session(event, status string) string {
	return stripeEvent("checkout.session."+event, harness.M{
		"id": "cs_" + p.id, "object": "checkout.session", "mode": "payment", "status": "complete", "payment_status": status,
		"payment_intent": p.id, "metadata": p.metadata, "currency": p.currency,
		"amount_subtotal": p.amount + 500, "amount_total": p.amount, "total_details": harness.M{"amount_discount": 500},
	})
}

func (p stripeIntent) checkedOut() string { return p.session("completed", "paid") }

func (p stripeIntent) refunded(soFar int) string {
	return stripeEvent("charge.refunded", harness.M{
		"id": "ch_" + p.id, "object": "charge", "payment_intent": p.id, "metadata": harness.M{}, "currency": p.currency, "captured": true,
		"amount": p.amount, "amount_captured": p.amount, "amount_refunded": soFar, "refunded": soFar == p.amount,
	})
}

// asRequest is the body with which a backend records the same payment.
func (p stripeIntent) asRequest() harness.M {
	return harness.M{"provider": "stripe", "external_id": p.id, "amount": p.amount, "currency": p.currency}
}

// stripeEvent is indented as Stripe's are, and of an API version that is not stripe-go's.
func stripeEvent(kind string, object harness.M) string {
	text, err := json.MarshalIndent(harness.M{
		"id": harness.Unique("evt"), "object": "event", "api_version": "2024-06-20", "created": time.Now().Unix(), "livemode": false,
		"pending_webhooks": 1, "request": harness.M{"id": nil, "idempotency_key": nil}, "type": kind, "data": harness.M{"object": object},
	}, "", "  ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

func stripeSignature(event, secret string, at time.Time) string {
	return webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: []byte(event), Secret: secret, Timestamp: at}).Header
}

func sendSigned(c *harness.Cluster, event, secret string) *harness.Response {
	return c.Anonymous().With("Stripe-Signature", stripeSignature(event, secret, time.Now())).Post("/hooks/stripe", event)
}

// stripeSends delivers events one by one as Stripe does: again after a 503. It returns the last answer.
func stripeSends(t *testing.T, c *harness.Cluster, events ...string) (answer *harness.Response) {
	t.Helper()
	for _, event := range events {
		harness.Eventually(t, "the event is taken", func() bool {
			answer = sendSigned(c, event, stripeSecret)
			return answer.Want(200, 503).Status == 200
		})
	}
	return answer
}
