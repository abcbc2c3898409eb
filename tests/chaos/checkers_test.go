package chaos

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
)

type step struct {
	in  input
	out output
}

// inTurn is a history in which each operation returns before the next is called, unless its outcome is unknown.
func inTurn(steps ...step) (history []porcupine.Operation) {
	for i, s := range steps {
		op := porcupine.Operation{Input: s.in, Output: s.out, Call: int64(2 * i), Return: int64(2*i + 1)}
		if s.out.Unknown {
			op.Return = math.MaxInt64
		}
		history = append(history, op)
	}
	return history
}

func TestModelsRejectLostWritesDoubledWritesAndStaleReads(t *testing.T) {
	t.Parallel()
	order := func(version int64, status string, held int64) output {
		return output{document: document{Version: version, Status: status, Total: firstTotal, Held: held}}
	}
	article := func(version int64, title string) output {
		return output{document: document{Version: version, Text: title}}
	}
	balance := func(wallet int, n int64) step {
		return step{input{Verb: "balance", Wallet: wallet}, output{Balance: n}}
	}
	holder := func(fence int64) step { return step{input{Verb: "holder"}, output{Fence: fence}} }
	read, acquire, credit := input{Verb: "read"}, input{Verb: "acquire"}, step{in: input{Verb: "credit", Amount: 30}}
	checkout, pay := step{input{Verb: "checkout"}, order(2, "pending_payment", 0)}, step{input{Verb: "pay"}, order(4, "paid", 10)}
	retitle := step{input{Verb: "retitle", Version: 1, Text: "a"}, article(2, "a")}

	for name, c := range map[string]struct {
		*workload

		writes []step
		// Each of these follows the writes. old is a read of the state before the last write.
		fresh, old, lost, doubled step
	}{
		"order": {
			orders,
			[]step{checkout},
			step{read, checkout.out},
			step{read, order(1, "cart", 0)},
			checkout,
			step{read, order(3, "pending_payment", 0)},
		},
		"payment": {orders, []step{credit, checkout, pay}, balance(0, 20), balance(0, 30), pay, balance(0, 10)},
		"article": {
			articles,
			[]step{retitle},
			step{read, retitle.out},
			step{read, article(1, "new")},
			retitle,
			step{read, article(3, "a")},
		},
		"transfer": {
			wallets,
			[]step{credit, {in: input{Verb: "transfer", Amount: 10}}},
			balance(1, 10), balance(1, 0),
			step{in: input{Verb: "debit", Amount: 30}},
			balance(1, 20),
		},
		"lease": {leases, []step{{acquire, output{Fence: 7}}}, holder(7), holder(nobody), step{acquire, output{Fence: 8}}, holder(8)},
	} {
		after := func(more ...step) []porcupine.Operation { return inTurn(slices.Concat(c.writes, more)...) }
		assert.True(t, linearizable(c.model, after(c.fresh), checkTimeout), "%s: a sound history", name)
		assert.False(t, linearizable(c.model, after(c.lost), checkTimeout), "%s: a lost write", name)
		assert.False(t, linearizable(c.model, after(c.doubled), checkTimeout), "%s: a doubled write", name)
		stale := after(c.old, c.fresh)
		assert.False(t, linearizable(c.model, stale, checkTimeout), "%s: a stale read", name)
		stale[len(c.writes)].Call = stale[len(c.writes)-1].Call
		assert.True(t, linearizable(c.model, stale, checkTimeout), "%s: the same read, during the write", name)
	}
}

func TestLeaseModelKnowsFencesAndLostAnswers(t *testing.T) {
	t.Parallel()
	grant := func(fence int64) step { return step{input{Verb: "acquire"}, output{Fence: fence}} }
	release, locked := step{in: input{Verb: "release", Fence: 7}}, step{input{Verb: "acquire"}, output{Refusal: "locked"}}
	unknown := step{input{Verb: "acquire"}, output{Unknown: true}}
	for name, c := range map[string]struct {
		steps []step
		sound bool
	}{
		"a higher fence":                   {[]step{grant(7), release, grant(9)}, true},
		"the same fence again":             {[]step{grant(7), release, grant(7)}, false},
		"a release by the holder before":   {[]step{grant(7), release, grant(9), release}, false},
		"a free lease refused":             {[]step{locked}, false},
		"an unanswered grant that held":    {[]step{unknown, locked}, true},
		"an unanswered grant that did not": {[]step{unknown, grant(7)}, true},
		"one that held and then did not":   {[]step{unknown, locked, grant(7)}, false},
	} {
		assert.Equal(t, c.sound, linearizable(leaseModel, inTurn(c.steps...), checkTimeout), name)
	}
}

func TestACheckThatTimesOutFails(t *testing.T) {
	t.Parallel()
	endless := porcupine.Model{
		Init: func() any { return 0 },
		Step: func(state, _, _ any) (bool, any) {
			time.Sleep(time.Millisecond)
			return true, state
		},
	}
	assert.False(t, linearizable(endless, inTurn(make([]step, 10_000)...), time.Millisecond))
}

func TestAuditCountsLostAndDoubledWrites(t *testing.T) {
	t.Parallel()
	var r receipts
	for _, key := range []string{"once", "lost", "half", "twice"} {
		r.add(key, receipt{event: "order.transitioned"})
	}
	r.add("idle", receipt{"payment.recorded", true})
	r.add("busy", receipt{"payment.recorded", true})
	lost, doubled := r.audit(slices.Values([]event{
		{RequestID: "once", Type: "transfer.created"},
		{RequestID: "once", Type: "order.transitioned"},
		{RequestID: "half", Type: "transfer.created"},
		{RequestID: "twice", Type: "order.transitioned"},
		{RequestID: "twice", Type: "order.transitioned"},
		{RequestID: "refused", Type: "order.updated"},
		{RequestID: "busy", Type: "payment.recorded"},
		{RequestID: "busy", Type: "payment.recorded"},
		{RequestID: "fired", Actor: timer, Subject: "order:1"},
		{RequestID: "fired elsewhere", Actor: timer, Subject: "order:2"},
		{RequestID: "fired again", Actor: timer, Subject: "order:1"},
	}))
	assert.ElementsMatch(t, []string{"lost", "half"}, lost)
	assert.ElementsMatch(t, []string{"twice", "refused", "busy", "fired again"}, doubled)
}
