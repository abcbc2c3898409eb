package stripe

import (
	"regexp"
	"strings"

	"orderd/internal/httpapi"
	"orderd/payments"
)

var currencyCode = regexp.MustCompile(`^[A-Za-z]{3}$`)

// figure is an amount of the object, with its currency, as of the event.
func (r *reading) figure(amount int64) *payments.Figure {
	// No list of currencies is consulted: money in one that is newer than this program has arrived all the same.
	if !currencyCode.MatchString(r.Currency) {
		r.faults.Add("/data/object/currency", "must be a code of three letters")
	}
	return &payments.Figure{Amount: r.minorUnits(amount), Currency: strings.ToUpper(r.Currency), At: r.event.Created}
}

// minorUnits converts the three currencies that Stripe counts otherwise than ISO 4217 does
// (https://docs.stripe.com/currencies#special-cases), and checks that the amount can be stored.
func (r *reading) minorUnits(amount int64) int64 {
	switch strings.ToUpper(r.Currency) {
	case "ISK", "UGX": // no minor unit, yet counted in hundredths
		amount /= 100
	case "MGA": // two decimals, yet counted in whole units; the bounds keep the product from wrapping round
		amount = max(0, min(amount, httpapi.MaxAmount)) * 100
	}
	if amount > httpapi.MaxAmount {
		r.faults.OutOfRange("An amount is at most %d.", httpapi.MaxAmount)
	}
	return amount
}
