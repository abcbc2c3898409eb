package payments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

var kinds = []string{kindRefund, kindStoreCredit, kindChargeback}

type refundInput struct {
	Amount     httpapi.Opt[int64]  `json:"amount"`
	ExternalID *string             `json:"external_id"`
	Reason     *string             `json:"reason"`
	Kind       httpapi.Opt[string] `json:"kind"`
	WalletID   httpapi.Opt[int64]  `json:"wallet_id"`
	OccurredAt *string             `json:"occurred_at"`

	occurredAt store.Time
}

func (in *refundInput) Check(f *httpapi.Faults) {
	f.Amount("/amount", in.Amount)
	f.Name("/external_id", in.ExternalID)
	f.Text("/reason", in.Reason, httpapi.MaxNote)
	in.occurredAt = checkTime(f, "/occurred_at", in.OccurredAt)
	if !in.Kind.Set {
		in.Kind.Value = kindRefund
	}
	switch {
	case !slices.Contains(kinds, in.Kind.Value):
		f.Add("/kind", "must be one of %s", strings.Join(kinds, ", "))
	case in.Kind.Value == kindStoreCredit:
		f.Required("/wallet_id", in.WalletID.Set)
	case in.WalletID.Set:
		f.Add("/wallet_id", "goes only with the kind store_credit")
	}
}

func (s *Service) refund(r *httpapi.Request) (httpapi.Answer, error) {
	var in refundInput
	return s.changePayment(r, &in, func(b book, p *Payment, version events.Version) (httpapi.Answer, error) {
		if err := r.RequireKeyOr(in.ExternalID); err != nil {
			return httpapi.Answer{}, err
		}
		refund := &Refund{
			Amount: in.Amount.Value, Reason: in.Reason, Kind: in.Kind.Value, WalletID: cmp.Or(in.WalletID.Ptr(), p.WalletID),
			OccurredAt: in.occurredAt,
		}
		if in.ExternalID != nil {
			refund.ExternalID = new(strings.TrimSpace(*in.ExternalID))
			var first Refund
			// Format 1 stored the white space around an id.
			switch repeat, err := b.tx.Find(&first, selectRefunds+` WHERE payment_id = ? AND reversed_at IS NULL
				AND (trim(external_id) = ? OR external_id = ?)`, p.ID, refund.ExternalID, in.ExternalID); {
			case repeat && (first.Amount != refund.Amount || first.Kind != refund.Kind || !store.Same(first.WalletID, refund.WalletID)):
				return httpapi.Answer{}, problem.Duplicate.New("Refund %d has this external_id, with another amount, kind or wallet.", first.ID)
			case repeat || err != nil:
				return httpapi.OK(&first), err
			}
		}
		if err := cmp.Or(s.leftToStripe(p, refund), b.expect(version), b.checkRefund(p, refund)); err != nil {
			return httpapi.Answer{}, err
		}
		err := b.addRefund(p, refund)
		return httpapi.Created(fmt.Sprintf("/payments/%d/refunds", p.ID), refund.ID, refund), err
	})
}

// leftToStripe refuses to enter or reverse a refund that Stripe reports itself.
func (s *Service) leftToStripe(p *Payment, r *Refund) error {
	if s.stripeReports && sameProvider(p.Provider, Stripe) && r.Kind != kindStoreCredit {
		return problem.NotRefundable.New("Stripe reports the refunds and chargebacks of this payment. Refund it at Stripe, or give store credit.")
	}
	return nil
}

// checkRefund refuses a refund that a request may not make.
func (b book) checkRefund(p *Payment, r *Refund) error {
	switch left := max(0, p.Amount-p.Refunded); {
	case p.ReversedAt != nil:
		return problem.NotRefundable.New("Payment %d was reversed.", p.ID)
	case p.disputeIs(DisputeOpen):
		return problem.NotRefundable.New("Payment %d is disputed. Wait until the dispute is closed, or you may pay twice.", p.ID)
	case r.Kind == kindChargeback && p.WalletID != nil:
		return problem.NotRefundable.New("Payment %d came from a wallet, which has no chargebacks.", p.ID)
	case r.Amount > left:
		return problem.AmountOutOfRange.New("Only %d of payment %d is left to refund.", left, p.ID)
	case r.Kind == kindStoreCredit:
		return b.checkWallet(*r.WalletID, p.Currency)
	}
	return nil
}

func (s *Service) getRefund(r *httpapi.Request) (httpapi.Answer, error) {
	id, err := r.ParamID("refund")
	if err != nil {
		return httpapi.Answer{}, err
	}
	refund, err := fetchRefund(s.db.Read(r.Context()), r.PathID, id)
	return httpapi.OK(refund), err
}
