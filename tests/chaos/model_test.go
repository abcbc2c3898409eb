package chaos

import (
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

// checkTimeout is thousands of times what an episode needs. A check that runs out of it has failed.
const checkTimeout = 30 * time.Second

// workflow has two ways out of the cart. checkout begins a circle, so that an order has transitions left for as long as
// its episode lasts. place begins a line, on which units ship and a timer frees stock.
const workflow = `
initial: cart
states: {
  cart: {editable: true}, pending_payment: {}, paid: {}, shipped: {}, cancelled: {},
  placed: {timeout: {after: 1ms, apply: drop, when: holds_stock}}, settled: {}, dispatched: {}, dropped: {}}
transitions:
  checkout: {from: [cart], to: pending_payment, roles: [backend]}
  pay: {from: [pending_payment], to: paid, roles: [backend], effect: settle}
  ship: {from: [paid], to: shipped, roles: [backend]}
  cancel: {from: [pending_payment, paid, shipped], to: cancelled, roles: [backend], effect: void}
  reopen: {from: [cancelled], to: cart, roles: [backend]}
  place: {from: [cart], to: placed, roles: [backend]}
  settle: {from: [placed], to: settled, roles: [backend], effect: settle}
  dispatch: {from: [settled], to: dispatched, roles: [backend], effect: ship}
  drop: {from: [placed, settled], to: dropped, roles: [backend], effect: void}
`

var transitions = map[string]struct {
	from []string
	to   string
}{
	"checkout": {[]string{"cart"}, "pending_payment"},
	"pay":      {[]string{"pending_payment"}, "paid"},
	"ship":     {[]string{"paid"}, "shipped"},
	"cancel":   {[]string{"pending_payment", "paid", "shipped"}, "cancelled"},
	"reopen":   {[]string{"cancelled"}, "cart"},
}

// firstTotal is what a new order costs.
const firstTotal = 10

// input is an operation. Its verb is a transition, or one that a model below names.
type input struct {
	Verb    string
	Version int64 // 0 sends none
	Text    string
	Amount  int64
	Wallet  int // 0 or 1; a transfer goes to the other
	Fence   int64
	Turn    int           // its number in the episode, which also names the record that it makes
	Of      int           // the turn that made the record which it acts on, or the order's place among those that want a SKU
	Pause   time.Duration // before it is sent
}

// output is what the models compare of an answer.
type output struct {
	Refusal string // the problem's code
	Unknown bool   // only for leases, whose writes take no key and so cannot be repeated
	document
	Balance, Fence int64
	Repeat         bool // the payment was there already
	Money          money
	Units          units
	Level          level
}

// document is an order or an article.
type document struct {
	Version      int64
	Status, Text string
	Total, Held  int64
}

// shop is all that one episode can change, unless it is about a lease.
type shop struct {
	document
	Balances [2]int64
}

func shopModel(first document) porcupine.Model { return modelOf(shop{document: first}, (*shop).do) }

// modelOf is a model in which each operation has one right answer.
func modelOf[State comparable](first State, do func(*State, input) output) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return first },
		Step: func(state, in, out any) (bool, any) {
			next := state.(State)
			want := do(&next, in.(input))
			return want == out.(output), next
		},
	}
}

// do changes s as orderd should, and returns the one right answer.
func (s *shop) do(in input) output {
	if in.Version != 0 && in.Version != s.Version {
		return output{Refusal: "conflict", document: document{Version: s.Version}}
	}
	switch in.Verb {
	case "balance":
		return output{Balance: s.Balances[in.Wallet]}
	case "credit", "debit", "transfer":
		return s.move(in)
	case "read":
	case "retitle", "annotate":
		s.Text = in.Text
		s.Version++
	case "reprice":
		if s.Status != "cart" {
			return output{Refusal: "not-editable"}
		}
		s.Total = in.Amount
		s.Version++
	default:
		return s.apply(in.Verb)
	}
	return output{document: s.document}
}

func (s *shop) move(in input) output {
	if in.Verb == "credit" {
		s.Balances[in.Wallet] += in.Amount
		return output{}
	}
	if s.Balances[in.Wallet] < in.Amount {
		return output{Refusal: "insufficient-funds"}
	}
	s.Balances[in.Wallet] -= in.Amount
	if in.Verb == "transfer" {
		s.Balances[1-in.Wallet] += in.Amount
	}
	return output{}
}

// apply pays from wallet 0 and refunds to it. Either is an event of its own, and so a version.
func (s *shop) apply(name string) output {
	switch {
	case !slices.Contains(transitions[name].from, s.Status):
		return output{Refusal: "transition-blocked", document: document{Version: s.Version, Status: s.Status}}
	case name == "pay":
		if out := s.move(input{Verb: "debit", Amount: s.Total}); out.Refusal != "" {
			return out
		}
		s.Held = s.Total
		s.Version++
	case name == "cancel" && s.Held > 0:
		s.Balances[0] += s.Held
		s.Held = 0
		s.Version++
	}
	s.Status = transitions[name].to
	s.Version++
	return output{document: s.document}
}

// lease is an exclusive lock that outlasts the run. Fences name its holders.
type lease struct{ Holder, Highest int64 }

const (
	nobody = 0
	// stranger holds a grant whose answer was lost.
	stranger = -1
)

// An operation of unknown outcome never returns. If it had no effect, it fits at the very end of the history.
var leaseModel = porcupine.Model{
	Init: func() any { return lease{} },
	Step: func(state, in, out any) (bool, any) { return state.(lease).step(in.(input), out.(output)) },
}

func (l lease) step(in input, out output) (bool, lease) {
	granted := out == output{Fence: out.Fence} && out.Fence > l.Highest
	switch {
	case in.Verb == "holder" && l.Holder == stranger:
		return granted, lease{out.Fence, out.Fence}
	case in.Verb == "holder":
		return out == output{Fence: l.Holder}, l
	case in.Verb == "acquire" && l.Holder != nobody:
		return out.Unknown || out.Refusal == "locked", l
	case in.Verb == "acquire" && out.Unknown:
		return true, lease{stranger, l.Highest}
	case in.Verb == "acquire":
		return granted, lease{out.Fence, out.Fence}
	case in.Fence != l.Holder:
		return out.Unknown || out.Refusal == "lock-lost", l
	case in.Verb == "refresh":
		return out.Unknown || out == output{Fence: l.Holder}, l
	default: // release
		return out.Unknown || out == output{}, lease{nobody, l.Highest}
	}
}

func linearizable(model porcupine.Model, history []porcupine.Operation, timeout time.Duration) bool {
	return porcupine.CheckOperationsTimeout(model, history, timeout) == porcupine.Ok
}
