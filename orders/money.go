package orders

import "orderd/internal/store"

// An order's settlement says what its last money effect was. It is empty while the order is still to be paid.
const (
	settled = "settled"
	voided  = "voided"
)

// Held is the money that the shop has for the order, in the order's currency.
func (o *Order) Held() int64 { return o.AmountPaid - o.AmountRefunded }

func (o *Order) amountDue() int64 {
	if o.Settlement != "" {
		return 0
	}
	return max(0, o.Total-o.Held())
}

func (o *Order) refundDue() int64 {
	if o.Settlement == voided {
		return o.Held()
	}
	return max(0, o.Held()-o.Total)
}

// covered reports whether real money pays for the whole order. A free order is not paid until someone says so.
func (o *Order) covered() bool { return o.Held() > 0 && o.Held() >= o.Total }

// holdsProviderMoney reports whether the order has money that orderd cannot give back by itself.
func (o *Order) holdsProviderMoney() bool { return o.ProviderHeld > 0 || o.ForeignHeld > 0 }

// attention lists what a person should look at.
func (o *Order) attention(editable bool) store.Words {
	return store.Words("").
		Add("refund_due", o.refundDue() > 0).
		Add("underpaid", o.ProviderHeld > 0 && o.amountDue() > 0).
		Add("paid_early", editable && o.Held() > 0).
		Add("wrong_currency", o.ForeignHeld > 0)
}

// Count adds a payment, as it stands, to the order's sums. With a sign of -1 it takes the payment out again.
func (o *Order) Count(p Share, sign int64) {
	left := p.Amount - p.Refunded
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

// Share is what one payment adds to an order's sums.
type Share struct {
	Amount, Refunded int64
	Currency         string
	FromWallet       bool
}
