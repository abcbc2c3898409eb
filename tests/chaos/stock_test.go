package chaos

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/anishathalye/porcupine"
)

const (
	// buyers want 12 units together, of a SKU that starts with firstStock.
	buyers, firstStock = 8, 4
	timer              = "timer" // the actor
	// timerInterval is how often orderd looks for timers. A buyer takes up to as long to pay, so either may come first.
	timerInterval = 200 * time.Millisecond
)

// stock is a race of orders for few units, while the SKU is counted, and its tracking ends and starts again.
// A timer drops each order that holds units unpaid, so some payments come late.
var stock = &workload{
	name: "stock", model: modelOf(shelf{Tracked: true, OnHand: firstStock}, (*shelf).do),
	open: func(e *episode) {
		for i := range e.buyers {
			e.buyers[i] = e.openOrder(wanted(i), unitPrice)
		}
		e.create("/stock/adjustments", m{"items": []m{{"sku": e.sku(), "count": firstStock}}}, "stock.adjusted")
	},
	verbs: []string{
		"place", "place", "place", "place", "pay", "pay", "ship", "ship", "restock", "drop",
		"count", "delta", "untrack", "read", "level", "level",
	},
	reads: stockReads(),
	aim:   (*episode).aimBuyer, request: (*episode).stockRequest, output: (*members).stockOutput, close: (*episode).addTimeouts,
}

func stockReads() []input {
	reads := []input{{Verb: "level"}}
	for buyer := range buyers {
		reads = append(reads, input{Verb: "read", Of: buyer})
	}
	return reads
}

func wanted(buyer int) int64 { return int64(1 + buyer%2) }

func (e *episode) sku() string       { return fmt.Sprint("sku-", e.number) }
func (e *episode) levelPath() string { return "/stock?sku=" + e.sku() }

// aimBuyer prefers the order that last took the step before.
func (e *episode) aimBuyer(in input, dice *rand.Rand) input {
	in.Of, in.Amount = dice.IntN(buyers), 1+dice.Int64N(firstStock)
	if in.Verb == "delta" && dice.IntN(2) == 0 {
		in.Amount = -in.Amount
	}
	if in.Verb == "pay" {
		in.Pause = time.Duration(dice.Int64N(int64(timerInterval)))
	}
	before := map[string]string{"pay": "place", "drop": "place", "ship": "pay", "restock": "ship"}[in.Verb]
	for _, w := range e.made {
		if w.Verb == before && dice.IntN(3) > 0 {
			in.Of = w.Of
		}
	}
	return in
}

func (e *episode) stockRequest(in input) request {
	order := e.buyers[in.Of]
	switch in.Verb {
	case "place", "drop":
		return post(order+"/apply/"+in.Verb, m{}, in.Verb)
	case "pay":
		body := m{"provider": "bank", "external_id": e.externalID(in.Turn), "amount": wanted(in.Of) * unitPrice, "currency": "EUR"}
		return post(order+"/payments", body, "payment.recorded")
	case "ship":
		return post(order+"/shipments", m{}, "order.shipment_created")
	case "restock":
		return post(order+"/returns", m{"lines": []m{{"id": 1, "quantity": wanted(in.Of), "restock": true}}}, "order.lines_returned")
	case "count", "delta":
		return post("/stock/adjustments", m{"items": []m{{"sku": e.sku(), in.Verb: in.Amount}}}, "stock.adjusted")
	case "untrack":
		return request{method: http.MethodDelete, path: e.levelPath(), event: "stock.adjusted"}
	case "level":
		return get(e.levelPath())
	}
	return get(order)
}

func (b *members) stockOutput(in input, a answer) output {
	if in.Verb == "read" && a.accepted() {
		return output{document: b.status()}
	}
	return b.verdict(in, a)
}

// addTimeouts adds an operation for each timer that has fired. No client saw when, so it spans the whole episode and beyond.
func (e *episode) addTimeouts() {
	for buyer, order := range e.buyers {
		for _, change := range e.run.parse(e.run.read(get(order + "/history"))).Data {
			if change.Actor == timer {
				e.run.timeouts.Add(1)
				e.history = append(e.history, porcupine.Operation{Input: input{Verb: "time-out", Of: buyer}, Output: output{}, Return: math.MaxInt64})
			}
		}
	}
}

type level struct {
	Tracked  bool  `json:"-"`
	OnHand   int64 `json:"on_hand"`
	Reserved int64 `json:"reserved"`
}

// shelf is a SKU and the orders that want it.
type shelf struct {
	Tracked bool
	OnHand  int64
	Orders  [buyers]purchase
}

type purchase struct{ Placed, Timed, Paid, Shipped, Returned, Dropped bool }

func (p *purchase) open() bool { return p.Placed && !p.Shipped && !p.Dropped }

func (p *purchase) status() string {
	switch {
	case !p.Placed:
		return "cart"
	case p.Dropped:
		return "dropped"
	case p.Shipped:
		return "dispatched"
	case p.Paid:
		return "settled"
	}
	return "placed"
}

func (s *shelf) reserved() (n int64) {
	for buyer := range s.Orders {
		if s.Orders[buyer].open() {
			n += wanted(buyer)
		}
	}
	return n
}

func (s *shelf) do(in input) output {
	switch in.Verb {
	case "level":
		if s.Tracked {
			return output{Level: level{true, s.OnHand, s.reserved()}}
		}
	case "count":
		s.Tracked, s.OnHand = true, in.Amount
	case "delta":
		if in.Amount < 0 && s.OnHand+in.Amount < 0 {
			return refuse("quantity-out-of-range")
		}
		s.Tracked, s.OnHand = true, s.OnHand+in.Amount
	case "untrack":
		if !s.Tracked {
			return refuse("not-found")
		}
		s.Tracked, s.OnHand = false, 0
	default:
		return s.serve(in.Verb, &s.Orders[in.Of], wanted(in.Of))
	}
	return output{}
}

func (s *shelf) serve(verb string, p *purchase, n int64) output {
	switch {
	case verb == "read":
		return output{document: document{Status: p.status()}}
	case verb == "pay":
		p.Paid = true
	case verb == "place" && !p.Placed && (!s.Tracked || s.OnHand-s.reserved() >= n):
		p.Placed, p.Timed = true, s.Tracked
	case verb == "drop" && p.open(), verb == "time-out" && p.Timed && p.status() == "placed":
		p.Dropped = true
	case verb == "ship" && p.status() == "settled":
		p.Shipped = true
		s.move(-n)
	case verb == "restock" && p.Shipped && !p.Returned:
		p.Returned = true
		s.move(n)
	case verb == "restock":
		return refuse("quantity-out-of-range")
	default:
		return refuse("transition-blocked")
	}
	return output{}
}

func (s *shelf) move(n int64) {
	if s.Tracked {
		s.OnHand += n
	}
}
