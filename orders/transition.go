package orders

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/access"
	"orderd/internal/events"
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
	_, blockers := flow.Fire(t, o.facts(flow, t, caller))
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

// grant makes a wished transition, given the state machine's verdict on it, or refuses the write.
func (e *Edit) grant(wish *Wish, to string, blockers []workflow.Blocker) (err error) {
	if blockers = append(blockers, wish.Objections...); blockers == nil {
		blockers, err = e.move(wish.Transition, to, wish.Note)
	}
	if blockers != nil {
		return e.Blocked(blockers...)
	}
	return err
}

// Advance makes the transitions that follow by themselves from what the edit has recorded. Update calls it after every change.
func (e *Edit) Advance() error {
	if len(e.events) == 0 {
		return nil
	}
	// It ends: shipping and voiding clear the mark that asks for them, and a workflow has no cycle of settle transitions.
	for _, t := range e.dueTransitions() {
		to, blockers := e.Flow.Fire(t, e.facts(e.Flow, t, e.Call.Caller))
		if blockers != nil {
			continue
		}
		switch shortage, err := e.move(t, to, Note{}); {
		case err != nil:
			return err
		case shortage == nil:
			return e.Advance()
		}
	}
	return nil
}

// dueTransitions lists, best first, the transitions that the order calls for: to ship or void it once no unit is left,
// and to settle it once it is paid.
func (e *Edit) dueTransitions() (due []*workflow.Transition) {
	pick := func(effect workflow.Effect, wanted func(*workflow.Transition) bool) {
		for _, t := range e.Flow.Leaving(e.Status) {
			if t.Effect == effect && wanted(t) {
				due = append(due, t)
			}
		}
	}
	if e.Marks.Has(markClosing) {
		effect, role := workflow.Ship, e.Call.Caller.RoleName()
		if e.Fulfillment == NotShipped {
			effect = workflow.Void
		}
		pick(effect, func(t *workflow.Transition) bool { return slices.Contains(t.Roles, role) })
		pick(effect, func(t *workflow.Transition) bool { return !slices.Contains(t.Roles, role) })
	}
	// Money that arrives late must not bring back an order that was called off.
	if e.covered() && !e.Flow.Enters(e.Status, workflow.Void) {
		pick(workflow.Settle, func(*workflow.Transition) bool { return true })
	}
	return due
}

// move makes a transition that the state machine has allowed. If stock is short, it changes nothing and returns that blocker.
func (e *Edit) move(t *workflow.Transition, to string, note Note) ([]workflow.Blocker, error) {
	data := struct {
		Transition string          `json:"transition"`
		From       string          `json:"from"`
		To         string          `json:"to"`
		Effect     workflow.Effect `json:"effect"`
		Note
	}{t.Name, e.Status, to, t.Effect, note}
	before := *e.Order
	e.Status = to
	if e.Marks.Has(markCalledOff) && resumes(e.Flow, before.Status, to) {
		e.Marks = e.Marks.With(markCalledOff, false)
	}
	e.takeEffect(t.Effect)
	e.Derive(e.Flow)
	if shortage, err := e.checkStock(&before); shortage != nil || err != nil {
		*e.Order = before
		return shortage, err
	}
	if err := e.startTimeout(); err != nil {
		return nil, err
	}
	e.Record(events.OrderTransitioned, &data)
	e.Tx.OnCommit(transitions.WithLabelValues(t.Name).Inc)
	if t.Effect == workflow.Void {
		return nil, e.onVoid(e)
	}
	return nil, nil
}

func (o *Order) takeEffect(effect workflow.Effect) {
	switch effect {
	case workflow.Settle:
		o.settle()
		o.Marks = o.Marks.With(markCalledOff, false)
	case workflow.Void:
		o.Settlement = voided
		o.Marks = o.Marks.With(markClosing, false).With(markCalledOff, true)
	case workflow.Ship:
		if !o.Voided() {
			o.SetCounts(o.Lines.allShipped())
		}
		o.Marks = o.Marks.With(markClosing, false)
	}
}
