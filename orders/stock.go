package orders

import (
	"fmt"
	"maps"
	"slices"

	"orderd/internal/store"
	"orderd/stock"
	"orderd/workflow"
)

// stockView is what an edit has learned of its SKUs. Most writes change no units, and never look.
type stockView struct {
	shelf  *stock.Shelf
	undone store.Time
}

// Undoes says that the change reverses the shipment or return that was made at that time, so that stock can undo its movements.
func (e *Edit) Undoes(made store.Time) { e.stock.undone = made }

// bySKU adds up a count over the items that have a SKU. It leaves out what is 0, and so is often nil.
func (l Lines) bySKU(count func(*Line) int64) (units stock.Units) {
	for i := range l {
		line := &l[i]
		if line.Kind != Item || line.SKU == nil || count(line) == 0 {
			continue
		}
		if units == nil {
			units = stock.Units{}
		}
		units[stock.Normal(*line.SKU)] += count(line)
	}
	return units
}

// Reserves returns the units that the order must reserve, of tracked SKUs and others.
func (o *Order) Reserves(flow *workflow.Workflow) stock.Units {
	if !o.placed(flow) {
		return nil
	}
	return o.Lines.bySKU((*Line).Left)
}

func (o *Order) placed(flow *workflow.Workflow) bool {
	return !o.Voided() && !o.Marks.Has(markCalledOff) && reservesIn(flow, o.Status)
}

// resumes reports whether a move takes up an order that was called off: it is checked out anew, or it comes to a status
// where it waits to be paid or shipped, and that is not one for voided orders.
func resumes(flow *workflow.Workflow, from, to string) bool {
	waits := flow.Leaves(to, workflow.Settle) || flow.Leaves(to, workflow.Ship)
	return flow.Editable(from) || (waits && !flow.Enters(to, workflow.Void))
}

// reservesIn reports whether the orders in a status reserve, unless they are called off. None does in a status that only
// a void leads to, not even an order from before markCalledOff.
func reservesIn(flow *workflow.Workflow, status string) bool {
	if flow.Editable(status) || !flow.CanShip(status) {
		return false
	}
	return status == flow.Initial || !flow.Enters(status, workflow.Void) ||
		slices.ContainsFunc(flow.Transitions, func(t *workflow.Transition) bool {
			return t.To == status && t.Effect != workflow.Void && !slices.Equal(t.From, []string{status})
		})
}

func (e *Edit) shelf() (_ *stock.Shelf, err error) {
	if e.stock.shelf == nil {
		skus := e.Lines.bySKU(func(*Line) int64 { return 1 })
		e.stock.shelf, err = stock.Look(e.Tx, e.ID, slices.Collect(maps.Keys(skus)))
	}
	return e.stock.shelf, err
}

// checkStock is called when a transition, or the order's creation, has changed the order from before.
// It returns the blocker out_of_stock if the order would now reserve more than is available.
func (e *Edit) checkStock(before *Order) ([]workflow.Blocker, error) {
	if before.placed(e.Flow) {
		return nil, nil // a transition opens no more of its units
	}
	wanted := e.Reserves(e.Flow)
	if wanted == nil {
		return nil, nil
	}
	shelf, err := e.shelf()
	if err != nil {
		return nil, err
	}
	short := shelf.Claim(wanted)
	if short == nil {
		return nil, nil
	}
	message := fmt.Sprintf("There is not enough of %s: %d wanted, %d available.", short[0].SKU, short[0].Wanted, max(0, short[0].Available))
	return []workflow.Blocker{{Code: "out_of_stock", Message: message, Items: short}}, nil
}

// holdsStock reports whether the order, as it is now, reserves a tracked SKU.
func (e *Edit) holdsStock() (bool, error) {
	open := e.Reserves(e.Flow)
	if open == nil {
		return false, nil
	}
	shelf, err := e.shelf()
	return err == nil && shelf.Tracks(open), err
}

// followStock ends every write. e.initial is the order as it was read, which is the zero Order for a new one.
func (e *Edit) followStock() error {
	if e.placed(e.Flow) == e.initial.placed(e.Flow) && slices.Equal(e.Lines, e.initial.Lines) {
		return nil
	}
	change := stock.Change{
		OrderID: e.ID, Actor: e.Call.Caller.Actor, Open: e.Reserves(e.Flow), Undone: e.stock.undone,
		Restocked: e.Lines.bySKU(func(line *Line) int64 { return e.Restocked[line.ID] }),
	}
	if e.Lines.shipped() != e.initial.Lines.shipped() {
		change.Shipped = e.Lines.bySKU(func(line *Line) int64 {
			if was := e.initial.Lines.Find(line.ID); was != nil {
				return line.Shipped - was.Shipped
			}
			return line.Shipped
		})
	}
	if change.Shipped == nil && change.Restocked == nil && maps.Equal(change.Open, e.initial.Reserves(e.Flow)) {
		return nil
	}
	shelf, err := e.shelf()
	if err != nil {
		return err
	}
	return shelf.Follow(change)
}

// StockSource gives package stock what it needs to know of orders.
func (s *Service) StockSource() stock.Orders { return StockSource(s.Flow) }

// StockSource is Service.StockSource for a command that has no service.
func StockSource(flow *workflow.Workflow) stock.Orders {
	source := stock.Orders{Rule: stock.Rule{}, Read: readOpenUnits}
	for _, state := range flow.States {
		source.Ship = source.Ship || flow.CanShip(state.Name)
		if reservesIn(flow, state.Name) {
			source.Rule[state.Name] = flow.Leaves(state.Name, workflow.Settle) // see Derive
		}
	}
	return source
}

// StockCheck is the invariant that each order reserves exactly its open units.
var StockCheck = stock.Orders{Read: readOpenUnits}.Check()

// readOpenUnits is Reserves for many stored orders, under a rule that stands in for the workflow.
func readOpenUnits(from store.Reader, rule stock.Rule, where string, args ...any) (found []stock.Order, _ error) {
	query := `SELECT id, created_at, status, settlement, marks, fulfillment, lines FROM orders WHERE ` + where
	err := store.Each(from, query, args, func(o *Order) bool {
		order := stock.Order{ID: o.ID, CreatedAt: o.CreatedAt}
		if revives, reserves := rule[o.Status]; reserves && (revives || !o.Voided()) && !o.Marks.Has(markCalledOff) {
			o.deriveLines()
			order.Open = o.Lines.bySKU((*Line).Left)
		}
		found = append(found, order)
		return true
	})
	return found, err
}
