package stripe

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/httpapi"
	"orderd/problem"
)

// movement is what an event says of money. It is zero for an event that moves none of ours.
type movement struct {
	intent string // the PaymentIntent's id
	// order is 0 if the metadata is not an id. The money has still arrived, so that makes an unmatched payment.
	order    int64
	amount   int64 // in ISO 4217 minor units; of a refund, the total so far
	currency string
	refund   bool
}

// object is the members that are read of a PaymentIntent, a Checkout Session and a Charge.
type object struct {
	ID       string `json:"id"`
	Currency string `json:"currency"`
	Metadata struct {
		Order string `json:"orderd_order_id"`
	} `json:"metadata"`

	AmountReceived int64  `json:"amount_received"` // PaymentIntent; its "amount" is only what was asked for
	AmountTotal    int64  `json:"amount_total"`    // Session
	PaymentStatus  string `json:"payment_status"`  // Session
	PaymentIntent  string `json:"payment_intent"`  // Session and Charge; events never expand it into an object
	AmountRefunded int64  `json:"amount_refunded"` // Charge
	Captured       *bool  `json:"captured"`        // Charge
}

var readers = map[string]func(object) movement{
	"payment_intent.succeeded":                 func(o object) movement { return o.payment(o.ID, o.AmountReceived) },
	"checkout.session.completed":               object.checkout,
	"checkout.session.async_payment_succeeded": object.checkout,
	"charge.refunded":                          object.refund,
}

func readEvent(body []byte) (movement, error) {
	var event struct {
		Type string `json:"type"`
		Data struct {
			// Object stays raw until the type is known: other events use the same names for other things.
			Object jsontext.Value `json:"object"`
		} `json:"data"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return movement{}, problem.Invalid("", "The body is not a Stripe event: %v.", err)
	}
	read := readers[event.Type]
	if read == nil {
		return movement{}, nil
	}
	var o object
	if err := json.Unmarshal(event.Data.Object, &o); err != nil {
		return movement{}, problem.Invalid("/data/object", "is not the object of a %s event: %v.", event.Type, err)
	}
	m := read(o)
	// Subscriptions' sessions and the older Charges API have no PaymentIntent, and so nothing to be known by.
	if m.intent == "" || m.amount <= 0 {
		return movement{}, nil
	}
	return m.inMinorUnits(o.Currency)
}

func (o object) payment(intent string, amount int64) movement {
	if o.Metadata.Order == "" {
		return movement{}
	}
	order, err := strconv.ParseInt(strings.TrimSpace(o.Metadata.Order), 10, 64)
	if err != nil || order < 0 {
		order = 0
	}
	return movement{intent: intent, order: order, amount: amount}
}

// checkout waits for "paid": with a bank debit, a session completes days before its money arrives.
func (o object) checkout() movement {
	if o.PaymentStatus != "paid" {
		return movement{}
	}
	return o.payment(o.PaymentIntent, o.AmountTotal)
}

// refund skips the release of a hold, which Stripe may report as a refund though nothing was paid.
func (o object) refund() movement {
	if o.Captured != nil && !*o.Captured {
		return movement{}
	}
	return movement{intent: o.PaymentIntent, amount: o.AmountRefunded, refund: true}
}

var currencyCode = regexp.MustCompile(`^[A-Za-z]{3}$`)

// inMinorUnits converts the three currencies that Stripe counts otherwise than ISO 4217 does
// (https://docs.stripe.com/currencies#special-cases), and checks that m can be stored.
func (m movement) inMinorUnits(currency string) (movement, error) {
	switch m.currency = strings.ToUpper(currency); m.currency {
	case "ISK", "UGX": // no minor unit, yet counted in hundredths
		m.amount /= 100
	case "MGA": // two decimals, yet counted in whole units; min keeps the product from wrapping round
		m.amount = min(m.amount, httpapi.MaxAmount) * 100
	}
	var faults httpapi.Faults
	// No list of currencies is consulted: money in one that is newer than this program has arrived all the same.
	if !m.refund && !currencyCode.MatchString(currency) {
		faults.Add("/data/object/currency", "must be a code of three letters")
	}
	if m.amount > httpapi.MaxAmount {
		faults.OutOfRange("An amount is at most %d.", httpapi.MaxAmount)
	}
	return m, faults.Err()
}
