package workflow

import (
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
	SKU       *string `expr:"sku"`
	Name      string  `expr:"name"`
	Quantity  int64   `expr:"quantity"`
	UnitPrice int64   `expr:"unit_price"`
}

// Reads reports whether a guard of the transition uses a member, so that a caller can leave the costly ones out of Facts.
func (t *Transition) Reads(member string) bool { return t.uses[member] || t.uses["$env"] }

// blockers returns the guards that do not hold, or nil. A guard that fails to run does not hold.
func (t *Transition) blockers(f *Facts) []Blocker {
	var blockers []Blocker
	for _, g := range t.Guards {
		result, err := expr.Run(g.program, f)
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

// uses is the members that guards name.
type uses map[string]bool

func (seen uses) Visit(node *ast.Node) {
	if identifier, ok := (*node).(*ast.IdentifierNode); ok {
		seen[identifier.Value] = true
	}
}
