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
}

type modelPayment struct {
	path             string // empty if it is refunded only by Stripe or by a cancel
	amount, refunded int
	wallet, foreign  bool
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
			paid, refunded = paid+p.amount, refunded+p.refunded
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
		return o.held()
	}
	return max(0, o.held()-o.total)
}

func (o *modelOrder) attention() (flags []string) {
	holds := func(foreign bool) bool {
		return slices.ContainsFunc(o.payments, func(p *modelPayment) bool { return !p.wallet && p.foreign == foreign && p.refunded < p.amount })
	}
	for flag, raised := range map[string]bool{
		"refund_due":     o.refundDue() > 0,
		"underpaid":      holds(false) && o.due() > 0,
		"paid_early":     o.status == "cart" && o.held() > 0,
		"wrong_currency": holds(true),
	} {
		if raised {
			flags = append(flags, flag)
		}
	}
	return flags
}

func (o *modelOrder) members() harness.M {
	paid, refunded := o.sums()
	return harness.M{
		"status": o.status, "total": o.total,
		"amount_paid": paid, "amount_refunded": refunded, "amount_due": o.due(), "refund_due": o.refundDue(),
	}
}

func (o *modelOrder) settle() {
	if o.status == "pending_payment" && o.held() > 0 && o.due() == 0 {
		o.status = "paid"
	}
}

func (o *modelOrder) receive(p *modelPayment) {
	o.payments = append(o.payments, p)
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

func (o *modelOrder) refund(p *modelPayment, amount int) string {
	if p.refunded+amount > p.amount {
		return "amount-out-of-range"
	}
	if p.refunded += amount; p.wallet {
		*o.balance += amount
	}
	return ""
}

func (o *modelOrder) apply(name string) string {
	paid, refunded := o.sums()
	if !slices.Contains(modelTransitions[name].from, o.status) || (name == "ship" && refunded > 0 && refunded == paid) {
		return "transition-blocked"
	}
	o.status = modelTransitions[name].to
	for _, p := range o.payments {
		if name == "cancel" && p.wallet {
			o.refund(p, p.amount-p.refunded)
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
