package payments

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
)

const (
	// paymentWait is how long a write waits for another to the same payment, which is one short transaction.
	paymentWait = 5 * time.Second
	// byExternalID takes a trimmed id, twice.
	byExternalID = `(external_id = ? OR trimmed_id = ?)`
)

// trail is all that is stored under one id of one provider.
type trail struct {
	provider, externalID string
	// payment is the one that is not reversed, and reversed says that there are others.
	payment  *Payment
	reversed bool
	// pending is the newest pending payment, which may have ended.
	pending *Pending

	// said is empty for any provider but Stripe. stored is the row that it was read from.
	said   Statement
	stored statementRow
}

type statementRow struct {
	JSON        string      `db:"statement"`
	UnusedSince *store.Time `db:"unused_since"`
}

// text is the statement, which is empty if there is no row.
func (r statementRow) text() string { return cmp.Or(r.JSON, "{}") }

// lockName locks a provider's id rather than a row, because a payment and its refund may both arrive before there is one.
func lockName(provider, externalID string) string {
	return "payment " + strings.ToLower(strings.TrimSpace(provider)) + " " + strings.TrimSpace(externalID)
}

// lockTrail reads a trail, which no other write then adds to.
func lockTrail(tx *store.Tx, provider, externalID string) (*trail, error) {
	if err := tx.Lock(lockName(provider, externalID), paymentWait); err != nil {
		return nil, err
	}
	return readTrail(tx, provider, externalID)
}

// readTrail is for a write that holds the lock of the trail, or of its payment's order.
func readTrail(tx *store.Tx, provider, externalID string) (t *trail, err error) {
	t = &trail{provider: strings.ToLower(provider), externalID: externalID}
	if t.payment, t.reversed, err = findPayment(tx.Reader, provider, externalID); err != nil {
		return nil, err
	}
	var pendings []*Pending
	if err := tx.Select(&pendings, selectPendings+` WHERE external_id = ? AND provider = ?`, externalID, t.provider); err != nil {
		return nil, err
	}
	for _, pending := range pendings {
		if t.pending == nil || pending.ID > t.pending.ID {
			t.pending = pending
		}
	}
	if t.provider != Stripe {
		return t, nil
	}
	return t, t.readStatement(tx)
}

func (t *trail) readStatement(tx *store.Tx) error {
	if _, err := tx.Find(&t.stored, `SELECT statement, unused_since FROM stripe_statements WHERE external_id = ?`, t.externalID); err != nil {
		return err
	}
	return json.Unmarshal([]byte(t.stored.text()), &t.said)
}

// findPayment returns the payment with a trimmed id that is not reversed, or nil, and says whether one is reversed.
// Format 1 took ids that differ only in white space or in the provider's letter case. Of such twins it returns the oldest.
func findPayment(from store.Reader, provider, externalID string) (found *Payment, reversed bool, _ error) {
	var payments []*Payment
	err := from.Select(&payments, selectPayments+` WHERE `+byExternalID, externalID, externalID)
	for _, p := range payments {
		switch {
		case !sameProvider(p.Provider, provider):
		case p.ReversedAt != nil:
			reversed = true
		case found == nil || p.ID < found.ID:
			found = p
		}
	}
	return found, reversed, err
}

// openPending returns the pending payment if it has not ended, or nil.
func (t *trail) openPending() *Pending {
	if t.pending == nil || t.pending.EndedAt != nil {
		return nil
	}
	return t.pending
}

// orderID returns the order that the money is for, or 0 if that is not known.
func (t *trail) orderID() int64 {
	switch {
	case t.payment != nil && t.payment.OrderID != nil:
		return *t.payment.OrderID
	case t.said.OrderID != 0:
		return t.said.OrderID
	case t.payment == nil && t.pending != nil && !store.Same(t.pending.Outcome, new(outcomeRemoved)):
		return t.pending.OrderID
	}
	return 0
}

// saveStatement stores what Stripe has said, if that or its use has changed.
func (t *trail) saveStatement(tx *store.Tx) error {
	text, err := json.Marshal(&t.said, json.Deterministic(true))
	if err != nil {
		return err
	}
	row := statementRow{JSON: string(text)}
	if t.payment == nil && !t.reversed {
		row.UnusedSince = new(tx.Now())
	}
	if firstUse := row.UnusedSince == nil && t.stored.UnusedSince != nil; row.JSON == t.stored.text() && !firstUse {
		return nil
	}
	return tx.Exec(`INSERT INTO stripe_statements (external_id, statement, unused_since) VALUES (?, ?, ?)
		ON CONFLICT (external_id) DO UPDATE SET statement = excluded.statement, unused_since = excluded.unused_since`,
		t.externalID, row.JSON, row.UnusedSince)
}

// arrive records the trail's payment, which is new or unmatched, in the book. That ends its pending payment.
func (b book) arrive(t *trail, p *Payment) error {
	if err := b.stopWaiting(t, outcomePaid); err != nil {
		return err
	}
	if t.payment != nil {
		return b.attach(p)
	}
	t.payment = p
	if err := b.addPayment(p); err != nil || t.provider != Stripe {
		return err
	}
	// The order settles before refunds that came early count, as it would have if all had arrived in their real order.
	if b.order != nil {
		if err := b.order.Advance(); err != nil {
			return err
		}
	}
	return b.reconcile(p, &Statement{}, &t.said)
}
