package tests

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// lenientWorkflow takes money for an order in the cart, and for one that was cancelled.
const lenientWorkflow = `initial: cart
states:
  cart: {editable: true}
  pending_payment: {timeout: {after: 1h, apply: cancel, when: holds_stock}}
  paid: {}
  shipped: {}
  cancelled: {}
transitions:
  checkout: {from: [cart], to: pending_payment}
  reopen: {from: [pending_payment], to: cart}
  pay: {from: [cart, pending_payment, cancelled], to: paid, effect: settle}
  ship: {from: [paid], to: shipped, effect: ship}
  cancel: {from: [pending_payment, paid], to: cancelled, effect: void}
`

// recordUnits makes a shipment, a cancellation or a return of units of one line, and returns its path.
func recordUnits(c *harness.Cluster, collection string, line harness.M) string {
	return c.Admin().Keyed().Post(collection, harness.M{"lines": []harness.M{line}}).Want(201).Location()
}

func firstLineUnits(quantity int) harness.M { return harness.M{"id": 1, "quantity": quantity} }

func reverseUnits(c *harness.Cluster, record string) {
	c.Admin().Keyed().Post(record+"/reversal", harness.M{"reason": "A mistake."}).Want(201)
}

func payByBank(c *harness.Cluster, order string, amount int) *harness.Response {
	return c.Admin().Post(order+"/payments",
		harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": amount, "currency": "EUR"})
}

func TestEveryWayToVoidFreesStockOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		sku, customer := stocked(c, 9), harness.Unique("customer")
		cancelAs := func(cl harness.Client) func(string) {
			return func(order string) { cl.Post(order+"/apply/cancel", nil).Want(200, 409) }
		}
		cancelLines := func(order string) {
			c.Admin().Keyed().Post(order+"/cancellations", harness.M{"lines": []harness.M{firstLineUnits(1)}}).Want(201, 409, 422)
		}
		expire := func(order string) {
			c.Exec(`UPDATE orders SET due_at = 1, timer_at = 1 WHERE id = ?`, harness.ID(order))
		}
		ways := []func(string){cancelAs(c.As("support")), cancelAs(c.Customer(customer)), cancelLines, expire}
		for _, first := range ways {
			for _, second := range append([]func(string){func(string) {}}, ways...) {
				order := c.Order("pending_payment", harness.M{"customer_id": customer, "lines": []harness.M{skuLine(sku, 1)}})
				wantStock(t, c, sku, 9, 1)
				harness.Together(t, 2, func(i int) int {
					[]func(string){first, second}[i](order)
					return i
				})
				awaitOrderStatus(t, c, order, "cancelled")
				wantStock(t, c, sku, 9, 0)
			}
		}
	})
}

func TestStockFollowsShipmentsReturnsAndTheirReversals(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		sku := stocked(c, 5)
		order := skuOrder(c, "paid", skuLine(sku, 3))
		shipment := recordUnits(c, order+"/shipments", firstLineUnits(2))
		wantStock(t, c, sku, 3, 1)
		reverseUnits(c, shipment)
		wantStock(t, c, sku, 5, 3)

		recordUnits(c, order+"/cancellations", firstLineUnits(1))
		wantStock(t, c, sku, 5, 2)
		recordUnits(c, order+"/shipments", firstLineUnits(2))
		recordUnits(c, order+"/returns", firstLineUnits(1))
		wantStock(t, c, sku, 3, 0)
		restocked := recordUnits(c, order+"/returns", harness.M{"id": 1, "quantity": 1, "restock": true})
		wantStock(t, c, sku, 4, 0)
		reverseUnits(c, restocked)
		wantStock(t, c, sku, 3, 0)
		assert.Equal(t, []string{"restock_reversal", "restock", "shipment", "shipment_reversal", "shipment", "count"},
			harness.Strs(c.Admin().All("/stock/movements?sku="+sku), "kind"))
	})
}

func TestStockCountsOrdersFromBeforeTracking(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		sku := harness.Unique("sku")
		for status, quantity := range map[string]int{"cart": 1, "pending_payment": 2, "shipped": 4, "delivered": 8, "cancelled": 16} {
			skuOrder(c, status, skuLine(sku, quantity))
		}
		order := skuOrder(c, "paid", skuLine(sku, 10))
		early := recordUnits(c, order+"/shipments", firstLineUnits(3))
		countStock(c, sku, 8)
		wantStock(t, c, sku, 8, 9)

		late := recordUnits(c, order+"/shipments", firstLineUnits(1))
		reverseUnits(c, early)
		wantStock(t, c, sku, 7, 11) // the count saw the three units that never left

		c.Admin().Delete("/stock?sku=" + sku).Want(204)
		assert.Empty(t, c.Admin().All("/stock?sku="+sku))
		assert.Empty(t, c.Admin().All("/stock/reservations?sku="+sku))
		skuOrder(c, "pending_payment", skuLine(sku, 100))
		adjustStock(c, harness.M{"sku": sku, "delta": 2}).Want(201)
		reverseUnits(c, late)
		wantStock(t, c, sku, 2, 112)
		assert.Equal(t, []int{2, -7, -1, 8}, harness.Ints(c.Admin().All("/stock/movements?sku="+sku), "delta"))
	})
}

func TestOnlyAnOrderThatHoldsStockTimesOut(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, sku := c.Admin(), stocked(c, 1)
		admin.Get(skuOrder(c, "pending_payment", skuLine(harness.Unique("untracked"), 1))).Has(`{"due_at": null}`)

		order := skuOrder(c, "pending_payment", skuLine(sku, 1))
		var times struct {
			Due     time.Time `json:"due_at"`
			Updated time.Time `json:"updated_at"`
		}
		admin.Get(order).Decode(&times)
		assert.Equal(t, time.Hour, times.Due.Sub(times.Updated))
		makeDue(admin, order)
		awaitOrderStatus(t, c, order, "cancelled")

		// The unit is sold again, and the first buyer's money comes too late.
		skuOrder(c, "paid", skuLine(sku, 1))
		payByBank(c, order, 100).Want(201)
		admin.Get(order).Has(`{"status": "cancelled", "refund_due": 100}`)
		wantStock(t, c, sku, 1, 1)
	})
}

func TestAStockShortageNeverUndoesAPayment(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: lenientWorkflow}, func(t *testing.T, c *harness.Cluster) {
		admin, sku := c.Admin(), stocked(c, 1)
		calledOff := skuOrder(c, "cancelled", skuLine(sku, 1))
		wantStock(t, c, sku, 1, 0)
		carts := harness.Together(t, racers, func(int) string { return skuOrder(c, "cart", skuLine(sku, 1)) })
		answers := harness.Together(t, racers, func(i int) *harness.Response { return payByBank(c, carts[i], 100) })
		require.Equal(t, map[int]int{201: racers}, harness.Statuses(answers))
		assert.Len(t, admin.All("/orders?status=paid"), 1)
		for _, waiting := range admin.All("/orders?status=cart") {
			waiting.Has(`{"amount_paid": 100}`)
		}
		admin.Post(calledOff+"/apply/pay", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "out_of_stock"}]}`)
		wantStock(t, c, sku, 1, 1)
		requireVerified(t, c)
	})
}

func TestAVoidFreesStockInAStatusThatOtherTransitionsEnterToo(t *testing.T) {
	t.Parallel()
	const workflow = `initial: cart
states: {cart: {editable: true}, pending_payment: {}, paid: {}, shipped: {}, cancelled: {}, archived: {}}
transitions:
  checkout: {from: [cart], to: pending_payment}
  pay: {from: [pending_payment, cancelled], to: paid, effect: settle}
  ship: {from: [paid], to: shipped, effect: ship}
  cancel: {from: [pending_payment, paid], to: cancelled, effect: void}
  archive: {from: [cancelled], to: archived}
  unarchive: {from: [archived], to: cancelled}
  remind: {from: [cancelled], to: pending_payment}
  reopen: {from: [cancelled], to: cart}`
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: workflow}, func(t *testing.T, c *harness.Cluster) {
		sku := stocked(c, 5)
		order := skuOrder(c, "pending_payment", skuLine(sku, 2))
		for _, step := range []struct {
			transition string
			reserved   int
		}{
			{"cancel", 0},
			{"archive", 0},
			{"unarchive", 0},
			{"remind", 2},
			{"cancel", 0},
			{"reopen", 0},
			{"checkout", 2},
			{"cancel", 0},
			{"pay", 2},
			{"cancel", 0},
		} {
			c.Admin().Post(order+"/apply/"+step.transition, nil).Want(200)
			wantStock(t, c, sku, 5, step.reserved)
		}
		requireVerified(t, c)
	})
}

func TestStockFollowsAChangeOfWorkflow(t *testing.T) {
	t.Parallel()
	const (
		placedAtOnce = `initial: quote
states: {quote: {}, confirmed: {}, sent: {}}
transitions: {confirm: {from: [quote], to: confirmed}, send: {from: [confirmed], to: sent, effect: ship}}`
		editableQuotes = `initial: quote
states: {quote: {editable: true}, confirmed: {}, sent: {}}
transitions: {confirm: {from: [quote], to: confirmed}, send: {from: [confirmed], to: sent, effect: ship}}`
		neverShips = `initial: quote
states: {quote: {}, confirmed: {}, sent: {}}
transitions: {confirm: {from: [quote], to: confirmed}, send: {from: [confirmed], to: sent}}`
	)
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: placedAtOnce}, func(t *testing.T, c *harness.Cluster) {
		admin, sku := c.Admin(), stocked(c, 7)
		create := func(quantity int) *harness.Response {
			return admin.Post("/orders", harness.M{"currency": "EUR", "lines": []harness.M{skuLine(sku, quantity)}})
		}
		create(2).Want(201)
		admin.Post(create(4).Want(201).Location()+"/apply/confirm", nil).Want(200)
		create(2).Problem(409, "transition-blocked").Has(`{"blockers": [{"items": [{"wanted": 2, "available": 1}]}]}`)
		assert.Len(t, admin.All("/orders"), 2)

		for _, next := range []struct {
			workflow string
			reserved int
		}{{editableQuotes, 4}, {placedAtOnce, 6}, {neverShips, 0}} {
			c.WriteFile("workflow.yaml", next.workflow)
			for _, node := range c.Nodes {
				node.Restart()
			}
			wantStock(t, c, sku, 7, next.reserved)
			requireVerified(t, c)
		}
		assert.Contains(t, adjustStock(c, harness.M{"sku": sku, "count": 1}).Problem(409, "conflict").Str("detail"), "effect: ship")
		admin.Delete("/stock?sku=" + sku).Want(204)
	})
}

func TestVerifyNamesDamageToStock(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		for _, sku := range []string{"a", "b", "c", "d", "e", "f"} {
			countStock(c, sku, 5)
		}
		skuOrder(c, "paid", skuLine("c", 2))
		skuOrder(c, "shipped", skuLine("d", 1))
		c.Admin().Delete("/stock?sku=f").Want(204)
		requireVerified(t, c)
		for statement, named := range map[string]string{
			`UPDATE stock SET on_hand = 6 WHERE sku = 'a'`:      "SKU a: on_hand is 6, but its movements sum to 5",
			`UPDATE stock SET reserved = 1 WHERE sku = 'b'`:     "SKU b: reserved is 1, but its orders hold 0",
			`DELETE FROM stock_reservations WHERE order_id = 1`: "order 1: it reserves 0 of the SKU c, but should reserve 2",
			`INSERT INTO stock_reservations VALUES (2, 'd', 1)`: "order 2: it reserves 1 of the SKU d, but should reserve 0",
			`DELETE FROM stock WHERE sku = 'e'`:                 "SKU e: it has movements, but is gone",

			`INSERT INTO stock_movements (sku, kind, delta, on_hand, actor, created_at)
				VALUES ('f', 'tracking_ended', 1, 0, '', 0)`: "SKU f: movement",
		} {
			c.Exec(statement)
			result := c.Run("verify")
			assert.NotZero(t, result.Code)
			assert.Contains(t, result.Stdout, named)
		}
	})
}
