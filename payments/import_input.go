package payments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// PastInput is a past payment as a file gives it.
type PastInput struct {
	Provider   httpapi.Opt[string] `json:"provider"`
	ExternalID httpapi.Opt[string] `json:"external_id"`
	Amount     httpapi.Opt[int64]  `json:"amount"`
	OccurredAt *string             `json:"occurred_at"`
	Refunds    []PastRefundInput   `json:"refunds"`

	occurredAt store.Time
}

// PastRefundInput is a refund of such a payment.
type PastRefundInput struct {
	Amount     httpapi.Opt[int64] `json:"amount"`
	ExternalID *string            `json:"external_id"`
	OccurredAt *string            `json:"occurred_at"`

	occurredAt store.Time
}

// Check implements httpapi.Input, by the rules of a payment that a request records.
func (in *PastInput) Check(f *httpapi.Faults) {
	// The currency is the order's, and is checked there.
	anyCurrency := httpapi.Opt[string]{Value: "EUR", Set: true}
	request := providerInput{Provider: in.Provider, ExternalID: in.ExternalID, Amount: in.Amount, Currency: anyCurrency}
	if sameProvider(in.Provider.Value, walletProvider) {
		f.Add("/provider", "is reserved: an import moves no wallet's money")
		return
	}
	request.Check(f)
	in.Provider, in.ExternalID, in.occurredAt = request.Provider, request.ExternalID, checkTime(f, "/occurred_at", in.OccurredAt)
	left, ids := in.Amount.Value, map[string]bool{}
	for i := range in.Refunds {
		refund := &in.Refunds[i]
		f.Item("/refunds", i, refund)
		if left -= refund.Amount.Value; left < 0 {
			f.Add("/refunds", "must not add up to more than the payment")
			return
		}
		if id := refund.ExternalID; id != nil {
			if ids[*id] {
				f.Add(fmt.Sprintf("/refunds/%d/external_id", i), "is that of an earlier refund too")
			}
			ids[*id] = true
		}
	}
}

// Check implements httpapi.Input.
func (in *PastRefundInput) Check(f *httpapi.Faults) {
	if in.ExternalID != nil {
		in.ExternalID = new(strings.TrimSpace(*in.ExternalID))
	}
	f.Amount("/amount", in.Amount)
	f.Name("/external_id", in.ExternalID)
	in.occurredAt = checkTime(f, "/occurred_at", in.OccurredAt)
}

// Past returns the checked payment. Without a time of its own, a payment has its order's, and a refund its payment's.
func (in *PastInput) Past(ordered store.Time) Past {
	p := Past{
		Provider: in.Provider.Value, ExternalID: in.ExternalID.Value, Amount: in.Amount.Value, OccurredAt: cmp.Or(in.occurredAt, ordered),
	}
	for _, r := range in.Refunds {
		p.Refunds = append(p.Refunds, PastRefund{r.Amount.Value, r.ExternalID, cmp.Or(r.occurredAt, p.OccurredAt)})
	}
	return p
}

// IDsInUse returns those of the external ids that some payment has, of any provider. A Past with another id cannot clash.
func IDsInUse(from store.Reader, ids []string) ([]string, error) {
	exact, err := store.SelectIn[string](from, `SELECT external_id FROM payments WHERE external_id`, ids)
	if err != nil {
		return nil, err
	}
	padded, err := store.SelectIn[string](from, `SELECT trimmed_id FROM payments WHERE trimmed_id`, ids)
	return slices.Concat(exact, padded), err
}
