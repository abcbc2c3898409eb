package payments

import (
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

// paymentInput is a wallet's payment if it has a wallet_id, and otherwise a provider's.
type paymentInput struct {
	providerInput

	WalletID   httpapi.Opt[int64] `json:"wallet_id"`
	OccurredAt *string            `json:"occurred_at"`

	occurredAt store.Time
}

func (in *paymentInput) Check(f *httpapi.Faults) {
	if !in.WalletID.Set {
		in.providerInput.Check(f)
		in.occurredAt = checkTime(f, "/occurred_at", in.OccurredAt)
		return
	}
	f.Amount("/amount", in.Amount)
	if in.Provider.Set || in.ExternalID.Set || in.Currency.Set || in.OccurredAt != nil {
		f.Add("/wallet_id", "goes with amount alone, not with provider, external_id, currency or occurred_at")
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
	return api.Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) {
		return bookOf(e).payByProvider(version, &Payment{
			Provider: in.Provider.Value, ExternalID: in.ExternalID.Ptr(), Amount: in.Amount.Value, Currency: in.Currency.Value,
			OccurredAt: in.occurredAt,
		})
	})
}

// payByProvider records a provider's payment once, however often and by whatever route it is told of.
func (b book) payByProvider(version events.Version, p *Payment) (httpapi.Answer, error) {
	t, err := lockTrail(b.tx, p.Provider, *p.ExternalID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	first := t.payment
	switch {
	case first == nil:
	case first.Amount != p.Amount || first.Currency != p.Currency || (first.OrderID != nil && *first.OrderID != b.order.ID):
		return httpapi.Answer{}, problem.Duplicate.New(
			"Payment %d has this provider and external_id, with another order, amount or currency.", first.ID)
	case first.OrderID != nil: // a repeat may name any version, as its own first arrival has made that one stale
		return httpapi.OK(first), nil
	default:
		p = first
	}
	if err := b.order.Expect(version); err != nil {
		return httpapi.Answer{}, err
	}
	if err := b.admit(p); err != nil {
		return httpapi.Answer{}, err
	}
	if err := b.arrive(t, p); err != nil || first != nil {
		return httpapi.OK(p), err
	}
	return httpapi.Created("/payments", p.ID, p), t.saveStatement(b.tx)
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

// changePayment decodes in, and makes change the request's write to the payment in its path, and to that payment's order.
func (s *Service) changePayment(r *httpapi.Request, in httpapi.Input, change func(book, *Payment, events.Version) (httpapi.Answer, error),
) (httpapi.Answer, error) {
	if err := r.Decode(in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	if err != nil {
		return httpapi.Answer{}, err
	}
	seen, err := store.Fetch[Payment](s.db.Read(r.Context()), "payment", selectPayment, r.PathID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	var answer httpapi.Answer
	write := func(b book) error {
		if b.order == nil { // otherwise its order's lock covers it
			if err := b.tx.Lock(lockName(seen.Provider, *seen.ExternalID), paymentWait); err != nil {
				return err
			}
		}
		p, err := store.Fetch[Payment](b.tx.Reader, "payment", selectPayment, r.PathID)
		if err != nil {
			return err
		}
		if p.orderID() != b.orderID() {
			return &otherOrderError{p.orderID()}
		}
		answer, err = change(b, p, version)
		return err
	}
	return r.Write(func(call *commit.Call) error {
		return api.ShowConflict(s.write(r.Context(), call, seen.orderID(), write), s.orders.Flow, r.Caller)
	}, func() httpapi.Answer { return answer })
}
