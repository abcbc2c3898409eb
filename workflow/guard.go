package workflow

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// maxSteps is how many items a condition may visit: 20 passes over the most lines that an order can have.
	// A condition runs inside a write, so one that compares every line with every other would hold up all writes.
	maxSteps = 20_000
	// logInterval keeps a broken guard, which runs for each order of each list, from filling the log.
	logInterval = time.Minute
)

var failures = promauto.NewCounter(prometheus.CounterOpts{
	Name: "orderd_guard_errors_total", Help: "Guards and timeouts' conditions that failed to run, and so did not hold.",
})

// Guard is a condition that must hold for a transition to happen.
type Guard struct {
	Code string `json:"code"`
	Condition
	Message string `json:"message"`
}

// Blocker is one reason why a transition cannot happen now.
type Blocker struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Items is what an out_of_stock blocker lacks.
	Items any `json:"items,omitzero"`
}

// Condition is a true-or-false expression over Facts.
type Condition struct {
	Require string `json:"require"`

	where   string // file and line
	program *vm.Program
	names   names
	logged  atomic.Int64 // when a failure was last logged, in Unix seconds
}

// Reads reports whether the condition uses a member, so that a caller can leave the costly ones out of Facts.
func (c *Condition) Reads(member string) bool { return c.names[member] || c.names["$env"] }

// Reads reports whether one of the transition's guards uses a member.
func (t *Transition) Reads(member string) bool {
	return slices.ContainsFunc(t.Guards, func(g *Guard) bool { return g.Reads(member) })
}

// Holds runs the condition. One that fails to run does not hold.
func (c *Condition) Holds(f *Facts) bool {
	steps := 0
	f.Step = func() bool {
		if steps++; steps > maxSteps {
			panic(fmt.Sprintf("it visits more than %d items", maxSteps)) // expr returns a panic as the run's error
		}
		return true
	}
	result, err := expr.Run(c.program, f)
	if err != nil {
		c.report(f.ID, err)
	}
	holds, _ := result.(bool)
	return holds
}

func (c *Condition) report(order int64, err error) {
	failures.Inc()
	now, last := time.Now().Unix(), c.logged.Load()
	if now-last >= int64(logInterval.Seconds()) && c.logged.CompareAndSwap(last, now) {
		slog.Error("a guard failed to run, and so blocks", "at", c.where, "require", c.Require, "order", order, "error", brief(err))
	}
}

// blockers returns the guards that do not hold, or nil.
func (t *Transition) blockers(f *Facts) (blockers []Blocker) {
	for _, g := range t.Guards {
		if !g.Holds(f) {
			blockers = append(blockers, Blocker{Code: g.Code, Message: g.Message})
		}
	}
	return blockers
}

// compile type-checks the condition. Given a pointer as its Env, expr would look up each member by name at every run.
func (c *Condition) compile() (err error) {
	c.names = names{}
	c.program, err = expr.Compile(c.Require, expr.Env(Facts{}), expr.AsBool(), expr.Patch(c.names), expr.Patch(meter{}))
	return err
}

// brief leaves out expr's drawing of the expression, which takes several lines.
func brief(err error) string {
	if e, ok := errors.AsType[*file.Error](err); ok {
		return e.Message
	}
	return err.Error()
}

// names collects the members that an expression names.
type names map[string]bool

func (seen names) Visit(node *ast.Node) {
	if identifier, ok := (*node).(*ast.IdentifierNode); ok {
		seen[identifier.Value] = true
	}
}

// meter has the body of every loop call Facts.Step first.
type meter struct{}

func (meter) Visit(node *ast.Node) {
	if loop, ok := (*node).(*ast.PredicateNode); ok {
		step := &ast.CallNode{Callee: &ast.IdentifierNode{Value: "_step"}}
		loop.Node = &ast.SequenceNode{Nodes: []ast.Node{step, loop.Node}}
	}
}
