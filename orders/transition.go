package orders

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

var transitions = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "orderd_transitions_total", Help: "Transitions committed.",
}, []string{"transition"})

// Note is what a caller adds to the history of a transition.
type Note struct {
	Reason   *string         `json:"reason"`
	Metadata *jsontext.Value `json:"metadata"`
}

// Wish is a transition that a change asks for.
type Wish struct {
	Transition *workflow.Transition
	Note       Note
	// Objections block it, beside whatever the state machine finds.
	Objections []workflow.Blocker
}

// Want has Update apply a transition once the change returns. If it is blocked, the whole write is refused.
func (e *Edit) Want(wish Wish) { e.wanted = &wish }

// Blockers returns what would keep the caller from applying t now, or nil.
func (o *Order) Blockers(flow *workflow.Workflow, t *workflow.Transition, caller *access.Caller) []workflow.Blocker {
	_, blockers := flow.Fire(t, o.facts(t, caller))
	return blockers
}

// Blocked returns the refusal of a write that blockers stand in the way of.
func (e *Edit) Blocked(blockers ...workflow.Blocker) error {
	return problem.TransitionBlocked.New("%s", blockers[0].Message).
		With("current_status", e.stored.Status).With("current_version", e.stored.Version).With("blockers", blockers)
}

// WrongStatus refuses a write for the order's status. why ends the sentence "The order is paid, and ...".
func (e *Edit) WrongStatus(why string) error {
	return e.Blocked(workflow.Blocker{Code: "wrong_status", Message: fmt.Sprintf("The order is %s, and %s.", e.Status, why)})
}

// Advance settles an order that its payments cover. Update calls it after every change.
// It ends, because a workflow has no cycle of settle transitions.
func (e *Edit) Advance() error {
	if len(e.events) == 0 || !e.covered() {
		return nil
	}
	for _, t := range e.Flow.Leaving(e.Status) {
		if t.Effect != workflow.Settle {
			continue
		}
		if to, blockers := e.Flow.Fire(t, e.facts(t, e.Call.Caller)); blockers == nil {
			if err := e.move(t, to, Note{}); err != nil {
				return err
			}
			return e.Advance()
		}
	}
	return nil
}

// move makes a transition that the state machine has allowed.
func (e *Edit) move(t *workflow.Transition, to string, note Note) error {
	data := struct {
		Transition string `json:"transition"`
		From       string `json:"from"`
		To         string `json:"to"`
		Note
	}{t.Name, e.Status, to, note}
	e.enter(e.Flow.State(to), e.Tx.Now())
	switch t.Effect {
	case workflow.Settle:
		e.Settlement = settled
	case workflow.Void:
		e.Settlement = voided
	}
	e.Record(events.OrderTransitioned, &data)
	e.Tx.OnCommit(transitions.WithLabelValues(t.Name).Inc)
	if t.Effect == workflow.Void {
		return e.onVoid(e)
	}
	return nil
}

// enter gives the order a status, and that status's deadline.
func (o *Order) enter(state *workflow.State, now store.Time) {
	o.Status, o.DueAt = state.Name, nil
	if state.Timeout != nil {
		o.DueAt = new(now.Add(state.Timeout.After))
	}
}
