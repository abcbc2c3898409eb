package orders

import "orderd/internal/store"

// The flags in an order's attention.
const (
	FlagRefundDue       = "refund_due"
	FlagUnderpaid       = "underpaid"
	FlagPaidEarly       = "paid_early"
	FlagWrongCurrency   = "wrong_currency"
	FlagDisputed        = "disputed"
	FlagOverRefunded    = "over_refunded"
	FlagCheckRefund     = "check_refund"
	FlagPaymentMismatch = "payment_mismatch"
	FlagOverdue         = "overdue"
)

// Flags lists them all.
var Flags = []string{
	FlagRefundDue, FlagUnderpaid, FlagPaidEarly, FlagWrongCurrency, FlagDisputed, FlagOverRefunded, FlagCheckRefund,
	FlagPaymentMismatch, FlagOverdue,
}

// A mark notes something that happened to an order, and that its amounts do not show.
const (
	markMismatch     = "mismatch"      // a provider's event disagreed with what is stored
	markFreeCheckout = "free_checkout" // a provider's checkout ended with nothing to pay
	markShort        = "short"         // it is settled without its money, and not by someone's claim
	markOverdue      = "overdue"       // its timeout is due, and cannot fire
	markCalledOff    = "called_off"    // it was voided, which Derive forgets in a status where it may still be paid
	markClosing      = "closing"       // no unit is left, and it is yet to be shipped or voided
)

// NoteMismatch flags the order because a provider's event disagrees with what is stored.
func (o *Order) NoteMismatch() {
	o.Marks = o.Marks.With(markMismatch, true)
	o.Undismiss(FlagPaymentMismatch)
}

// ForgetMismatch says that no payment of the order disagrees with its provider any more.
func (o *Order) ForgetMismatch() { o.Marks = o.Marks.With(markMismatch, false) }

// NoteFreeCheckout flags the order, for as long as something is due, because a provider's checkout asked for nothing.
func (o *Order) NoteFreeCheckout() {
	o.Marks = o.Marks.With(markFreeCheckout, true)
	o.Undismiss(FlagPaymentMismatch)
}

// NoteShortfall flags a settled order for as long as it holds less than it costs.
func (o *Order) NoteShortfall() { o.Marks = o.Marks.With(markShort, true) }

// Dismiss takes a flag off until its cause ends and comes back.
func (o *Order) Dismiss(flag string) { o.Dismissed = o.Dismissed.With(flag, true) }

// Undismiss lets a flag show again, because it has a new cause.
func (o *Order) Undismiss(flag string) { o.Dismissed = o.Dismissed.With(flag, false) }

// raised lists the flags whose cause holds.
func (o *Order) raised(editable bool) store.Words {
	partlyRecorded := o.Settlement == settled && 0 < o.AmountUnrecorded && o.AmountUnrecorded < o.Claimed && o.AmountPaid < o.Net()
	return store.Words("").
		Add(FlagRefundDue, o.RefundDue > 0).
		Add(FlagUnderpaid, (o.ProviderHeld > 0 && o.AmountDue > 0) || partlyRecorded || o.Marks.Has(markShort)).
		Add(FlagPaidEarly, editable && o.Held() > 0).
		Add(FlagWrongCurrency, o.ForeignHeld > 0).
		Add(FlagDisputed, o.Disputes > 0).
		Add(FlagOverRefunded, o.Held() < 0).
		Add(FlagCheckRefund, o.AmountUnrecorded > 0 && o.AmountUnrecorded+o.Held() > o.mayKeep()).
		Add(FlagPaymentMismatch, o.Marks.Has(markMismatch) || o.Marks.Has(markFreeCheckout)).
		Add(FlagOverdue, o.Marks.Has(markOverdue))
}

// review works out the order's attention from its amounts, and forgets the marks and dismissals whose cause has ended.
func (o *Order) review(editable bool) {
	if o.Settlement != settled || o.Held()+o.AmountUnrecorded >= o.Net() {
		o.Marks = o.Marks.With(markShort, false)
	}
	if o.AmountDue == 0 {
		o.Marks = o.Marks.With(markFreeCheckout, false)
	}
	dismissed := o.Dismissed
	o.Attention, o.Dismissed = "", ""
	for _, flag := range o.raised(editable).List() {
		o.Attention = o.Attention.Add(flag, !dismissed.Has(flag))
		o.Dismissed = o.Dismissed.Add(flag, dismissed.Has(flag))
	}
}
