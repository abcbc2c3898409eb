// Package workflow is an order's state machine as data: read from YAML, checked once at the start, and then only read,
// so one Workflow serves any number of goroutines. It decides whether a transition may happen and stores nothing.
package workflow

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/internal/access"
	"orderd/internal/yamlfile"
)

// Effect is what a transition does to an order's money or its units.
type Effect string

// The effects. A transition without one leaves both alone.
const (
	Settle Effect = "settle" // the order counts as paid
	Void   Effect = "void"   // what was paid is owed back
	Ship   Effect = "ship"   // every open unit counts as shipped
)

// Workflow is a checked definition. States and transitions are in file order.
type Workflow struct {
	Initial     string        `json:"initial"`
	States      []*State      `json:"states"`
	Transitions []*Transition `json:"transitions"`

	file        string
	statesLine  int
	states      map[string]*State
	transitions map[string]*Transition
	leaving     map[string][]*Transition
	beforeShip  map[string]bool
	machines    sync.Pool
}

// State is a status that an order can have.
type State struct {
	Name     string   `json:"name"`
	Editable bool     `json:"editable"`
	Timeout  *Timeout `json:"timeout"`
	// Retired lets a state stay for the orders that have it, though no transition leads to it any more.
	Retired bool `json:"retired,omitzero"`

	line int
}

// Timeout names the transition to apply once an order has been in a state for a while.
type Timeout struct {
	After time.Duration
	Apply string
	// When, unless nil, must hold as the state is entered, and again as the timer fires.
	When *Condition

	line int
}

// Transition is a named move from any of some states to one.
type Transition struct {
	Name   string   `json:"name"`
	From   []string `json:"from"`
	To     string   `json:"to"`
	Roles  []string `json:"roles"`
	Effect Effect   `json:"effect"`
	Guards []*Guard `json:"guards"`

	line int
}

//go:embed builtin.yaml
var builtin []byte

// Builtin returns the workflow that applies when a shop gives none.
func Builtin() *Workflow {
	w, err := Parse("the built-in workflow", builtin)
	if err != nil {
		panic(err)
	}
	return w
}

// State returns the state of that name, or nil.
func (w *Workflow) State(name string) *State { return w.states[name] }

// Transition returns the transition of that name, or nil.
func (w *Workflow) Transition(name string) *Transition { return w.transitions[name] }

// Leaving returns the transitions that start from a status. The caller must not change the slice.
func (w *Workflow) Leaving(status string) []*Transition { return w.leaving[status] }

// Leaves reports whether a transition with that effect starts from a status.
func (w *Workflow) Leaves(status string, effect Effect) bool {
	return slices.ContainsFunc(w.Leaving(status), func(t *Transition) bool { return t.Effect == effect })
}

// Enters reports whether a transition with that effect leads to a status.
func (w *Workflow) Enters(status string, effect Effect) bool {
	return slices.ContainsFunc(w.Transitions, func(t *Transition) bool { return t.Effect == effect && t.To == status })
}

// LeadsTo reports whether a transition with that effect leaves a status, or one that can be reached from there.
func (w *Workflow) LeadsTo(status string, effect Effect) bool {
	for later := range w.reach(status, anyTransition) {
		if w.Leaves(later, effect) {
			return true
		}
	}
	return false
}

// CanShip is LeadsTo for the effect ship, worked out in advance, as every write asks it.
func (w *Workflow) CanShip(status string) bool { return w.beforeShip[status] }

// Editable is false for a status that the workflow lacks, which a node with a newer workflow may have stored.
func (w *Workflow) Editable(status string) bool {
	state := w.State(status)
	return state != nil && state.Editable
}

// Names returns the names of all transitions.
func (w *Workflow) Names() []string {
	names := make([]string, len(w.Transitions))
	for i, t := range w.Transitions {
		names[i] = t.Name
	}
	return names
}

// Covers fails if stored orders have a status that the workflow lacks, since nothing could ever move those orders.
func (w *Workflow) Covers(statuses []string) error {
	missing := slices.DeleteFunc(slices.Clone(statuses), func(status string) bool { return w.State(status) != nil })
	if len(missing) == 0 {
		return nil
	}
	r := yamlfile.Reader{File: w.file}
	r.Failf(w.statesLine,
		"stored orders have statuses that states lacks: %s; use a workflow that has them until those orders have moved on",
		strings.Join(missing, ", "))
	return r.Err()
}

// Allows reports whether a role may apply the transition.
func (t *Transition) Allows(role string) bool {
	return role == access.Admin.String() || slices.Contains(t.Roles, role)
}

// MarshalJSON writes the delay in milliseconds, like every duration of the API.
func (t *Timeout) MarshalJSON() ([]byte, error) {
	var when string
	if t.When != nil {
		when = t.When.Require
	}
	return json.Marshal(struct {
		AfterMS int64  `json:"after_ms"`
		Apply   string `json:"apply"`
		When    string `json:"when,omitzero"`
	}{t.After.Milliseconds(), t.Apply, when})
}

// MarshalJSON writes no effect as null.
func (e Effect) MarshalJSON() ([]byte, error) {
	if e == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(e))
}
