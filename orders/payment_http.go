package orders

import (
	"cmp"
	"fmt"
	"strings"

	"orderd/internal/httpapi"
	"orderd/problem"
	"orderd/workflow"
)

var paymentList = httpapi.List[Payment]{
	Name: "payments", Select: selectPayments, Order: "id", Key: func(p *Payment) []int64 { return []int64{p.ID} },
	Filters: map[string]httpapi.Filter{
		"order_id":    httpapi.IDFilter("order_id = ?"),
		"external_id": httpapi.TextFilter("external_id = ?"),
		"unmatched":   httpapi.FlagFilter("order_id IS NULL"),
	},
}

// paymentInput is a wallet's payment if it has a wallet_id, and otherwise a provider's.
type paymentInput struct {
	Provider   httpapi.Opt[string] `json:"provider"`
	ExternalID httpapi.Opt[string] `json:"external_id"`
	WalletID   httpapi.Opt[int64]  `json:"wallet_id"`
	Amount     httpapi.Opt[int64]  `json:"amount"`
	Currency   httpapi.Opt[string] `json:"currency"`
}

func (in *paymentInput) Check(f *httpapi.Faults) {
	f.Amount("/amount", in.Amount)
	if in.WalletID.Set {
		if in.Provider.Set || in.ExternalID.Set || in.Currency.Set {
			f.Add("/wallet_id", "goes with amount alone, not with provider, external_id or currency")
		}
		return
	}
	f.RequiredName("/provider", in.Provider)
	f.RequiredName("/external_id", in.ExternalID)
	f.Currency("/currency", &in.Currency)
	if strings.EqualFold(in.Provider.Value, walletProvider) {
		f.Add("/provider", "is reserved: to pay from a wallet, send wallet_id and amount")
	}
}

func (s *Service) pay(r *httpapi.Request) (httpapi.Answer, error) {
	var in paymentInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	switch {
	case err != nil:
		return httpapi.Answer{}, err
	case in.WalletID.Set && r.Header.Get("Idempotency-Key") == "":
		return httpapi.Answer{}, problem.Invalid("", "Send an Idempotency-Key header, so that a repeat cannot pay twice.")
	case in.WalletID.Set:
		return s.serve(r, func(e *edit) error { return e.payPart(version, in.WalletID.Value, in.Amount.Value) })
	case r.Caller.Role == httpapi.Customer:
		return httpapi.Answer{}, problem.Forbidden.New("A customer may pay only from its own wallet.")
	}
	reported := Payment{Provider: in.Provider.Value, ExternalID: in.ExternalID.Ptr(), Amount: in.Amount.Value, Currency: in.Currency.Value}
	if strings.EqualFold(reported.Provider, s.selfReporting) { // or the provider's own report would count it again
		reported.Provider = s.selfReporting
	}
	return s.serve(r, func(e *edit) error { return e.payByProvider(version, new(reported)) })
}

// payByProvider lets a repeat pass whatever version it names: its own first arrival has made that one stale.
func (e *edit) payByProvider(version httpapi.Version, p *Payment) (err error) {
	if stale := e.expect(version); stale != nil {
		if first, err := lockPayment(e.tx, p.Provider, *p.ExternalID); first == nil || first.OrderID == nil {
			return cmp.Or(err, stale)
		}
	}
	e.answer, err = e.report(p)
	return err
}

func (e *edit) payPart(version httpapi.Version, walletID, amount int64) error {
	if err := e.expect(version); err != nil {
		return err
	}
	if !awaitsPayment(e.flow, e.Status) {
		return e.blocked([]workflow.Blocker{{Code: "wrong_status", Message: fmt.Sprintf("The order is %s, and awaits no payment.", e.Status)}})
	}
	if amount > e.amountDue() {
		return problem.AmountOutOfRange.New("Only %d is due.", e.amountDue())
	}
	p, err := e.payFromWallet(walletID, amount)
	if err != nil {
		return err
	}
	e.answer = httpapi.Created("/payments", p.ID, p)
	return nil
}
