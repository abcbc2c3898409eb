package stripe

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/payments"
	"orderd/problem"
)

// noReleaseRefunds is the first API version in which the rest of a partly captured payment is not reported as a refund.
const noReleaseRefunds = "2025-03-31"

// event is the envelope of an event.
type event struct {
	ID         string          `json:"id"`
	Type       string          `json:"type"`
	APIVersion string          `json:"api_version"`
	Created    payments.Second `json:"created"`
	Live       *bool           `json:"livemode"`
	Data       struct {
		// Object stays raw until the type is known: other events use the same names for other things.
		Object jsontext.Value `json:"object"`
	} `json:"data"`
}

// object is the members that are read of a PaymentIntent, a Checkout Session, a Charge, a Refund and a Dispute.
// They are the same in every API version that has them.
type object struct {
	ID       string          `json:"id"`
	Amount   int64           `json:"amount"` // of a PaymentIntent and a Charge, only what was asked for
	Currency string          `json:"currency"`
	Status   string          `json:"status"`
	Created  payments.Second `json:"created"`
	Metadata struct {
		Order string `json:"orderd_order_id"`
	} `json:"metadata"`
	PaymentIntent string `json:"payment_intent"` // events never expand it into an object

	AmountReceived   int64  `json:"amount_received"`   // PaymentIntent
	AmountCapturable int64  `json:"amount_capturable"` // PaymentIntent
	AmountTotal      int64  `json:"amount_total"`      // Session
	Mode             string `json:"mode"`              // Session
	PaymentStatus    string `json:"payment_status"`    // Session
	AmountCaptured   int64  `json:"amount_captured"`   // Charge
	AmountRefunded   int64  `json:"amount_refunded"`   // Charge
	Captured         *bool  `json:"captured"`          // Charge
}

// reading turns one event into what it says about a PaymentIntent.
type reading struct {
	object

	event  *event
	faults httpapi.Faults
}

// readers return nil for an event that says nothing about money.
var readers = map[string]func(*reading) *payments.Statement{
	"payment_intent.succeeded":                 (*reading).succeeded,
	"payment_intent.processing":                func(r *reading) *payments.Statement { return r.waiting(r.Amount) },
	"payment_intent.amount_capturable_updated": func(r *reading) *payments.Statement { return r.waiting(r.AmountCapturable) },
	"payment_intent.payment_failed":            (*reading).failed,
	"payment_intent.canceled":                  (*reading).cancelled,
	"checkout.session.completed":               (*reading).checkout,
	"checkout.session.async_payment_succeeded": (*reading).checkout,
	"checkout.session.async_payment_failed":    (*reading).failed,
	"checkout.session.expired":                 (*reading).failed,
	"charge.refunded":                          (*reading).total,
	"charge.refund.updated":                    (*reading).refund,
	"refund.created":                           (*reading).refund,
	"refund.updated":                           (*reading).refund,
	"refund.failed":                            (*reading).refund,
	"charge.dispute.created":                   (*reading).dispute,
	"charge.dispute.updated":                   (*reading).dispute,
	"charge.dispute.closed":                    (*reading).dispute,
	"charge.dispute.funds_withdrawn":           (*reading).dispute,
	"charge.dispute.funds_reinstated":          (*reading).dispute,
}

// read returns the PaymentIntent that the event is about, and what it says, or else the reason why it is ignored.
func (e *event) read() (intent string, said *payments.Statement, ignored string, _ error) {
	read := readers[e.Type]
	if read == nil {
		return "", nil, "orderd does not read this type of event.", nil
	}
	r := reading{event: e}
	if err := json.Unmarshal(e.Data.Object, &r.object); err != nil {
		return "", nil, "", problem.Invalid("/data/object", "is not the object of a %s event: %v.", e.Type, err)
	}
	intent = r.PaymentIntent
	if strings.HasPrefix(e.Type, "payment_intent.") {
		intent = r.ID
	}
	switch said = read(&r); {
	case said == nil:
		return "", nil, "The event moves no money.", nil
	case said.Free:
		intent = r.ID
	case intent == "": // as with subscriptions' sessions and the older Charges API
		return "", nil, "The event has no PaymentIntent.", nil
	}
	return intent, said, "", r.faults.Err()
}

func (r *reading) reportsReleases() bool {
	return r.event.APIVersion != "" && r.event.APIVersion < noReleaseRefunds
}

// claim starts a statement with the order that the object's metadata names.
func (r *reading) claim() *payments.Statement {
	return &payments.Statement{Claim: strings.TrimSpace(r.Metadata.Order)}
}

func (r *reading) received(amount int64) *payments.Statement {
	said := r.claim()
	if said.Received = r.figure(amount); said.Received.Amount <= 0 {
		return nil
	}
	return said
}

func (r *reading) succeeded() *payments.Statement {
	said := r.received(r.AmountReceived)
	if said != nil && r.reportsReleases() && r.Amount > r.AmountReceived {
		said.Released = r.figure(r.Amount - r.AmountReceived)
	}
	return said
}

func (r *reading) waiting(amount int64) *payments.Statement {
	said := r.claim()
	if said.Waiting = r.figure(amount); said.Waiting.Amount <= 0 {
		return nil
	}
	return said
}

// failed ends the wait. The customer may try again with the same PaymentIntent.
func (r *reading) failed() *payments.Statement {
	said := r.claim()
	said.Waiting = &payments.Figure{At: r.event.Created}
	return said
}

// cancelled ends the wait for good.
func (r *reading) cancelled() *payments.Statement {
	said := r.failed()
	said.Waiting.At = payments.ForGood
	return said
}

// checkout reads a session that has completed. With a bank debit, or a card that is captured later, it is unpaid then.
func (r *reading) checkout() *payments.Statement {
	switch {
	case r.Mode == "setup" || r.Mode == "subscription":
		return nil
	case r.PaymentStatus == "no_payment_required" || (r.PaymentStatus == "paid" && r.AmountTotal == 0):
		said := r.claim()
		said.Free = true
		return said
	case r.PaymentStatus == "paid":
		return r.received(r.AmountTotal)
	}
	return r.waiting(r.AmountTotal)
}

// total leaves out the release of an authorisation, which Stripe may report as a refund though that money was never paid.
func (r *reading) total() *payments.Statement {
	refunded := r.AmountRefunded
	if released := r.Amount - r.AmountCaptured; r.reportsReleases() && r.AmountCaptured > 0 && released > 0 && refunded >= released {
		refunded -= released
	}
	if refunded = r.minorUnits(refunded); refunded <= 0 || (r.Captured != nil && !*r.Captured) {
		return nil
	}
	return &payments.Statement{Total: &payments.Figure{Amount: refunded, At: r.event.Created}}
}

// refund counts a refund that is still pending, as Stripe's running total does.
func (r *reading) refund() *payments.Statement {
	refund := payments.StatedRefund{Amount: r.minorUnits(r.Amount), Created: r.Created}
	if r.Status == "failed" || r.Status == "canceled" {
		refund.Failed = &r.event.Created
	}
	if refund.Amount <= 0 {
		return nil
	}
	return &payments.Statement{Refunds: map[string]payments.StatedRefund{r.ID: refund}}
}

// dispute takes a status that it does not know to be open, which holds the parcel back.
func (r *reading) dispute() *payments.Statement {
	dispute := payments.StatedDispute{Amount: r.minorUnits(r.Amount), State: payments.DisputeOpen, At: r.event.Created}
	switch r.Status {
	case "lost":
		dispute.State = payments.DisputeLost
	case "won", "warning_closed", "prevented", "charge_refunded": // only older API versions have the last
		dispute.State = payments.DisputeWon
	}
	if dispute.Amount <= 0 {
		return nil
	}
	return &payments.Statement{Disputes: map[string]payments.StatedDispute{r.ID: dispute}}
}
