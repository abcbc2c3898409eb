package chaos

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// did is an accepted write. of is the turn, or the order, that it acts on.
func did(verb string, amount int64, of int) step {
	return step{in: input{Verb: verb, Amount: amount, Of: of}}
}

func (s step) answered(out output) step { return step{s.in, out} }
func (s step) refused(code string) step { return s.answered(refuse(code)) }

func TestModelsRejectMoneyAndUnitsThatAreMadeOrLost(t *testing.T) {
	t.Parallel()
	amounts := func(paid, refunded, pending int64) step {
		return did("read", 0, 0).answered(output{Money: money{paid, refunded, pending}})
	}
	balance := func(n int64) step { return did("balance", 0, 0).answered(output{Balance: n}) }
	counts := func(status string, kept int64, u units) step {
		return did("read", 0, 0).answered(output{document: document{Status: status, Total: kept * unitPrice}, Units: u})
	}
	status := func(buyer int, is string) step {
		return did("read", 0, buyer).answered(output{document: document{Status: is}})
	}
	stocked := func(onHand, reserved int64) step {
		return did("level", 0, 0).answered(output{Level: level{true, onHand, reserved}})
	}
	pay, promise, capture := did("pay", 10, 0), did("promise", 10, 0), did("capture", 0, 0)
	credit, takeBack, undo := did("store_credit", 6, 0), did("reverse-refund", 0, 1), did("reverse-payment", 0, 0)
	ship, unship, restock := did("ship", 3, 0), did("reverse-shipment", 0, 0), did("restock", 2, 0)
	place := func(buyer int) step { return did("place", 0, buyer) }
	timeOut, untrack := did("time-out", 0, 0), did("untrack", 0, 0)
	const blocked, tooMany = "transition-blocked", "quantity-out-of-range"

	for name, c := range map[string]struct {
		*workload

		before       []step
		right, wrong step
	}{
		"a lost payment":                   {payments, []step{pay}, amounts(10, 0, 0), amounts(0, 0, 0)},
		"a capture made twice":             {payments, []step{promise, capture}, capture.answered(output{Repeat: true}), capture},
		"captured money still pending":     {payments, []step{promise, capture}, amounts(10, 0, 0), amounts(10, 0, 10)},
		"withdrawn money still pending":    {payments, []step{promise, did("withdraw", 0, 0)}, amounts(0, 0, 0), amounts(0, 0, 10)},
		"refunds beyond the payment":       {payments, []step{pay, did("chargeback", 5, 0)}, credit.refused("amount-out-of-range"), credit},
		"credit given twice":               {payments, []step{pay, credit}, balance(6), balance(12)},
		"credit that outlives its refund":  {payments, []step{pay, credit, takeBack}, balance(0), balance(6)},
		"spent credit taken back":          {payments, []step{pay, credit, did("debit", 1, 0)}, takeBack.refused("insufficient-funds"), takeBack},
		"credit without a payment":         {payments, []step{pay, credit}, undo.refused("not-refundable"), undo},
		"a refund that outlives a payment": {payments, []step{pay, did("refund", 4, 0), undo}, amounts(0, 0, 0), amounts(0, 4, 0)},
		"a payment reversed twice":         {payments, []step{pay, undo}, undo.refused("duplicate"), undo},
		"a dismissal that pays":            {payments, []step{pay, did("dismiss", 0, 0)}, amounts(10, 0, 0), amounts(200, 0, 0)},

		"cancelled units shipped": {parcels, []step{did("cancel", ordered-2, 0)}, ship.refused(tooMany), ship},
		"a parcel counted twice": {
			parcels, []step{ship}, counts("settled", ordered, units{3, 0, 0}), counts("settled", ordered, units{6, 0, 0}),
		},
		"units returned twice":      {parcels, []step{ship, restock}, restock.refused(tooMany), restock},
		"returned units unshipped":  {parcels, []step{ship, restock}, unship.refused(tooMany), unship},
		"a shipment reversed twice": {parcels, []step{ship, ship, unship}, unship.refused("duplicate"), unship},
		"a restock that stays":      {parcels, []step{ship, restock, did("reverse-return", 0, 1)}, stocked(25, 25), stocked(27, 25)},
		"an order that stays open": {
			parcels, []step{ship, did("cancel", 25, 0)}, counts("dispatched", 3, units{3, 25, 0}), counts("settled", 3, units{3, 25, 0}),
		},

		"an oversold unit":                {stock, []step{place(1), place(3)}, place(0).refused(blocked), place(0)},
		"a refusal with units left":       {stock, []step{place(1)}, place(3), place(3).refused(blocked)},
		"a timer that frees nothing":      {stock, []step{place(0), timeOut}, stocked(4, 0), stocked(4, 1)},
		"a timer on a paid order":         {stock, []step{place(0), pay}, status(0, "settled"), timeOut},
		"a timer that fires twice":        {stock, []step{place(0), timeOut}, status(0, "dropped"), timeOut},
		"a late payment that reserves":    {stock, []step{place(0), timeOut, pay}, stocked(4, 0), stocked(4, 1)},
		"a count that misses an order":    {stock, []step{untrack, place(1), did("count", 3, 0)}, stocked(3, 2), stocked(3, 0)},
		"units that outlive the tracking": {stock, []step{untrack, did("delta", 1, 0)}, stocked(1, 0), stocked(5, 0)},
		"shipped units on the shelf":      {stock, []step{place(0), pay, ship}, stocked(3, 0), stocked(4, 0)},
	} {
		endsSoundly := func(last step) bool {
			steps := append(slices.Clone(c.before), last)
			for turn := range steps {
				steps[turn].in.Turn = turn
			}
			return linearizable(c.model, inTurn(steps...), checkTimeout)
		}
		assert.True(t, endsSoundly(c.right), "%s: the right answer", name)
		assert.False(t, endsSoundly(c.wrong), name)
	}
}
