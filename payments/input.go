package payments

import (
	"strings"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// providerInput names money at a provider: a payment, or a pending one.
type providerInput struct {
	Provider   httpapi.Opt[string] `json:"provider"`
	ExternalID httpapi.Opt[string] `json:"external_id"`
	Amount     httpapi.Opt[int64]  `json:"amount"`
	Currency   httpapi.Opt[string] `json:"currency"`
}

func (in *providerInput) Check(f *httpapi.Faults) {
	in.Provider.Value, in.ExternalID.Value = cleanProvider(in.Provider.Value), strings.TrimSpace(in.ExternalID.Value)
	f.Amount("/amount", in.Amount)
	f.RequiredName("/provider", in.Provider)
	f.RequiredName("/external_id", in.ExternalID)
	f.Currency("/currency", &in.Currency)
	if sameProvider(in.Provider.Value, walletProvider) {
		f.Add("/provider", "is reserved: to pay from a wallet, send wallet_id and amount")
	}
	// Under the id of a charge or a session, or a PaymentIntent's client secret, Stripe's own report would count it again.
	id := in.ExternalID.Value
	if in.Provider.Value == Stripe && id != "" && (!strings.HasPrefix(id, "pi_") || strings.Contains(id, "_secret_")) {
		f.Add("/external_id", "must be the id of the PaymentIntent, which starts with pi_")
	}
}

// cleanProvider keeps a name's letter case, but for the one provider that orderd knows.
func cleanProvider(name string) string {
	if sameProvider(name, Stripe) {
		return Stripe
	}
	return strings.TrimSpace(name)
}

// checkTime reads a member that is a time. It returns 0 for one that is absent.
func checkTime(f *httpapi.Faults, pointer string, text *string) store.Time {
	if text == nil {
		return 0
	}
	at, err := httpapi.ParseTime(*text)
	switch {
	case err != nil:
		f.Add(pointer, "%v", err)
	case at <= 0: // as a language's zero time is
		f.Add(pointer, "must be after 1970")
	}
	return at
}
