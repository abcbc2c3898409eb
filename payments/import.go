package payments

import (
	"strings"

	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

// Past is a provider's payment that was made before its order came to orderd. It is in the order's currency.
type Past struct {
	Provider, ExternalID string
	Amount               int64
	OccurredAt           store.Time
	Refunds              []PastRefund
}

// PastRefund is a refund of such a payment. ExternalID may be nil.
type PastRefund struct {
	Amount     int64
	ExternalID *string
	OccurredAt store.Time
}

func (p *Past) refunded() (sum int64) {
	for _, r := range p.Refunds {
		sum += r.Amount
	}
	return sum
}

// Share is what the payment adds to its order. Count it before the order is stored.
func (p *Past) Share(currency string) orders.Share {
	return orders.Share{Amount: p.Amount, Refunded: p.refunded(), Currency: currency}
}

// Check refuses a payment that cannot be stored, or whose provider and id are taken. The caller has checked each amount.
func (p *Past) Check(from store.Reader) error {
	switch {
	case sameProvider(p.Provider, walletProvider):
		return problem.Invalid("/provider", "is reserved: an import moves no wallet's money")
	case p.refunded() > p.Amount:
		return problem.AmountOutOfRange.New("The refunds add up to more than the payment.")
	}
	first, _, err := findPayment(from, p.Provider, strings.TrimSpace(p.ExternalID))
	if first != nil {
		return problem.Duplicate.New("Payment %d has this provider and external_id.", first.ID)
	}
	return err
}

// Import stores the past payments of an order that tx has just inserted, and returns them. It records no events.
func Import(tx *store.Tx, o *orders.Order, past []Past) ([]*Payment, error) {
	stored := make([]*Payment, len(past))
	for i := range past {
		if err := past[i].Check(tx.Reader); err != nil {
			return nil, err
		}
		p := &Payment{
			OrderID: &o.ID, Provider: cleanProvider(past[i].Provider), ExternalID: new(strings.TrimSpace(past[i].ExternalID)),
			Amount: past[i].Amount, Currency: o.Currency, Refunded: past[i].refunded(), OccurredAt: past[i].OccurredAt,
		}
		if err := p.insert(tx); err != nil {
			return nil, err
		}
		if err := importRefunds(tx, p, past[i].Refunds); err != nil {
			return nil, err
		}
		stored[i] = p
	}
	return stored, nil
}

func importRefunds(tx *store.Tx, p *Payment, refunds []PastRefund) error {
	for _, past := range refunds {
		r := Refund{
			Kind: kindRefund, Amount: past.Amount, ExternalID: past.ExternalID, OccurredAt: past.OccurredAt, Reported: p.Provider == Stripe,
		}
		if err := r.insert(tx, p); err != nil {
			return err
		}
	}
	if p.Provider != Stripe {
		return nil
	}
	// Stripe's next running total includes these refunds. What it has said already is followed at its next event.
	t := &trail{provider: Stripe, externalID: *p.ExternalID, payment: p}
	if err := t.readStatement(tx); err != nil {
		return err
	}
	if p.Refunded > 0 {
		t.said.Inherited = &Figure{Amount: p.Refunded, At: Second(tx.Now().Time().Unix())}
	}
	t.said.Disputes = nil // they were never applied, and so must be news when Stripe tells of them again
	return t.saveStatement(tx)
}
