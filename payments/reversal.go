package payments

import (
	"strings"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const insertReversal = `INSERT INTO reversals (payment_id, refund_id, reason, created_at) `

// reverseRefund undoes a refund, and takes back what it put into a wallet.
func (b book) reverseRefund(p *Payment, r *Refund, reason string) error {
	if r.WalletID != nil {
		if err := b.move(r.WalletID, nil, r.Amount, p.Currency); err != nil {
			return err
		}
	}
	r.ReversedAt = new(b.tx.Now())
	if err := b.tx.Exec(insertReversal+`VALUES (?, ?, ?, ?)`, p.ID, r.ID, reason, r.ReversedAt); err != nil {
		return err
	}
	if err := b.tx.Update(`UPDATE refunds SET reversed_at = ? WHERE id = ? AND reversed_at IS NULL`, r.ReversedAt, r.ID); err != nil {
		return err
	}
	if err := b.alter(p, func() { p.Refunded -= r.Amount }); err != nil {
		return err
	}
	return b.recordOn(p, events.PaymentRefundReversed, r.eventData(&reason))
}

// reversePayment takes a provider's payment out of the books, together with its refunds.
func (b book) reversePayment(p *Payment, reason string) error {
	const standing = ` WHERE payment_id = ? AND reversed_at IS NULL`
	var credit int64
	switch found, err := b.tx.Find(&credit, `SELECT id FROM refunds`+standing+` AND wallet_id IS NOT NULL LIMIT 1`, p.ID); {
	case err != nil:
		return err
	case found:
		return problem.NotRefundable.New("Refund %d of this payment is store credit. Reverse that first.", credit)
	}
	now, refunded := b.tx.Now(), p.Refunded
	if err := b.tx.Exec(insertReversal+`SELECT payment_id, id, ?, ? FROM refunds`+standing, reason, now, p.ID); err != nil {
		return err
	}
	if err := b.tx.Exec(`UPDATE refunds SET reversed_at = ?`+standing, now, p.ID); err != nil {
		return err
	}
	if err := b.tx.Exec(insertReversal+`VALUES (?, NULL, ?, ?)`, p.ID, reason, now); err != nil {
		return err
	}
	if b.order != nil {
		if err := b.leaveOrder(p); err != nil {
			return err
		}
	}
	if err := b.alter(p, func() { p.Refunded, p.ReversedAt = 0, &now }); err != nil {
		return err
	}
	return b.recordOn(p, events.PaymentReversed, struct {
		PaymentID int64  `json:"payment_id"`
		Provider  string `json:"provider"`
		Amount    int64  `json:"amount"`
		Refunded  int64  `json:"refunded"`
		Currency  string `json:"currency"`
		Reason    string `json:"reason"`
	}{p.ID, p.Provider, p.Amount, refunded, p.Currency, reason})
}

// disinherit lowers the total of refunds that a Stripe payment has from format 1 or an import, as staff take some of them back.
// Otherwise those would be recorded again, as Stripe's. While Stripe reports the refunds, staff cannot take any back.
func (s *Service) disinherit(tx *store.Tx, p *Payment, amount int64) error {
	if s.stripeReports || !sameProvider(p.Provider, Stripe) {
		return nil
	}
	t, err := readTrail(tx, Stripe, strings.TrimSpace(*p.ExternalID))
	if err != nil || t.said.Inherited == nil || t.payment.ID != p.ID { // of twins, the total is the oldest's
		return err
	}
	t.said.Inherited.Amount = max(0, t.said.Inherited.Amount-amount)
	return t.saveStatement(tx)
}

// leaveOrder undoes what a payment that is about to be reversed means to its order, beyond the sums.
func (b book) leaveOrder(p *Payment) error {
	var others struct {
		PaidEarlier int64 `db:"paid_earlier"`
		Mismatches  int64 `db:"mismatches"`
	}
	if err := b.tx.Get(&others, `SELECT count(mismatch) AS mismatches,
			CAST(COALESCE(sum(amount) FILTER (WHERE currency = ? AND (order_version, id) < (?, ?)), 0) AS BIGINT) AS paid_earlier
		FROM payments WHERE order_id = ? AND reversed_at IS NULL AND id <> ?`,
		b.order.Currency, p.OrderVersion, p.ID, b.order.ID, p.ID); err != nil {
		return err
	}
	if others.Mismatches == 0 {
		b.order.ForgetMismatch()
	}
	if p.Currency == b.order.Currency {
		b.order.NoteReversal(p.share(), others.PaidEarlier)
	}
	return b.order.Reindex(events.Subject("payment", p.ID))
}
