package orders

import (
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
	version, err := r.Version(new(httpapi.Opt[int64])) // only from If-Match: the body is a payment's, which has none
	if err != nil {
		return httpapi.Answer{}, err
	}
	change, err := s.payment(r, &in)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return s.serve(r, func(e *edit) error {
		if err := e.expect(version); err != nil {
			return err
		}
		return change(e)
	})
}

// payment returns the change that in asks for, if the request may make it.
func (s *Service) payment(r *httpapi.Request, in *paymentInput) (func(*edit) error, error) {
	if in.WalletID.Set {
		if r.Header.Get("Idempotency-Key") == "" {
			return nil, problem.Invalid("", "Send an Idempotency-Key header, so that a repeat cannot pay twice.")
		}
		return func(e *edit) error { return e.payPart(in.WalletID.Value, in.Amount.Value) }, nil
	}
	if r.Caller.Role == httpapi.Customer {
		return nil, problem.Forbidden.New("A customer may pay only from its own wallet.")
	}
	reported := Payment{Provider: in.Provider.Value, ExternalID: in.ExternalID.Ptr(), Amount: in.Amount.Value, Currency: in.Currency.Value}
	if strings.EqualFold(reported.Provider, s.selfReporting) { // or the provider's own report would count it again
		reported.Provider = s.selfReporting
	}
	return func(e *edit) (err error) {
		e.answer, err = e.report(new(reported))
		return err
	}, nil
}

func (e *edit) payPart(walletID, amount int64) error {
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
