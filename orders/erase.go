package orders

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/problem"
	"orderd/workflow"
)

// eraseWait is for another write to the order, which is one short transaction.
const eraseWait = 2 * time.Second

// Erase takes the person out of an order's own row, as part of an erasure that may span many orders and so cannot go through
// Update. A customer's id becomes alias. It returns the order as it was, and the reasons why it may not be erased yet, if any.
func (s *Service) Erase(tx *store.Tx, call *commit.Call, id int64, alias string) (*Order, []workflow.Blocker, error) {
	e, err := s.lockAndRead(tx, call, id)
	if err != nil {
		return nil, nil, err
	}
	if reasons := e.unfinished(s.Flow); reasons != nil {
		return &e.initial, reasons, nil
	}
	if e.CustomerID != nil {
		if err := e.SetCustomer(&alias); err != nil {
			return nil, nil, err
		}
	}
	e.blank("")
	e.Record(events.OrderErased, struct{}{})
	return &e.initial, nil, e.storeErased()
}

// EraseLeftBehind takes out of a cart what an earlier customer left in it: the text that nobody has changed from the version
// on at which the cart changed hands. A placed order keeps that text, because its present customer has ordered with it.
// The event of the change has the old values, so the caller must then blank the history.
func (s *Service) EraseLeftBehind(tx *store.Tx, call *commit.Call, id, version int64) error {
	e, err := s.lockAndRead(tx, call, id)
	if err != nil || !s.Flow.Editable(e.Status) {
		return err
	}
	var changed []string
	if err := tx.Select(&changed, `SELECT changed FROM events WHERE subject = ? AND version >= ?`, Subject(id), version); err != nil {
		return err
	}
	if e.blank(store.Words(strings.Join(changed, ","))); len(e.changes()) == 0 {
		return nil
	}
	e.RecordUpdate()
	return e.storeErased()
}

func (s *Service) lockAndRead(tx *store.Tx, call *commit.Call, id int64) (*Edit, error) {
	if err := tx.Lock(Subject(id), eraseWait); err != nil {
		return nil, err
	}
	e, leaseRecord, err := s.read(tx, call, id)
	if err == nil && leases.Admit(leaseRecord, "", tx.Now().Time()) != nil {
		return nil, problem.Locked.New("Someone else holds the lock %s.", Subject(id))
	}
	return e, err
}

// blank empties the members that hold a person's text, but for those that kept names.
func (o *Order) blank(kept store.Words) {
	if !kept.Has("contact") {
		o.Contact = CountriesOf(o.Contact)
	}
	if !kept.Has("metadata") {
		o.Metadata = "{}"
	}
	if !kept.Has("lines") {
		o.Lines = slices.Clone(o.Lines)
		for i := range o.Lines {
			o.Lines[i].Metadata = "{}"
		}
	}
}

func (e *Edit) storeErased() error {
	set, values := e.changedColumns()
	if err := e.Tx.Update(`UPDATE orders SET `+set+` WHERE id = ? AND version = ?`, append(values, e.ID, e.stored.Version)...); err != nil {
		return err
	}
	return e.publish()
}

// unfinished lists the business for which the shop still needs to know whose order this is.
func (o *Order) unfinished(flow *workflow.Workflow) (reasons []workflow.Blocker) {
	add := func(holds bool, code, what string) {
		if holds {
			reasons = append(reasons, workflow.Blocker{Code: code, Message: "Order " + strconv.FormatInt(o.ID, 10) + " " + what + "."})
		}
	}
	// A workflow may let a cancelled order be paid after all, but nobody waits for that.
	placed := !flow.Editable(o.Status) && !flow.Enters(o.Status, workflow.Void)
	payable := placed && o.Settlement == "" && flow.LeadsTo(o.Status, workflow.Settle)
	add(payable, "payable", "can still be paid")
	add(placed && !payable && o.OpenUnits(flow) > 0, "unshipped", "has units that are still to ship")
	add(o.RefundDue > 0, "refund_due", "has money that is still to be refunded")
	add(o.PendingPayments > 0, "pending_payment", "has a pending payment")
	return reasons
}

// CountriesOf returns what an erasure leaves of a contact. The books need the countries, for tax.
func CountriesOf(contact store.JSON) store.JSON {
	type address struct {
		Country string `json:"country,omitzero"`
	}
	var left struct {
		Billing  address `json:"billing_address,omitzero"`
		Shipping address `json:"shipping_address,omitzero"`
	}
	_ = json.Unmarshal([]byte(contact), &left) // what cannot be read is erased too
	encoded, _ := json.Marshal(left)           // it cannot fail on these types
	return store.JSON(encoded)
}
