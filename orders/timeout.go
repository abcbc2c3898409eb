package orders

import "orderd/workflow"

// startTimeout gives the order the deadline of the status that it has just entered, or none.
func (e *Edit) startTimeout() error {
	e.DueAt = nil
	timeout, err := e.timeout()
	if timeout != nil {
		e.DueAt = new(e.Tx.Now().Add(timeout.After))
	}
	return err
}

// timeout returns the timeout of the order's status, or nil if there is none or its condition does not hold.
func (e *Edit) timeout() (_ *workflow.Timeout, err error) {
	state := e.Flow.State(e.Status)
	if state == nil || state.Timeout == nil {
		return nil, nil //nolint:nilnil // there is none
	}
	if when := state.Timeout.When; when != nil {
		facts := e.facts(e.Flow, when, e.Call.Caller)
		if when.Reads("holds_stock") {
			facts.HoldsStock, err = e.holdsStock()
		}
		if err != nil || !when.Holds(facts) {
			return nil, err
		}
	}
	return state.Timeout, nil
}

// timeOut applies the status's timeout, if that is still due now that the order is locked.
func (e *Edit) timeOut() error {
	if e.DueAt == nil || *e.DueAt > e.Tx.Now() {
		return nil
	}
	timeout, err := e.timeout()
	if err != nil {
		return err
	}
	if timeout == nil {
		return e.rest(false)
	}
	t := e.Flow.Transition(timeout.Apply)
	// An order is not called off, or opened for changes, while it has money that orderd cannot give back, or may soon have.
	if t.Effect == workflow.Void || e.Flow.Editable(t.To) {
		if e.PendingPayments > 0 || e.holdsProviderMoney() {
			return e.rest(e.PendingPayments == 0)
		}
	}
	to, blockers := e.Flow.Fire(t, e.facts(e.Flow, t, e.Call.Caller))
	if blockers == nil {
		blockers, err = e.move(t, to, Note{})
	}
	if blockers != nil {
		return e.rest(true)
	}
	return err
}

// rest stops a timer that cannot fire, and leaves due_at as it is. The version rises only if the flag overdue comes or goes.
func (e *Edit) rest(overdue bool) error {
	if e.Marks.Has(markOverdue) == overdue {
		return e.Tx.Exec(`UPDATE orders SET timer_at = ? WHERE id = ? AND version = ?`, resting, e.ID, e.Version)
	}
	e.Marks = e.Marks.With(markOverdue, overdue)
	e.RecordUpdate()
	e.TimerAt = new(resting)
	return nil
}
