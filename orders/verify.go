package orders

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/workflow"
)

// Checks are the invariants of orders and their histories.
var Checks = []store.Check{
	{Table: "orders", Run: checkDerived},
	{Table: "orders", Run: checkHistories},

	store.QueryCheck("events", `
		SELECT CASE
			WHEN substr(subject, 1, 8) = 'payment:' THEN
				CASE WHEN NOT EXISTS (SELECT 1 FROM payments WHERE id = CAST(substr(subject, 9) AS BIGINT))
					THEN 'payment ' || substr(subject, 9) || ': it has a history, but is gone' END
			WHEN type <> 'order.created' AND type <> 'order.imported' THEN NULL
			WHEN NOT EXISTS (SELECT 1 FROM orders WHERE id = CAST(substr(subject, 7) AS BIGINT))
				THEN 'order ' || substr(subject, 7) || ': it has a history, but is gone'
		END AS fault FROM events`),
}

func checkDerived(from store.Reader, report func(string)) error {
	return store.Each(from, Select, nil, func(o *Order) bool {
		report(o.derivedFault())
		return true
	})
}

// derivedFault checks the columns that follow from the order's others.
func (o *Order) derivedFault() string {
	var sum int64
	stored := o.Fulfillment
	o.deriveLines()
	o.deriveAmounts()
	for _, line := range o.Lines {
		sum += line.Amount
	}
	// Whether the status is editable is the workflow's to say, and verify has none.
	fixed, editable := *o, *o
	fixed.review(false)
	editable.review(true)
	switch counted := o.Lines.fulfillment(); {
	case sum != o.Total:
		return fmt.Sprintf("order %d: the total is %d, but its lines sum to %d", o.ID, o.Total, sum)
	case o.Attention != fixed.Attention && o.Attention != editable.Attention:
		return fmt.Sprintf("order %d: attention is %q, but its amounts call for %q", o.ID, o.Attention, fixed.Attention)
	case stored != counted && o.Lines.left()+o.Lines.shipped() > 0:
		return fmt.Sprintf("order %d: fulfillment is %s, but its lines call for %s", o.ID, stored, counted)
	}
	return ""
}

// historyRow is an order beside one of its events. An order without events has one row, with a Step of 0.
type historyRow struct {
	ID, Version, Step                       int64
	Status, Settlement, Type, Changed, Data string
}

// replay follows one order's history, and keeps the first thing that is wrong with it.
type replay struct {
	order   historyRow
	status  string
	version int64
	fault   string
	// mark is what the last transition that settled or voided the order made of it. An import, or a transition of format 1,
	// does not tell its effect, and leaves the mark unsure.
	mark   string
	unsure bool
	// markShows says that the latest event set the mark, and changed an amount that only the mark can have changed.
	markShows bool
}

func checkHistories(from store.Reader, report func(string)) error {
	var r *replay
	err := store.Each(from, `
		SELECT o.id, o.version, o.status, o.settlement, COALESCE(e.version, 0) AS step, COALESCE(e.type, '') AS type,
			COALESCE(e.changed, '') AS changed, COALESCE(e.data, '') AS data
		FROM orders o LEFT JOIN events e ON e.subject = 'order:' || o.id ORDER BY o.id, e.version`, nil, func(row *historyRow) bool {
		if r != nil && r.order.ID != row.ID {
			report(r.verdict())
			r = nil
		}
		if r == nil {
			r = &replay{order: *row}
		}
		if r.fault == "" {
			r.fault = r.follow(row)
		}
		return true
	})
	if r != nil && err == nil {
		report(r.verdict())
	}
	return err
}

func (r *replay) follow(event *historyRow) (fault string) {
	if r.version++; event.Step != r.version {
		return fmt.Sprintf("its history lacks version %d", r.version)
	}
	var data struct {
		Status string `json:"status"`
		From   string `json:"from"`
		To     string `json:"to"`
		// Effect stays raw, to tell null, which is no effect, from a member that is absent.
		Effect jsontext.Value `json:"effect"`
	}
	r.markShows = false
	switch err := json.Unmarshal([]byte(event.Data), &data); {
	case err != nil:
		return fmt.Sprintf("version %d of its history cannot be read", r.version)
	case event.Type == events.OrderCreated || event.Type == events.OrderImported:
		r.status, r.unsure = data.Status, event.Type == events.OrderImported
	case event.Type == events.OrderTransitioned && data.From != r.status:
		return fmt.Sprintf("version %d of its history leaves the status %s, but the order was %s", r.version, data.From, r.status)
	case event.Type == events.OrderTransitioned:
		r.status = data.To
		r.followEffect(data.Effect, store.Words(event.Changed))
	}
	return ""
}

// followEffect keeps the mark. A status in which the order is still to be paid takes the mark off again, and only the workflow
// knows those. So a mark that is there can always be proved, and a missing one only where the amounts show that it was set.
func (r *replay) followEffect(effect jsontext.Value, changed store.Words) {
	switch workflow.Effect(strings.Trim(string(effect), `"`)) {
	case "":
		r.unsure = true
	case workflow.Settle:
		r.markShows = changed.Has("amount_due")
		r.mark, r.unsure = settled, false
	case workflow.Void:
		r.markShows = changed.Has("refund_due") && r.mark != voided && !r.unsure
		r.mark, r.unsure = voided, false
	case workflow.Ship:
	}
}

func (r *replay) verdict() string {
	switch o := r.order; {
	case r.fault != "":
		return fmt.Sprintf("order %d: %s", o.ID, r.fault)
	case r.version != o.Version:
		return fmt.Sprintf("order %d: the version is %d, but its history has %d events", o.ID, o.Version, r.version)
	case r.status != o.Status:
		return fmt.Sprintf("order %d: the status is %s, but its history ends at %s", o.ID, o.Status, r.status)
	case o.Settlement != r.mark && !r.unsure && (o.Settlement != "" || r.markShows):
		return fmt.Sprintf("order %d: it is marked as %q, but its transitions call for %q", o.ID, o.Settlement, r.mark)
	}
	return ""
}
