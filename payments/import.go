package payments

import (
	"slices"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/internal/words"
	"orderd/orders"
	"orderd/problem"
)

// Past is a provider's payment that was made before its order came to orderd. It is in the order's currency.
// PastInput checks it, and puts it in its normal form.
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

// Check refuses a payment whose provider and id are taken. inUse is what IDsInUse found for its batch.
func (p *Past) Check(from store.Reader, inUse []string) error {
	if !slices.Contains(inUse, p.ExternalID) {
		return nil
	}
	first, _, err := findPayment(from, p.Provider, p.ExternalID)
	if first != nil {
		return problem.Duplicate.New("Payment %d has this provider and external_id.", first.ID)
	}
	return err
}

// Import stores past payments, by their orders, which tx has just inserted. It records no events.
// It asks the database only a few times for the whole batch, because each question is a round trip on PostgreSQL.
func Import(tx *store.Tx, batch []*orders.Order, past map[int64][]Past) error {
	var (
		all         []Past
		stored      []*Payment
		orderIDs    []int64
		externalIDs []string
	)
	for _, o := range batch {
		orderIDs = append(orderIDs, o.ID)
		for _, p := range past[o.ID] {
			all, externalIDs = append(all, p), append(externalIDs, p.ExternalID)
			stored = append(stored, &Payment{
				OrderID: &o.ID, Provider: p.Provider, ExternalID: &p.ExternalID,
				Amount: p.Amount, Currency: o.Currency, Refunded: p.refunded(), OccurredAt: p.OccurredAt,
			})
		}
	}
	inUse, err := IDsInUse(tx.Reader, externalIDs)
	if err != nil {
		return err
	}
	for i, p := range stored {
		if err := all[i].Check(tx.Reader, inUse); err != nil {
			return err
		}
		if err := tx.Exec(insertPayment, p.stamp(tx)...); err != nil {
			return err
		}
	}
	ids, err := store.SelectIn[int64](tx.Reader, `SELECT id FROM payments WHERE order_id`, orderIDs)
	if err != nil {
		return err
	}
	slices.Sort(ids) // ids rise as rows are inserted
	for i, p := range stored {
		p.ID = ids[i]
		if err := words.Add(tx, *p.OrderID, events.Subject("payment", p.ID), *p.ExternalID); err != nil {
			return err
		}
		if err := importRefunds(tx, p, all[i].Refunds); err != nil {
			return err
		}
	}
	return nil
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
