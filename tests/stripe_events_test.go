package tests

import (
	"cmp"
	"encoding/json"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"
	"github.com/stripe/stripe-mock/embedded"

	"orderd/tests/harness"
)

const (
	stripeSecret, rolledStripeSecret = "whsec_current", "whsec_previous"
	// In oldStripeVersion a PaymentIntent lists its charges, a charge lists its refunds, and what is not captured counts as refunded.
	oldStripeVersion = "2020-08-27"
)

// withStripe lists the secrets as a person might, with a space and a last comma.
var withStripe = harness.Options{Env: []string{"ORDERD_STRIPE_WEBHOOK_SECRET=" + rolledStripeSecret + ", " + stripeSecret + ","}}

// stripeFixtures are Stripe's own examples of its objects, by type.
var stripeFixtures = sync.OnceValue(func() map[string]harness.M {
	var fixtures struct {
		Resources map[string]harness.M `json:"resources"`
	}
	if err := json.Unmarshal(embedded.OpenAPIFixtures, &fixtures); err != nil {
		panic(err)
	}
	return fixtures.Resources
})

// stripeObject is Stripe's example of an object, with some members changed. Each must be one that Stripe has.
func stripeObject(kind string, members harness.M) harness.M {
	object := maps.Clone(stripeFixtures()[kind])
	for name, value := range members {
		if _, known := object[name]; !known {
			panic("Stripe's " + kind + " has no member " + name)
		}
		object[name] = value
	}
	return object
}

// stripeIntent is one payment as Stripe knows it. Its methods return the events that Stripe sends about it.
type stripeIntent struct {
	id       string
	metadata harness.M
	amount   int
	currency string
	// uncaptured is how much more than amount was authorised.
	uncaptured int
	old, live  bool
	// now is the time of its events.
	now int64
}

// newIntent names its order by any text.
func newIntent(claim string, amount int) stripeIntent {
	metadata := harness.M{"orderd_order_id": claim}
	return stripeIntent{id: harness.Unique("pi_"), metadata: metadata, amount: amount, currency: "eur", now: time.Now().Unix()}
}

func intentFor(c *harness.Cluster, order string, amount int) stripeIntent {
	return newIntent(c.Admin().Get(order).Want(200).Str("payment_key"), amount)
}

// after is the same payment some seconds later.
func (p stripeIntent) after(seconds int64) stripeIntent {
	p.now += seconds
	return p
}

func (p stripeIntent) withoutMetadata() stripeIntent {
	p.metadata = harness.M{}
	return p
}

func (p stripeIntent) intent(event, status string) string {
	object := stripeObject("payment_intent", harness.M{
		"id": p.id, "status": status, "metadata": p.metadata, "currency": p.currency, "latest_charge": "ch_" + p.id,
		"amount":            p.amount + p.uncaptured,
		"amount_received":   map[string]int{"succeeded": p.amount}[status],
		"amount_capturable": map[string]int{"requires_capture": p.amount + p.uncaptured}[status],
	})
	if p.old {
		delete(object, "latest_charge")
		object["charges"] = harness.M{"object": "list", "data": []harness.M{p.charge(0)}, "has_more": false}
	}
	return p.event("payment_intent."+event, object)
}

func (p stripeIntent) succeeded() string  { return p.intent("succeeded", "succeeded") }
func (p stripeIntent) processing() string { return p.intent("processing", "processing") }
func (p stripeIntent) authorised() string {
	return p.intent("amount_capturable_updated", "requires_capture")
}

func (p stripeIntent) failed() string    { return p.intent("payment_failed", "requires_payment_method") }
func (p stripeIntent) cancelled() string { return p.intent("canceled", "canceled") }

func (p stripeIntent) session(event, status string) string {
	total, intent := p.amount+p.uncaptured, any(p.id)
	if total == 0 {
		intent = nil
	}
	return p.event("checkout.session."+event, stripeObject("checkout.session", harness.M{
		"id": "cs_" + p.id, "status": "complete", "payment_status": status, "payment_intent": intent, "metadata": p.metadata,
		"currency": p.currency, "amount_subtotal": total + 500, "amount_total": total,
	}))
}

func (p stripeIntent) checkedOut() string { return p.session("completed", "paid") }

func (p stripeIntent) charge(refunded int) harness.M {
	if p.old {
		refunded += p.uncaptured
	}
	object := stripeObject("charge", harness.M{
		"id": "ch_" + p.id, "payment_intent": p.id, "currency": p.currency, "captured": p.amount > 0,
		"amount": p.amount + p.uncaptured, "amount_captured": p.amount, "amount_refunded": refunded,
	})
	if !p.old {
		delete(object, "refunds")
	}
	return object
}

func (p stripeIntent) refunded(soFar int) string { return p.event("charge.refunded", p.charge(soFar)) }

// stripeRefund is a refund as Stripe knows it.
type stripeRefund struct {
	id      string
	amount  int
	created int64
}

func (p stripeIntent) newRefund(amount int) stripeRefund {
	return stripeRefund{harness.Unique("re_"), amount, p.now}
}

func (p stripeIntent) refund(event string, r stripeRefund, status string) string {
	return p.event(event, stripeObject("refund", harness.M{
		"id": r.id, "amount": r.amount, "created": r.created, "status": status,
		"payment_intent": p.id, "charge": "ch_" + p.id, "currency": p.currency,
	}))
}

func (p stripeIntent) dispute(event, id string, amount int, status string) string {
	return p.event("charge.dispute."+event, stripeObject("dispute", harness.M{
		"id": id, "amount": amount, "status": status, "payment_intent": p.id, "charge": "ch_" + p.id, "currency": p.currency,
	}))
}

// asRequest is the body with which a backend records the same payment.
func (p stripeIntent) asRequest() harness.M {
	return harness.M{"provider": "stripe", "external_id": p.id, "amount": p.amount, "currency": p.currency}
}

// event is indented as Stripe's are.
func (p stripeIntent) event(kind string, object harness.M) string {
	version := stripe.APIVersion
	if p.old {
		version = oldStripeVersion
	}
	text, err := json.MarshalIndent(stripeObject("event", harness.M{
		"id": harness.Unique("evt_"), "type": kind, "api_version": version, "created": cmp.Or(p.now, time.Now().Unix()), "livemode": p.live,
		"data": harness.M{"object": object},
	}), "", "  ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

func stripeEvent(kind string, object harness.M) string { return stripeIntent{}.event(kind, object) }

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
