package tests

import (
	"slices"

	"orderd/tests/harness"
)

// modelOrder is the rules of money under the built-in workflow, written apart from the server's and as plainly as can be.
// It keeps no sums: each is worked out from the payments.
type modelOrder struct {
	path     string
	status   string
	total    int
	payments []*modelPayment
	balance  *int // of its customer's wallet, which other orders share

	pending   []*modelPending
	claimed   int  // what was due when it was marked as paid
	short     bool // a reversal left it without its money
	dismissed []string
}

type modelPayment struct {
	path            string // empty if it is changed only by Stripe or by a cancel
	amount          int
	refunds         []*modelRefund
	wallet, foreign bool
	sinceClaim      bool
}

type modelRefund struct {
	path     string
	amount   int
	toWallet bool
}

type modelPending struct {
	path   string
	amount int
	body   harness.M
}

func (p *modelPayment) refunded() (sum int) {
	for _, r := range p.refunds {
		sum += r.amount
	}
	return sum
}

var modelTransitions = map[string]struct {
	from []string
	to   string
}{
	"checkout": {[]string{"cart"}, "pending_payment"},
	"pay":      {[]string{"pending_payment"}, "paid"},
	"ship":     {[]string{"paid"}, "shipped"},
	"deliver":  {[]string{"shipped"}, "delivered"},
	"cancel":   {[]string{"pending_payment", "paid"}, "cancelled"},
}

func (o *modelOrder) sums() (paid, refunded int) {
	for _, p := range o.payments {
		if !p.foreign {
			paid, refunded = paid+p.amount, refunded+p.refunded()
		}
	}
	return paid, refunded
}

func (o *modelOrder) held() int {
	paid, refunded := o.sums()
	return paid - refunded
}

func (o *modelOrder) due() int {
	if o.status != "cart" && o.status != "pending_payment" {
		return 0
	}
	return max(0, o.total-o.held())
}

func (o *modelOrder) refundDue() int {
	if o.status == "cancelled" {
		return max(0, o.held())
	}
	return max(0, o.held()-o.total)
}

func (o *modelOrder) settled() bool {
	return slices.Contains([]string{"paid", "shipped", "delivered"}, o.status)
}

func (o *modelOrder) unrecorded() int {
	left := o.claimed
	for _, p := range o.payments {
		if p.sinceClaim && !p.foreign {
			left -= p.amount
		}
	}
	return max(0, left)
}

// attention lists the flags, and forgets what has lost its cause.
func (o *modelOrder) attention() (flags []string) {
	holds := func(foreign bool) bool {
		return slices.ContainsFunc(o.payments, func(p *modelPayment) bool { return !p.wallet && p.foreign == foreign && p.refunded() < p.amount })
	}
	paid, _ := o.sums()
	mayKeep, unrecorded := o.total, o.unrecorded()
	if o.status == "cancelled" {
		mayKeep = 0
	}
	o.short = o.short && o.settled() && o.held()+unrecorded < o.total
	for flag, raised := range map[string]bool{
		"refund_due":     o.refundDue() > 0,
		"underpaid":      (holds(false) && o.due() > 0) || o.short || (o.settled() && 0 < unrecorded && unrecorded < o.claimed && paid < o.total),
		"paid_early":     o.status == "cart" && o.held() > 0,
		"wrong_currency": holds(true),
		"check_refund":   unrecorded > 0 && unrecorded+o.held() > mayKeep,
	} {
		switch {
		case !raised:
			o.dismissed = slices.DeleteFunc(o.dismissed, func(other string) bool { return other == flag })
		case !slices.Contains(o.dismissed, flag):
			flags = append(flags, flag)
		}
	}
	return flags
}

func (o *modelOrder) members() harness.M {
	paid, refunded := o.sums()
	pending := 0
	for _, p := range o.pending {
		pending += p.amount
	}
	return harness.M{
		"status": o.status, "total": o.total, "amount_pending": pending, "amount_unrecorded": o.unrecorded(),
		"amount_paid": paid, "amount_refunded": refunded, "amount_due": o.due(), "refund_due": o.refundDue(),
	}
}

func (o *modelOrder) settle() {
	if o.status == "pending_payment" && o.held() > 0 && o.due() == 0 {
		o.status = "paid"
	}
	o.attention()
}

func (o *modelOrder) receive(p *modelPayment) {
	p.sinceClaim = o.claimed > 0
	o.payments = append(o.payments, p)
	o.attention()
	o.settle()
}

// The methods below return the code of the problem that the server must answer, or "".

func (o *modelOrder) payFromWallet(p *modelPayment) string {
	switch {
	case o.status != "pending_payment":
		return "transition-blocked"
	case p.amount > o.due():
		return "amount-out-of-range"
	case p.amount > *o.balance:
		return "insufficient-funds"
	}
	*o.balance -= p.amount
	o.receive(p)
	return ""
}

func (o *modelOrder) refund(p *modelPayment, r *modelRefund) string {
	switch {
	case p.refunded()+r.amount > p.amount:
		return "amount-out-of-range"
	case r.toWallet && p.foreign:
		return "currency-mismatch"
	case r.toWallet:
		*o.balance += r.amount
	}
	p.refunds = append(p.refunds, r)
	o.attention()
	return ""
}

func (o *modelOrder) reverseRefund(p *modelPayment, r *modelRefund) string {
	if r.toWallet {
		if r.amount > *o.balance {
			return "insufficient-funds"
		}
		*o.balance -= r.amount
	}
	p.refunds = slices.DeleteFunc(p.refunds, func(other *modelRefund) bool { return other == r })
	o.attention()
	o.settle()
	return ""
}

func (o *modelOrder) reversePayment(p *modelPayment) string {
	if p.wallet || slices.ContainsFunc(p.refunds, func(r *modelRefund) bool { return r.toWallet }) {
		return "not-refundable"
	}
	o.payments = slices.DeleteFunc(o.payments, func(other *modelPayment) bool { return other == p })
	o.short = o.short || (!p.foreign && p.refunded() < p.amount)
	return ""
}

func (o *modelOrder) dismiss(flag string) string {
	switch {
	case slices.Contains(o.attention(), flag):
		o.dismissed = append(o.dismissed, flag)
		return ""
	case slices.Contains(o.dismissed, flag):
		return "duplicate"
	}
	return "conflict"
}

func (o *modelOrder) apply(name string) string {
	paid, refunded := o.sums()
	unshippable := (refunded > 0 && refunded == paid) || slices.Contains(o.attention(), "underpaid")
	if !slices.Contains(modelTransitions[name].from, o.status) || (name == "ship" && unshippable) {
		return "transition-blocked"
	}
	if name == "pay" {
		o.claimed = o.due()
	}
	o.status = modelTransitions[name].to
	o.attention()
	for _, p := range o.payments {
		if name == "cancel" && p.wallet {
			o.refund(p, &modelRefund{amount: p.amount - p.refunded(), toWallet: true})
		}
	}
	o.settle()
	return ""
}

func (o *modelOrder) reprice(total int) string {
	if o.status != "cart" {
		return "not-editable"
	}
	o.total = total
	return ""
}
