package payments

import (
	"context"
	"log/slog"

	"orderd/internal/commit"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

// ProviderPayment is a payment as its provider reports it. The caller has checked that its values can be stored.
type ProviderPayment struct {
	Provider, ExternalID string
	OrderID, Amount      int64
	Currency             string
}

// LeaveRefundsTo refuses refunds entered by hand for a provider that reports its own, as each would count twice.
// Call it before serving.
func (s *Service) LeaveRefundsTo(provider string) { s.selfReporting = provider }

// RecordProviderPayment records money that arrived, whatever the order's status. If there is no such order,
// the payment is kept unmatched. A repeat changes nothing, except that it attaches an unmatched payment.
func (s *Service) RecordProviderPayment(ctx context.Context, call *commit.Call, in ProviderPayment) error {
	receive := func(b book) error {
		_, err := b.report(&Payment{Provider: in.Provider, ExternalID: &in.ExternalID, Amount: in.Amount, Currency: in.Currency})
		return err
	}
	_, err := s.orders.Update(ctx, call, in.OrderID, func(e *orders.Edit) error { return receive(bookOf(e)) })
	if problem.NotFound.Matches(err) || problem.AmountOutOfRange.Matches(err) {
		err = s.db.Write(ctx, func(tx *store.Tx) error { return receive(book{tx: tx, call: call}) })
	}
	if problem.Duplicate.Matches(err) {
		// Refusing would only make the provider send it for days, and then turn the webhook off.
		slog.ErrorContext(ctx, "a provider's event disagrees with the payment that is stored, and was not applied", "request_id", call.RequestID,
			"provider", in.Provider, "external_id", in.ExternalID, "order", in.OrderID, "amount", in.Amount, "currency", in.Currency)
		return nil
	}
	return askAgain(err)
}

// RecordProviderRefund records that a provider has refunded so much of a payment in all.
// If the payment has not arrived yet, the refund is kept for it.
func (s *Service) RecordProviderRefund(ctx context.Context, call *commit.Call, provider, externalID string, refundedSoFar int64) error {
	if refundedSoFar < 1 {
		return nil
	}
	lock := func(tx *store.Tx) (*Payment, error) { return lockPayment(tx, provider, externalID) }
	err := s.writePayment(ctx, call, lock, func(b book, p *Payment) error {
		if p != nil {
			return b.refundUpTo(p, refundedSoFar)
		}
		return b.tx.Exec(`INSERT INTO early_refunds (provider, external_id, refunded) VALUES (?, ?, ?)
			ON CONFLICT (provider, external_id) DO UPDATE SET refunded = excluded.refunded WHERE excluded.refunded > early_refunds.refunded`,
			provider, externalID, refundedSoFar)
	})
	return askAgain(err)
}

// askAgain turns a locked order into a 503: the provider did nothing wrong, and should send its event again.
func askAgain(err error) error {
	if problem.Locked.Matches(err) {
		return problem.Unavailable.New("The order is locked.").Because(err)
	}
	return err
}

// Run does the background work of payments until ctx ends.
func (s *Service) Run(ctx context.Context) {}
