package workflow

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTransitionFromEveryState(t *testing.T) {
	w := Builtin()
	allowed := map[string]string{
		"cart checkout": "pending_payment", "pending_payment pay": "paid", "pending_payment cancel": "cancelled",
		"paid ship": "shipped", "paid cancel": "cancelled", "shipped deliver": "delivered",
	}
	var wg sync.WaitGroup
	for _, s := range w.States {
		for _, tr := range w.Transitions {
			wg.Go(func() {
				to, blockers := w.Fire(tr, &Facts{Status: s.Name, Lines: make([]Line, 1)})
				assert.Equal(t, allowed[s.Name+" "+tr.Name], to)
				assert.Equal(t, to != "", slices.Contains(w.Leaving(s.Name), tr))
				assert.Equal(t, to == "", len(blockers) == 1 && blockers[0].Code == "wrong_status")
			})
		}
	}
	wg.Wait()
}

func TestARefusalLeavesNothingBehind(t *testing.T) {
	w := parse(t, small)
	for range 3 {
		to, blockers := w.Fire(w.Transition("close"), &Facts{Status: "open", Total: 100})
		assert.Empty(t, to)
		assert.Equal(t, []Blocker{{Code: "big", Message: "Trop élevé."}}, blockers)

		_, blockers = w.Fire(w.Transition("close"), &Facts{Status: "closed", Total: 100})
		assert.Equal(t, []Blocker{{Code: "wrong_status", Message: "The order is closed; close needs it to be open."}}, blockers)

		to, blockers = w.Fire(w.Transition("close"), &Facts{Status: "open", Total: 99})
		assert.Equal(t, "closed", to)
		assert.Nil(t, blockers)
	}
}

func TestSelfTransitionsObeyTheirGuards(t *testing.T) {
	w := parse(t, strings.Replace(small, "to: open}", "to: open, guards: [{code: c, require: version < 3, message: m}]}", 1))
	to, blockers := w.Fire(w.Transition("touch"), &Facts{Status: "open", Version: 2})
	assert.Equal(t, "open", to)
	assert.Nil(t, blockers)
	_, blockers = w.Fire(w.Transition("touch"), &Facts{Status: "open", Version: 3})
	assert.Equal(t, []Blocker{{Code: "c", Message: "m"}}, blockers)
}

func guarded(t *testing.T, expression string) *Transition {
	t.Helper()
	return parse(t, strings.Replace(small, "total < 100", strconv.Quote(expression), 1)).Transition("close")
}

func TestGuards(t *testing.T) {
	facts := &Facts{
		CustomerID: new("c1"), Total: 2400, Role: "support", Attention: []string{"underpaid"},
		Lines:     []Line{{SKU: new("MUG"), Quantity: 2, UnitPrice: 1200}, {Name: "Shipping", Quantity: 1}},
		Metadata:  map[string]any{"gift": true, "weight": 2.0, "note": "yes"},
		CreatedAt: time.Now().Add(-2 * time.Hour), DueAt: new(time.Now().Add(time.Hour)),
	}
	for expression, holds := range map[string]bool{
		`customer_id == "c1" && reference == nil`:               true,
		`customer_id in ["c1", "c2"] && total in [2400]`:        true,
		`customer_id startsWith "c" && customer_id != nil`:      true,
		`(reference ?? "none") == "none"`:                       true,
		`any(lines, .sku == "MUG") && any(lines, .sku == nil)`:  true,
		`any(lines, .sku in ["MUG"])`:                           true,
		`sum(lines, .quantity * .unit_price) == total`:          true,
		`"underpaid" in attention && role == "support"`:         true,
		`metadata.gift && metadata.weight == 2`:                 true,
		`metadata.address?.country != "US"`:                     true,
		`now() - created_at > duration("1h") && due_at > now()`: true,
		`reference == "r"`:                                      false,
		`metadata.absent`:                                       false,
		`metadata.note`:                                         false,
		`metadata.absent > 1`:                                   false,
		`lines[5].quantity > 0`:                                 false,
		`total % amount_paid == 0`:                              false,
		`len(map(1..total * 1000000, # + 1)) > 0`:               false,
	} {
		assert.Equal(t, holds, guarded(t, expression).blockers(facts) == nil, expression)
	}
}

func TestReadsNamesWhatGuardsUse(t *testing.T) {
	tr := guarded(t, `all(lines, .quantity < total)`)
	assert.True(t, tr.Reads("lines"))
	assert.True(t, tr.Reads("total"))
	assert.False(t, tr.Reads("metadata"))
	assert.True(t, guarded(t, `$env["meta" + "data"].gift == true`).Reads("metadata"))

	assert.True(t, guarded(t, `len(lines) > 0 && lines[0].quantity > 1`).Reads("lines"))
	assert.True(t, guarded(t, `len(filter(lines, .quantity > 1)) > 0`).Reads("lines"))
}

func TestAdminMayApplyAnything(t *testing.T) {
	w := parse(t, small)
	assert.True(t, w.Transition("touch").Allows("admin"))
	assert.False(t, w.Transition("touch").Allows("backend"))
	assert.True(t, w.Transition("close").Allows("backend"))
}

func TestCoversNamesStoredStatusesThatAreMissing(t *testing.T) {
	w := parse(t, small)
	require.NoError(t, w.Covers([]string{"closed"}))
	err := w.Covers([]string{"paid", "open", "cart"})
	assert.ErrorContains(t, err, "shop.yaml:3: stored orders have statuses that states lacks: paid, cart")
}

//nolint:dupword // one line of a diagram ends in the state that the next starts with
func TestDiagrams(t *testing.T) {
	w := parse(t, strings.ReplaceAll(small, "closed", "on-hold"))
	assert.Equal(t, `stateDiagram-v2
    state "on-hold" as _1
    [*] --> open
    open --> _1: close (after 1h30m)
    open --> open: touch
    _1 --> [*]
`, w.Mermaid())
	assert.Contains(t, w.Dot(), `    _start -> "open";
    "open" -> "on-hold" [label="close (after 1h30m)"];
    "open" -> "open" [label="touch"];
}`)
}

func BenchmarkFire(b *testing.B) {
	w := Builtin()
	ship, facts := w.Transition("ship"), &Facts{Status: "paid", AmountPaid: 2400}
	b.ReportAllocs()
	for b.Loop() {
		w.Fire(ship, facts)
	}
}
