package payments

import (
	"cmp"
	"strings"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/orders/api"
	"orderd/problem"
	"orderd/workflow"
)

// Service serves payments and refunds.
type Service struct {
	db     *store.DB
	orders *orders.Service
	writes *commit.Service
	// selfReporting is the provider whose refunds arrive by webhook, and so may not be entered by hand.
	selfReporting string
}

// New returns the service.
func New(db *store.DB, shop *orders.Service, writes *commit.Service) *Service {
	return &Service{db: db, orders: shop, writes: writes}
}

// Routes returns the routes of payments and refunds.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		{Method: "POST", Path: "/orders/{id}/payments", Roles: api.Payers, Handle: s.pay},
		{Method: "GET", Path: "/payments", Roles: access.Readers, Handle: paymentList.Handler(s.db)},
		{Method: "GET", Path: "/payments/{id}", Roles: access.Readers, Handle: httpapi.Show[Payment](s.db, "payment", selectPayment)},
		{Method: "POST", Path: "/payments/{id}/refunds", Roles: access.Backend | access.Support, Handle: s.refund},
		{Method: "GET", Path: "/payments/{id}/refunds", Roles: access.Readers, Handle: s.refunds},
		{Method: "GET", Path: "/payments/{id}/refunds/{refund}", Roles: access.Readers, Handle: s.getRefund},
	}
}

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
		return api.Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) {
			return bookOf(e).payPart(version, in.WalletID.Value, in.Amount.Value)
		})
	case r.Caller.Role == access.Customer:
		return httpapi.Answer{}, problem.Forbidden.New("A customer may pay only from its own wallet.")
	}
	reported := Payment{Provider: in.Provider.Value, ExternalID: in.ExternalID.Ptr(), Amount: in.Amount.Value, Currency: in.Currency.Value}
	if strings.EqualFold(reported.Provider, s.selfReporting) { // or the provider's own report would count it again
		reported.Provider = s.selfReporting
	}
	return api.Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) { return bookOf(e).payByProvider(version, new(reported)) })
}

// payByProvider lets a repeat pass whatever version it names: its own first arrival has made that one stale.
func (b book) payByProvider(version events.Version, p *Payment) (httpapi.Answer, error) {
	if stale := b.order.Expect(version); stale != nil {
		if first, err := lockPayment(b.tx, p.Provider, *p.ExternalID); first == nil || first.OrderID == nil {
			return httpapi.Answer{}, cmp.Or(err, stale)
		}
	}
	return b.report(p)
}

func (b book) payPart(version events.Version, walletID, amount int64) (httpapi.Answer, error) {
	switch stale := b.order.Expect(version); {
	case stale != nil:
		return httpapi.Answer{}, stale
	case !b.order.Flow.Leaves(b.order.Status, workflow.Settle):
		return httpapi.Answer{}, b.order.WrongStatus("awaits no payment")
	case amount > b.order.AmountDue:
		return httpapi.Answer{}, problem.AmountOutOfRange.New("Only %d is due.", b.order.AmountDue)
	}
	p, err := b.payFromWallet(walletID, amount)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.Created("/payments", p.ID, p), nil
}
