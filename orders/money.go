package orders

// MaxAmount is the largest amount or sum: the largest integer that JavaScript reads exactly.
const MaxAmount = 1<<53 - 1

// An order's settlement says what its last money effect was. It is empty while the order is still to be paid.
const (
	settled = "settled"
	voided  = "voided"
)

// Voided reports whether the order was called off, so that all its money is owed back.
func (o *Order) Voided() bool { return o.Settlement == voided }

// Held is the money that the shop has for the order, in the order's currency. It is below 0 if more went back than came in.
func (o *Order) Held() int64 { return o.AmountPaid - o.AmountRefunded }

// Net is what the order costs, now that some of it may have been cancelled or returned.
func (o *Order) Net() int64 { return o.Total - o.AmountCancelled - o.AmountReturned }

// mayKeep is the most money that is the shop's.
func (o *Order) mayKeep() int64 {
	if o.Voided() {
		return 0
	}
	return o.Net()
}

func (o *Order) deriveAmounts() {
	o.AmountDue = 0
	if o.Settlement == "" {
		o.AmountDue = max(0, o.Net()-o.Held())
	}
	o.RefundDue = max(0, o.Held()-o.mayKeep())
	o.AmountUnrecorded = max(0, o.Claimed-max(0, o.AmountPaid-o.PaidBeforeClaim))
}

// settle marks the order as paid. What it still owes is then claimed to have been paid elsewhere.
func (o *Order) settle() {
	if o.AmountDue > 0 {
		o.Claimed, o.PaidBeforeClaim = o.AmountDue, o.AmountPaid
	}
	o.Settlement = settled
}

// covered reports whether the order needs no more money. An empty order is not paid for until some arrives.
func (o *Order) covered() bool { return o.Held() >= o.Net() && (o.Held() > 0 || len(o.Lines) > 0) }

// holdsProviderMoney reports whether the order has money that orderd cannot give back by itself.
func (o *Order) holdsProviderMoney() bool { return o.ProviderHeld > 0 || o.ForeignHeld > 0 }

// Share is what one payment adds to an order's sums.
type Share struct {
	Amount, Refunded int64
	Currency         string
	FromWallet       bool
	// Disputed says that a dispute of the payment is open, or was lost.
	Disputed bool
}

// Count adds a payment, as it stands, to the order's sums. With a sign of -1 it takes the payment out again.
func (o *Order) Count(p Share, sign int64) {
	if p.Disputed {
		o.Disputes += sign
	}
	left := max(0, p.Amount-p.Refunded)
	if p.Currency != o.Currency {
		o.ForeignHeld += sign * min(left, 1)
		return
	}
	o.AmountPaid += sign * p.Amount
	o.AmountRefunded += sign * p.Refunded
	if !p.FromWallet {
		o.ProviderHeld += sign * left
	}
}

// NoteReversal is told of a payment in the order's currency that is reversed, and of the sum of those that came before it.
func (o *Order) NoteReversal(p Share, paidEarlier int64) {
	if paidEarlier < o.PaidBeforeClaim { // it came before the claim, so it was none of the money that was claimed
		o.PaidBeforeClaim -= p.Amount
	}
	if p.Refunded < p.Amount {
		o.NoteShortfall()
	}
}

// CountPending adds a pending payment to the order's sums. With a sign of -1 it takes the payment out again.
func (o *Order) CountPending(amount int64, currency string, sign int64) {
	o.PendingPayments += sign
	if currency == o.Currency {
		o.AmountPending += sign * amount
	}
}
