package workflow

import (
	"sync"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// Guard is a condition that must hold for a transition to happen.
type Guard struct {
	Code    string `json:"code"`
	Require string `json:"require"`
	Message string `json:"message"`

	program *vm.Program
}

// Blocker is one reason why a transition cannot happen now.
type Blocker struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Facts is all that a guard can see: the order's members, and the role of whoever asks.
type Facts struct {
	ID             int64          `expr:"id"`
	Status         string         `expr:"status"`
	Version        int64          `expr:"version"`
	CustomerID     *string        `expr:"customer_id"`
	Reference      *string        `expr:"reference"`
	Currency       string         `expr:"currency"`
	Lines          []Line         `expr:"lines"`
	Total          int64          `expr:"total"`
	AmountPaid     int64          `expr:"amount_paid"`
	AmountRefunded int64          `expr:"amount_refunded"`
	AmountDue      int64          `expr:"amount_due"`
	RefundDue      int64          `expr:"refund_due"`
	Attention      []string       `expr:"attention"`
	Metadata       map[string]any `expr:"metadata"`
	DueAt          *time.Time     `expr:"due_at"`
	CreatedAt      time.Time      `expr:"created_at"`
	UpdatedAt      time.Time      `expr:"updated_at"`
	Role           string         `expr:"role"`
}

// Line is one line of an order.
type Line struct {
	SKU       *string `expr:"sku" json:"sku"`
	Name      string  `expr:"name" json:"name"`
	Quantity  int64   `expr:"quantity" json:"quantity"`
	UnitPrice int64   `expr:"unit_price" json:"unit_price"`
}

// Reads reports whether a guard of the transition uses a member, so that a caller can leave the costly ones out of Facts.
// Taking only its len is not reading it: see Counts.
func (t *Transition) Reads(member string) bool {
	return t.uses.named[member] > t.uses.counted[member] || t.uses.named["$env"] > 0
}

// Counts reports whether a guard of the transition takes the len of a member.
func (t *Transition) Counts(member string) bool { return t.uses.counted[member] > 0 }

// interpreter runs guards on its own copy of the facts, so that neither its stack nor they are allocated for each run.
type interpreter struct {
	vm.VM

	facts Facts
}

var interpreters = sync.Pool{New: func() any { return new(interpreter) }}

// Blockers returns the guards that do not hold, or nil. A guard that fails to run does not hold.
func (t *Transition) Blockers(f *Facts) []Blocker {
	if len(t.Guards) == 0 {
		return nil
	}
	in, _ := interpreters.Get().(*interpreter)
	defer interpreters.Put(in)
	in.facts = *f

	var blockers []Blocker
	for _, g := range t.Guards {
		result, err := in.Run(g.program, &in.facts)
		if holds, _ := result.(bool); err != nil || !holds {
			blockers = append(blockers, Blocker{g.Code, g.Message})
		}
	}
	return blockers
}

// compile type-checks the condition, and adds the names in it to seen.
// Given a pointer as its Env, the library would look up each member by name at every run.
func (g *Guard) compile(seen uses) (err error) {
	g.program, err = expr.Compile(g.Require, expr.Env(Facts{}), expr.AsBool(), expr.Patch(seen))
	return err
}

// uses is how often guards name each member, and how many of those times are as the argument of len.
type uses struct{ named, counted map[string]int }

func (seen uses) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		seen.named[n.Value]++
	case *ast.BuiltinNode:
		if n.Name != "len" || len(n.Arguments) != 1 {
			return
		}
		if identifier, ok := n.Arguments[0].(*ast.IdentifierNode); ok {
			seen.counted[identifier.Value]++
		}
	}
}
