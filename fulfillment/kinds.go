package fulfillment

import (
	"slices"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/orders"
	"orderd/problem"
	"orderd/workflow"
)

// kind has the rules in which shipments, cancellations and returns differ.
type kind struct {
	name, verb               string
	madeEvent, reversedEvent string
	// roles may make such a record, and correct it.
	roles access.Role
	// counter is the count that the record's units raise.
	counter func(*orders.Line) *int64
	// amount is the order's sum that the record's amount raises. It is nil for a shipment, which has no amount.
	amount func(*orders.Order) *int64
	// admit refuses the record if the order's status does not allow it.
	admit func(*orders.Edit) error
	// left is how many units of a line the record may name.
	left func(*orders.Edit) func(*orders.Line) int64
}

var (
	shipments = &kind{
		name: "shipment", verb: "ship", madeEvent: events.OrderShipmentCreated, reversedEvent: events.OrderShipmentReversed,
		roles:   access.Anyone, // the workflow says who ships
		counter: func(line *orders.Line) *int64 { return &line.Shipped },
		admit:   admitShipment, left: openUnits,
	}
	cancellations = &kind{
		name: "cancellation", verb: "cancel", madeEvent: events.OrderLinesCancelled,
		roles:   access.Backend | access.Support,
		counter: func(line *orders.Line) *int64 { return &line.Cancelled },
		amount:  func(o *orders.Order) *int64 { return &o.AmountCancelled },
		admit:   admitCancellation, left: openUnits,
	}
	returns = &kind{
		name: "return", verb: "return", madeEvent: events.OrderLinesReturned, reversedEvent: events.OrderReturnReversed,
		roles:   access.Backend | access.Support | access.Warehouse,
		counter: func(line *orders.Line) *int64 { return &line.Returned },
		amount:  func(o *orders.Order) *int64 { return &o.AmountReturned },
		admit:   func(*orders.Edit) error { return nil }, left: unitsOut,
	}
	kinds = map[string]*kind{shipments.name: shipments, cancellations.name: cancellations, returns.name: returns}
)

// priced reports whether the record has an amount, and so may also name shipping and fee lines.
func (k *kind) priced() bool { return k.amount != nil }

func (k *kind) reversible() bool { return k.reversedEvent != "" }

func shipTransitions(flow *workflow.Workflow) []*workflow.Transition {
	return slices.DeleteFunc(slices.Clone(flow.Transitions), func(t *workflow.Transition) bool { return t.Effect != workflow.Ship })
}

// authorize refuses a shipment, or its correction, to a role that no ship transition lists.
func (k *kind) authorize(flow *workflow.Workflow, caller *access.Caller) error {
	if k != shipments {
		return nil
	}
	ships := shipTransitions(flow)
	if slices.ContainsFunc(ships, func(t *workflow.Transition) bool { return t.Allows(caller.RoleName()) }) {
		return nil
	}
	if len(ships) == 0 && caller.In(access.Backend|access.Warehouse) { // they go on to learn what the workflow lacks
		return nil
	}
	return problem.Forbidden.New("The role %s may not apply a transition that ships.", caller.Role)
}

// admitShipment allows a shipment exactly when the caller could apply a ship transition.
func admitShipment(e *orders.Edit) error {
	var first []workflow.Blocker
	for _, t := range e.Flow.Leaving(e.Status) {
		if t.Effect != workflow.Ship || !t.Allows(e.Call.Caller.RoleName()) {
			continue
		}
		blockers := e.Blockers(e.Flow, t, e.Call.Caller)
		if blockers == nil {
			return nil
		}
		if first == nil {
			first = blockers
		}
	}
	switch {
	case first != nil:
		return e.Blocked(first...)
	case e.Flow.Leaves(e.Status, workflow.Ship):
		return e.WrongStatus("the role " + e.Call.Caller.RoleName() + " may not ship it from that status")
	}
	return e.WrongStatus(noShipTransition)
}

const noShipTransition = "no transition with effect: ship leaves that status"

func admitCancellation(e *orders.Edit) error {
	switch {
	case e.Flow.Editable(e.Status):
		return e.WrongStatus("its lines can still be changed: send a PATCH instead")
	case e.Voided() || !e.Flow.Leaves(e.Status, workflow.Void):
		return e.WrongStatus("can no longer be cancelled")
	}
	return nil
}

// admitReversal refuses to undo a record twice, and to undo a shipment that the order has moved on from.
func (k *kind) admitReversal(e *orders.Edit, r *record) error {
	switch {
	case r.ReversedAt != nil:
		return problem.Duplicate.New("The %s %d is reversed already.", k.name, r.ID)
	case k != shipments:
		return nil
	case !e.Flow.Leaves(e.Status, workflow.Ship):
		return e.WrongStatus(noShipTransition + ", so the units could not ship again: record a return instead")
	}
	return checkUnits(e.Lines, r.Lines, unitsOut(e), "take out of a shipment, as the others have come back")
}

// openUnits counts what may still be shipped or cancelled.
func openUnits(e *orders.Edit) func(*orders.Line) int64 {
	mayShip := e.MayShip(e.Flow)
	return func(line *orders.Line) int64 {
		switch {
		case line.Kind != orders.Item:
			return chargeLeft(line)
		case mayShip:
			return line.Left()
		}
		return 0
	}
}

// unitsOut counts what may still come back.
func unitsOut(e *orders.Edit) func(*orders.Line) int64 {
	// Until the first parcel leaves, a charge is cancelled and not returned. That holds for an unpaid order with nothing
	// to ship too, which a return would settle.
	early := e.Fulfillment == orders.NotShipped &&
		(e.Flow.Editable(e.Status) || e.OpenUnits(e.Flow) > 0 || e.AmountDue > 0)
	return func(line *orders.Line) int64 {
		switch {
		case line.Kind == orders.Item:
			return line.Shipped - line.Returned
		case early:
			return 0
		}
		return chargeLeft(line)
	}
}

// chargeLeft is for a shipping or fee line, whose units never ship.
func chargeLeft(line *orders.Line) int64 { return line.Quantity - line.Cancelled - line.Returned }
