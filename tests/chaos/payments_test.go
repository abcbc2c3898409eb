package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"

	"orderd/tests/harness"
)

// largestPayment is a tenth of the order, which is therefore underpaid for most of its episode.
const largestPayment = 20

// payments race on the money of one order. A capture is the payment of a pending one, and so may be a repeat.
var payments = &workload{
	name: "payments", model: modelOf(books{}, (*books).do),
	open: func(e *episode) {
		e.openWallet(0)
		e.path = e.openOrder(1, 10*largestPayment)
		e.prepare("place")
	},
	verbs: []string{
		"pay", "promise", "capture", "withdraw", "refund", "chargeback", "store_credit", "debit",
		"reverse-refund", "reverse-refund", "reverse-payment", "dismiss", "read", "read", "balance",
	},
	reads: []input{{Verb: "read"}, {Verb: "balance"}},
	aim:   (*episode).aimPayment, request: (*episode).paymentRequest, output: (*members).paymentOutput,
}

func (e *episode) aimPayment(in input, dice *rand.Rand) input {
	in.Amount = 1 + dice.Int64N(largestPayment)
	switch in.Verb {
	case "capture", "withdraw":
		return e.aimAt(in, dice, "promise")
	case "refund", "chargeback", "store_credit", "reverse-payment":
		in.Amount = 1 + in.Amount/4
		return e.aimAt(in, dice, "pay", "capture")
	case "reverse-refund":
		return e.aimAt(in, dice, "store_credit", "refund", "chargeback")
	case "debit":
		in.Amount = 1 + in.Amount/4
	}
	return in
}

func (e *episode) paymentRequest(in input) (req request) {
	sum := func(of input) m {
		return m{"provider": "bank", "external_id": e.externalID(of.Turn), "amount": of.Amount, "currency": "EUR"}
	}
	switch in.Verb {
	case "pay":
		return post(e.path+"/payments", sum(in), "payment.recorded")
	case "promise":
		return post(e.path+"/pending-payments", sum(in), "payment.pending")
	case "capture":
		promise, _ := e.madeBy(in.Of)
		req = post(e.path+"/payments", sum(promise), "payment.recorded")
		req.mayIdle = true
		return req
	case "withdraw":
		path := e.pathOf(e.path+"/pending-payments", in.Of)
		return request{method: http.MethodDelete, path: path, event: "payment.pending_ended", mayIdle: true}
	case "refund", "chargeback", "store_credit":
		body := m{"kind": in.Verb, "amount": in.Amount}
		if in.Verb == "store_credit" {
			body["wallet_id"] = harness.ID(e.wallets[0])
		}
		return post(e.pathOf("/payments", in.Of)+"/refunds", body, "payment.refunded")
	case "reverse-refund":
		refund, id := e.madeBy(in.Of)
		return reversal(fmt.Sprint(e.pathOf("/payments", refund.Of), "/refunds/", id), "payment.refund_reversed")
	case "reverse-payment":
		return reversal(e.pathOf("/payments", in.Of), "payment.reversed")
	case "dismiss":
		return post(e.path+"/dismissals", m{"flag": "underpaid", "reason": "Waived."}, "order.flag_dismissed")
	}
	return e.plainRequest(in)
}

func (b *members) paymentOutput(in input, a answer) output {
	switch {
	case in.Verb == "read" && a.accepted():
		return output{Money: money{b.AmountPaid, b.AmountRefunded, b.AmountPending}}
	case in.Verb == "capture" && a.status == http.StatusOK:
		return output{Repeat: true}
	case in.Verb == "dismiss" && (a.refusal() == "conflict" || a.refusal() == "duplicate"):
		return output{} // The model knows no flags, only that a dismissal moves no money. The audit and verify judge the rest.
	}
	return b.verdict(in, a)
}

type money struct{ Paid, Refunded, Pending int64 }

// books are an order's payments, and its customer's wallet.
type books struct {
	money

	Balance int64
	Records records
}

func (b *books) do(in input) output {
	of := &b.Records[in.Of]
	switch in.Verb {
	case "read":
		return output{Money: b.money}
	case "balance":
		return output{Balance: b.Balance}
	case "debit":
		return b.debit(in.Amount)
	case "pay":
		b.Paid, b.Records[in.Turn] = b.Paid+in.Amount, record{input: in}
	case "promise":
		b.Pending, b.Records[in.Turn] = b.Pending+in.Amount, record{input: in}
	case "withdraw":
		b.withdraw(of)
	case "capture":
		if len(b.standing(in.Of)) > 0 {
			return output{Repeat: true}
		}
		b.withdraw(of)
		in.Amount = of.Amount
		b.Paid, b.Records[in.Turn] = b.Paid+in.Amount, record{input: in}
	case "refund", "chargeback", "store_credit":
		return b.refund(in)
	case "reverse-refund":
		return b.reverseRefund(of)
	case "reverse-payment":
		return b.reversePayment(of)
	}
	return output{}
}

// standing returns the capture of a pending payment, or the refunds of a payment, unless they were reversed.
func (b *books) standing(turn int) (found []*record) {
	for i := range b.Records {
		if r := &b.Records[i]; r.Verb != "" && r.Verb != "pay" && r.Verb != "promise" && r.Of == turn && !r.Ended {
			found = append(found, r)
		}
	}
	return found
}

func (b *books) debit(amount int64) output {
	if b.Balance < amount {
		return refuse("insufficient-funds")
	}
	b.Balance -= amount
	return output{}
}

func (b *books) withdraw(promise *record) {
	if !promise.Ended {
		b.Pending, promise.Ended = b.Pending-promise.Amount, true
	}
}

func (b *books) refund(in input) output {
	payment := b.Records[in.Of]
	left := payment.Amount
	for _, earlier := range b.standing(in.Of) {
		left -= earlier.Amount
	}
	switch {
	case payment.Ended:
		return refuse("not-refundable")
	case in.Amount > left:
		return refuse("amount-out-of-range")
	case in.Verb == "store_credit":
		b.Balance += in.Amount
	}
	b.Refunded, b.Records[in.Turn] = b.Refunded+in.Amount, record{input: in}
	return output{}
}

func (b *books) reverseRefund(refund *record) output {
	if refund.Ended {
		return refuse("duplicate")
	}
	if refund.Verb == "store_credit" {
		if out := b.debit(refund.Amount); out.Refusal != "" {
			return out
		}
	}
	b.Refunded, refund.Ended = b.Refunded-refund.Amount, true
	return output{}
}

func (b *books) reversePayment(payment *record) output {
	if payment.Ended {
		return refuse("duplicate")
	}
	refunds := b.standing(payment.Turn)
	for _, refund := range refunds {
		if refund.Verb == "store_credit" {
			return refuse("not-refundable")
		}
	}
	for _, refund := range refunds {
		b.reverseRefund(refund)
	}
	b.Paid, payment.Ended = b.Paid-payment.Amount, true
	return output{}
}
