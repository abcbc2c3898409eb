package workflow

import (
	"context"
	"errors"
	"strings"

	"github.com/looplab/fsm"
)

var partlyShipped = Blocker{Code: "partly_shipped", Message: "Part of the order has shipped. Cancel the remaining lines instead."}

// machine is a looplab/fsm instance and the one decision that it is making. An instance holds a current state,
// so each decision borrows its own from the workflow's pool.
type machine struct {
	*fsm.FSM

	facts    *Facts
	blockers []Blocker
}

// startMachines asks the state machine which transitions leave each status, and keeps its answers in file order.
func (w *Workflow) startMachines() {
	w.machines.New = func() any { return w.newMachine() }
	w.leaving = map[string][]*Transition{}
	m := w.newMachine()
	for _, s := range w.States {
		m.SetState(s.Name)
		for _, t := range w.Transitions {
			if m.Can(t.Name) {
				w.leaving[s.Name] = append(w.leaving[s.Name], t)
			}
		}
	}
	w.beforeShip = map[string]bool{}
	for _, s := range w.States {
		w.beforeShip[s.Name] = w.LeadsTo(s.Name, Ship)
	}
}

func (w *Workflow) newMachine() *machine {
	events := make(fsm.Events, len(w.Transitions))
	for i, t := range w.Transitions {
		events[i] = fsm.EventDesc{Name: t.Name, Src: t.From, Dst: t.To}
	}
	m := new(machine)
	m.FSM = fsm.NewFSM(w.Initial, events, fsm.Callbacks{
		"before_event": func(_ context.Context, e *fsm.Event) {
			t := w.Transition(e.Event)
			m.blockers = t.blockers(m.facts)
			// A void owes the customer everything back, which is wrong while the customer has some of the goods.
			if t.Effect == Void && m.facts.UnitsOut && w.Leaves(e.Src, Ship) {
				m.blockers = append(m.blockers, partlyShipped)
			}
			if m.blockers != nil {
				e.Cancel()
			}
		},
	})
	return m
}

// Fire decides one of the workflow's transitions for an order. It returns the new status, or else what blocks the move:
// the status if that is wrong, otherwise every guard that does not hold.
func (w *Workflow) Fire(t *Transition, f *Facts) (to string, blockers []Blocker) {
	m, _ := w.machines.Get().(*machine)
	defer w.machines.Put(m)

	m.SetState(f.Status)
	m.facts, m.blockers = f, nil
	// Never a request's context: one that is cancelled in mid-transition wedges the instance for good.
	err := m.Event(context.Background(), t.Name)
	if m.blockers != nil {
		return "", m.blockers
	}
	// The library reports a self-transition as an error.
	if _, self := errors.AsType[fsm.NoTransitionError](err); err == nil || self {
		return m.Current(), nil
	}
	message := "The order is " + f.Status + "; " + t.Name + " needs it to be " + strings.Join(t.From, " or ") + "."
	return "", []Blocker{{Code: "wrong_status", Message: message}}
}
