package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
)

// record is what a model remembers of an accepted write, for a later one that refunds or reverses it.
type record struct {
	input

	Ended bool // reversed, or no longer pending
}

// records are indexed by turn.
type records [clients * turns]record

func refuse(code string) output { return output{Refusal: code} }

func get(path string) request { return request{method: http.MethodGet, path: path} }

func post(path string, body m, event string) request {
	return request{method: http.MethodPost, path: path, body: body, event: event}
}

func reversal(path, event string) request {
	return post(path+"/reversal", m{"reason": "A mistake."}, event)
}

// aimAt points an operation at one of the last records that those verbs made, so that clients often pick the same one.
// If there is none yet, the operation makes one.
func (e *episode) aimAt(in input, dice *rand.Rand, verbs ...string) input {
	const recent = 3
	made := slices.DeleteFunc(slices.Clone(e.made), func(w input) bool { return !slices.Contains(verbs, w.Verb) })
	if len(made) == 0 {
		in.Verb = verbs[0]
		return e.aim(e, in, dice)
	}
	in.Of = made[len(made)-1-dice.IntN(min(recent, len(made)))].Turn
	return in
}

// madeBy returns the write of a turn, and the id of its record.
func (e *episode) madeBy(turn int) (input, int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.made[slices.IndexFunc(e.made, func(w input) bool { return w.Turn == turn })], e.ids[turn]
}

// pathOf returns the path of the record that a turn made.
func (e *episode) pathOf(list string, turn int) string {
	_, id := e.madeBy(turn)
	return fmt.Sprint(list, "/", id)
}

func (e *episode) externalID(turn int) string { return fmt.Sprint(e.number, "-", turn) }

// openOrder returns the path of a cart of one line.
func (e *episode) openOrder(quantity, unitPrice int64) string {
	line := m{"sku": e.sku(), "name": "Mug", "quantity": quantity, "unit_price": unitPrice}
	return e.create("/orders", m{"currency": "EUR", "customer_id": e.customer(0), "lines": []m{line}}, "order.created")
}

func (e *episode) prepare(transitions ...string) {
	for _, name := range transitions {
		e.create(e.path+"/apply/"+name, m{}, name)
	}
}

// verdict is whether a write was refused, and why. What it changed shows in the reads.
func (b *members) verdict(in input, a answer) output {
	switch {
	case !a.accepted():
		return refuse(a.refusal())
	case in.Verb == "balance":
		return output{Balance: b.Balance}
	case in.Verb == "level" && len(b.Data) > 0:
		return output{Level: level{true, b.Data[0].OnHand, b.Data[0].Reserved}}
	}
	return output{}
}

func (b *members) status() document {
	status, _ := b.Status.(string)
	return document{Status: status}
}
