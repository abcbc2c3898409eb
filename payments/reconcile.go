package payments

import (
	"cmp"
	"slices"

	"orderd/internal/store"
)

// The reasons of the reversals that follow from what Stripe says.
const (
	reasonFailed    = "The refund failed, or was cancelled, at Stripe."
	reasonTotalFell = "Stripe's total of refunds is lower now."
	reasonNotLost   = "The dispute is no longer lost."
)

// reconciler makes one payment's refunds and disputes follow Stripe's statement.
type reconciler struct {
	book

	payment *Payment
	// before is the statement that the records already follow.
	before, said *Statement
	// rows are all the payment's refunds, oldest first.
	rows []*Refund
}

func (b book) reconcile(p *Payment, before, said *Statement) error {
	if err := b.compare(p, said.Received); err != nil {
		return err
	}
	// It was entered by hand too early. A failure from before that was only an earlier attempt.
	if said.failedAfter(p.CreatedAt) {
		if err := b.disagree(p, "Stripe reported that the payment failed, or was cancelled."); err != nil {
			return err
		}
	}
	if said.total().Amount == 0 && len(said.Refunds)+len(said.Disputes) == 0 {
		return nil
	}
	c := &reconciler{book: b, payment: p, before: before, said: said}
	if err := b.tx.Select(&c.rows, selectRefunds+` WHERE payment_id = ?`, p.ID); err != nil {
		return err
	}
	slices.SortFunc(c.rows, func(a, b *Refund) int { return cmp.Compare(a.ID, b.ID) })
	if err := c.followRefunds(); err != nil {
		return err
	}
	return c.followDisputes()
}

// named returns the newest row with one of Stripe's ids, or nil.
func (c *reconciler) named(id string) *Refund {
	return c.newest(func(r *Refund) bool { return store.Same(r.ExternalID, &id) })
}

func (c *reconciler) newest(wanted func(*Refund) bool) *Refund {
	for _, r := range slices.Backward(c.rows) {
		if wanted(r) {
			return r
		}
	}
	return nil
}

// isStated reports whether a row has the id of a refund that Stripe named.
func (c *reconciler) isStated(r *Refund) (stated bool) {
	if r.ExternalID != nil {
		_, stated = c.said.Refunds[*r.ExternalID]
	}
	return stated
}

// counts reports whether a row is one of the standing refunds that Stripe reported. Only those are compared with its total.
func (c *reconciler) counts(r *Refund) bool {
	return r.Kind == kindRefund && r.ReversedAt == nil && (bool(r.Reported) || c.isStated(r))
}

// missing is how much more Stripe has refunded than the rows have. It is negative if they have too much.
func (c *reconciler) missing() int64 {
	missing := c.said.refunded()
	for _, r := range c.rows {
		if c.counts(r) {
			missing -= r.Amount
		}
	}
	return missing
}

func (c *reconciler) add(kind string, id *string, amount int64, at Second) (*Refund, error) {
	r := &Refund{Kind: kind, ExternalID: id, Amount: amount, OccurredAt: at.time(), Reported: true}
	c.rows = append(c.rows, r)
	return r, c.addRefund(c.payment, r)
}

// followRefunds makes the rows add up to what Stripe has refunded, with as few corrections as it can. A running total
// gives a row without an id, which may stand for several refunds. Such a row is reversed only if one of them fails.
func (c *reconciler) followRefunds() error {
	ids := c.said.refundIDs()
	for _, id := range ids {
		if err := c.followNamed(id, c.said.Refunds[id]); err != nil {
			return err
		}
	}
	// What is left of a row that is reversed goes on the day of the reversal, so that a closed month does not change.
	dated := func(at Second) Second { return at }
	for missing := c.missing(); missing < 0; missing = c.missing() {
		// A named row may have to go too: one that has turned out to be the release of an authorisation.
		unnamed := func(r *Refund) bool {
			return c.counts(r) && (r.ExternalID == nil || !slices.Contains(ids, *r.ExternalID))
		}
		row := cmp.Or(c.newest(func(r *Refund) bool { return unnamed(r) && r.Amount == -missing }), c.newest(unnamed))
		if row == nil {
			break
		}
		if err := c.reverseRefund(c.payment, row, reasonTotalFell); err != nil {
			return err
		}
		dated = func(Second) Second { return 0 }
	}
	missing := c.missing()
	for _, id := range slices.Backward(ids) {
		if r := c.said.Refunds[id]; r.Failed == nil && r.Amount <= missing && c.named(id) == nil {
			missing -= r.Amount
			if _, err := c.add(kindRefund, &id, r.Amount, dated(r.Created)); err != nil {
				return err
			}
		}
	}
	if missing <= 0 {
		return nil
	}
	_, err := c.add(kindRefund, nil, missing, dated(c.said.total().At))
	return err
}

// followNamed finds the row of a refund that Stripe named, and reverses it if the refund has failed.
func (c *reconciler) followNamed(id string, stated StatedRefund) (err error) {
	row := c.named(id)
	if row == nil {
		if row, err = c.giveID(id, stated); err != nil {
			return err
		}
	}
	// A failure that comes before its refund is recorded in full too, so that the books show the same in either order.
	if newlyFailed := stated.Failed != nil && c.before.Refunds[id].Failed == nil; newlyFailed && row == nil && c.missing() >= 0 {
		if row, err = c.add(kindRefund, &id, stated.Amount, stated.Created); err != nil {
			return err
		}
	}
	if stated.Failed == nil || row == nil || !c.counts(row) {
		return nil
	}
	return c.reverseRefund(c.payment, row, reasonFailed)
}

// giveID names the row that a running total made for this refund alone, if there is one.
func (c *reconciler) giveID(id string, stated StatedRefund) (*Refund, error) {
	row := c.newest(func(r *Refund) bool {
		fits := r.Kind == kindRefund && bool(r.Reported) && r.ExternalID == nil && r.Amount == stated.Amount
		if r.ReversedAt != nil {
			return fits && stated.Failed != nil && !c.said.inTotal(stated)
		}
		return fits && c.said.inTotal(stated)
	})
	if row == nil {
		return nil, nil //nolint:nilnil // there is none
	}
	row.ExternalID = &id
	return row, c.tx.Update(`UPDATE refunds SET external_id = ? WHERE id = ? AND external_id IS NULL`, id, row.ID)
}
