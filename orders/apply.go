package orders

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

var transitions = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "orderd_transitions_total", Help: "Transitions committed.",
}, []string{"transition"})

// counts holds, for each transition, the function that counts it.
type counts map[*workflow.Transition]func()

func newCounts(flow *workflow.Workflow) counts {
	c := counts{}
	for _, t := range flow.Transitions {
		c[t] = transitions.WithLabelValues(t.Name).Inc
	}
	return c
}

// note is what a caller adds to the history of a transition.
type note struct {
	Reason   *string         `json:"reason"`
	Metadata *jsontext.Value `json:"metadata"`
}

// step is the data of an order.transitioned event.
type step struct {
	note

	transition, from, to string
}

func (s *step) AppendJSON(b []byte) ([]byte, error) {
	out := httpapi.NewObject(b)
	out.Text("transition", &s.transition)
	out.Text("from", &s.from)
	out.Text("to", &s.to)
	out.Text("reason", s.Reason)
	var metadata store.JSON
	if s.Metadata != nil {
		metadata = store.JSON(*s.Metadata)
	}
	out.JSON("metadata", metadata)
	return out.End(), nil
}

type applyInput struct {
	note

	Version       httpapi.Opt[int64] `json:"version"`
	ExpectedTotal httpapi.Opt[int64] `json:"expected_total"`
	WalletID      httpapi.Opt[int64] `json:"wallet_id"`
}

func (in *applyInput) Check(f *httpapi.Faults) {
	f.Text("/reason", in.Reason, httpapi.MaxNote)
	checkMetadata(f, in.Metadata)
}

func (s *Service) apply(r *httpapi.Request) (httpapi.Answer, error) {
	t := s.flow.Transition(r.Param("transition"))
	if t == nil {
		return httpapi.Answer{}, problem.UnknownTransition.New("The workflow has no transition %.80q.", r.Param("transition")).
			With("known", s.flow.Names())
	}
	if !t.Allows(r.Caller.Role.String()) {
		return httpapi.Answer{}, problem.Forbidden.New("The role %s may not apply %s.", r.Caller.Role, t.Name)
	}
	var in applyInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.Version(&in.Version)
	switch {
	case err != nil:
		return httpapi.Answer{}, err
	case in.WalletID.Set && t.Effect != workflow.Settle:
		return httpapi.Answer{}, problem.Invalid("/wallet_id", "is only for a transition that settles the order, which %s does not", t.Name)
	case in.WalletID.Set && !r.Caller.In(payers):
		return httpapi.Answer{}, problem.Forbidden.New("The role %s may not pay from a wallet.", r.Caller.Role)
	}
	return s.serve(r, func(e *edit) error {
		if err := e.expect(version); err != nil {
			return err
		}
		return e.apply(t, &in)
	})
}

// apply makes a transition that a caller asked for.
func (e *edit) apply(t *workflow.Transition, in *applyInput) error {
	var objections []workflow.Blocker
	switch {
	case !slices.Contains(t.From, e.Status): // the state machine refuses, and nothing else is worth naming
	case in.ExpectedTotal.Set && in.ExpectedTotal.Value != e.Total:
		message := fmt.Sprintf("The total is %d, not %d.", e.Total, in.ExpectedTotal.Value)
		objections = []workflow.Blocker{{Code: "total_changed", Message: message}}
	case in.WalletID.Set:
		// The payment comes first, so that guards see it. If one refuses, the payment is undone with the rest.
		if _, err := e.payFromWallet(in.WalletID.Value, e.amountDue()); err != nil {
			return err
		}
	default:
		objections = e.unpaid(t, e.caller.Role)
	}
	blockers, err := e.fire(t, in.note, objections...)
	if blockers != nil {
		return e.blocked(blockers)
	}
	return err
}

// unpaid blocks a customer from merely saying that it has paid.
func (o *Order) unpaid(t *workflow.Transition, role httpapi.Role) []workflow.Blocker {
	if role != httpapi.Customer || t.Effect != workflow.Settle || o.amountDue() == 0 {
		return nil
	}
	return []workflow.Blocker{{Code: "payment_due", Message: "The order is not paid in full yet."}}
}

func (e *edit) blocked(blockers []workflow.Blocker) error {
	return problem.TransitionBlocked.New("%s", blockers[0].Message).
		With("current_status", e.read.Status).With("current_version", e.read.Version).With("blockers", blockers)
}

// fire lets the state machine decide, and makes the transition unless that, or an objection, blocks it.
func (e *edit) fire(t *workflow.Transition, n note, objections ...workflow.Blocker) ([]workflow.Blocker, error) {
	facts, err := e.facts(t, e.role)
	if err != nil {
		return nil, err
	}
	to, blockers := e.flow.Fire(t, &facts)
	if len(blockers)+len(objections) > 0 {
		return append(blockers, objections...), nil
	}
	from := e.Status
	e.enter(e.flow, to, t.Effect, e.tx.Now())
	e.record(events.OrderTransitioned, &step{n, t.Name, from, to})
	e.tx.OnCommit(e.counts[t])
	if t.Effect == workflow.Void {
		return nil, e.refundWallets()
	}
	return nil, nil
}

// enter puts the order into a status, by a transition with that effect.
func (o *Order) enter(flow *workflow.Workflow, status string, effect workflow.Effect, now store.Time) {
	o.Status, o.DueAt = status, nil
	if timeout := flow.State(status).Timeout; timeout != nil {
		o.DueAt = new(now.Add(timeout.After))
	}
	switch effect {
	case workflow.Settle:
		o.Settlement = settled
	case workflow.Void:
		o.Settlement = voided
	}
	o.reopen(flow)
}

// reopen makes an order owe its total again if its status is one in which it is still to be paid.
// It runs on stored orders too: a new workflow may let a cancelled order be paid, and that must not be free.
func (o *Order) reopen(flow *workflow.Workflow) {
	if o.Settlement != "" && (editable(flow, o.Status) || awaitsPayment(flow, o.Status)) {
		o.Settlement = ""
	}
}

// settleIfCovered moves on an order that its payments cover. It ends, as a workflow has no circle of settle transitions.
func (e *edit) settleIfCovered() error {
	if len(e.changes) == 0 || !e.covered() {
		return nil
	}
	for _, t := range e.flow.Leaving(e.Status) {
		if t.Effect != workflow.Settle {
			continue
		}
		if blockers, err := e.fire(t, note{}); err != nil {
			return err
		} else if blockers == nil {
			return e.settleIfCovered()
		}
	}
	return nil
}

// editable is false for a status that the workflow lacks, which a node with a newer workflow may have stored.
func editable(flow *workflow.Workflow, status string) bool {
	state := flow.State(status)
	return state != nil && state.Editable
}

func awaitsPayment(flow *workflow.Workflow, status string) bool {
	return slices.ContainsFunc(flow.Leaving(status), func(t *workflow.Transition) bool { return t.Effect == workflow.Settle })
}
