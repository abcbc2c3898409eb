package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const twoWaysToShip = `
initial: cart
states: {cart: {editable: true}, pending_payment: {}, paid: {}, held: {}, posted: {}, collected: {}, cancelled: {}}
transitions:
  checkout: {from: cart, to: pending_payment}
  pay: {from: pending_payment, to: paid, effect: settle}
  post:
    from: paid
    to: posted
    roles: [warehouse]
    effect: ship
    guards: {code: label, require: metadata.wait != true || open_units > 0, message: The label is missing.}
  collect:
    from: paid
    to: collected
    roles: [support]
    effect: ship
    guards: {code: counter, require: metadata.wait != true, message: The counter is closed.}
  hold:
    from: paid
    to: held
    guards: {code: half, require: 'fulfillment == "partial" && lines[0].shipped == 1 && amount_returned == 0', message: Not half.}
  release: {from: held, to: paid}
  recall: {from: posted, to: paid}
  cancel: {from: [paid, held, posted], to: cancelled, effect: void}
`

func TestRecordsFollowTheShopsOwnWorkflow(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: twoWaysToShip}, func(t *testing.T, c *harness.Cluster) {
		admin, warehouse := c.Admin(), c.As("warehouse")
		apply := func(order, transition string) *harness.Response { return admin.Post(order+"/apply/"+transition, nil) }

		// Of several ship transitions, the caller's own goes first, and then the first in the file.
		for role, status := range map[string]string{"support": "collected", "warehouse": "posted", "admin": "posted"} {
			order := c.Order("paid")
			c.As(role).Keyed().Post(order+"/shipments", nil).Want(201)
			admin.Get(order).Has(harness.M{"status": status})
		}
		c.As("backend").Keyed().Post(c.Order("paid")+"/shipments", nil).Problem(403, "forbidden")

		// If all are blocked, the record stands, and a later write tries again.
		order := c.Order("paid", harness.M{"metadata": harness.M{"wait": true}})
		wantBlockedBy(c.As("support").Keyed().Post(order+"/shipments", nil), "counter")
		warehouse.Keyed().Post(order+"/shipments", nil).Want(201)
		admin.Get(order).Has(`{"status": "paid", "fulfillment": "complete", "version": 4}`)
		admin.Patch(order, `{"version": 4, "metadata": null}`).Want(200).Has(`{"status": "posted", "version": 6}`)

		// Such an order can come back to a ship transition, where its last parcel can be reversed.
		apply(order, "recall").Want(200).Has(`{"status": "paid"}`)
		admin.Post(fmt.Sprint(order, "/shipments/", admin.All(order + "/shipments")[0].Int("id"), "/reversal"), nil).Want(201)
		admin.Get(order).Has(`{"fulfillment": "none", "lines": [{"shipped": 0}]}`)

		// Guards see the counts. An order on hold ships nothing, and closes once it is released.
		wantBlockedBy(apply(order, "hold"), "half")
		admin.Post(order+"/shipments", unitsOf(1, 1)).Want(201)
		apply(order, "hold").Want(200)
		wantBlockedBy(admin.Post(order+"/shipments", unitsOf(1, 1)), "wrong_status")
		admin.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		admin.Get(order).Has(`{"status": "held"}`)
		apply(order, "release").Want(200).Has(`{"status": "posted"}`)

		// A void after shipping is not blocked. It owes everything back, so a return adds nothing.
		apply(order, "cancel").Want(200).Has(`{"lines": [{"shipped": 1, "cancelled": 1}]}`)
		admin.Post(order+"/returns", withMember(unitsOf(1, 1), "amount", 1)).Problem(422, "amount-out-of-range")
		admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 0, "tax": 0}`)

		// Units that a transition shipped stay shipped when an earlier parcel is reversed.
		order = c.Order("paid")
		shipment := admin.Post(order+"/shipments", unitsOf(1, 1)).Want(201).Location()
		apply(order, "post").Want(200)
		apply(order, "recall").Want(200)
		admin.Post(shipment+"/reversal", nil).Want(201)
		admin.Get(order).Has(`{"fulfillment": "partial", "lines": [{"shipped": 1}]}`)
		requireVerified(t, c)
	})
}

func TestTheExampleWorkflowGivesBackOnlyWhatCameBack(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: exampleWorkflow(t)}, func(t *testing.T, c *harness.Cluster) {
		ada, shop, support, warehouse := c.Customer("ada"), c.As("backend"), c.As("support"), c.As("warehouse")
		wallet := c.Wallet("ada", 150_000)
		order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
		apply := func(who harness.Client, transition string) *harness.Response {
			return who.Post(order+"/apply/"+transition, nil)
		}

		// Ada goes back to the cart for something larger.
		piano := harness.M{"version": 2, "lines": []harness.M{itemLine(1, 120_000), itemLine(2, 1200)}}
		shop.Patch(order, piano).Problem(409, "not-editable")
		apply(ada, "back_to_cart").Want(200).Has(`{"status": "cart", "due_at": null}`)
		shop.Patch(order, withMember(piano, "version", 3)).Want(200).Has(`{"lines": [{"id": 2}, {"id": 3}]}`)
		requireDueIn(t, apply(ada, "checkout").Want(200), time.Hour)

		// A self-transition is a change like any other, and starts the timeout again.
		requireDueIn(t, apply(support, "extend").Want(200).Has(`{"status": "pending_payment", "version": 6}`), time.Hour)
		apply(shop, "expire").Problem(403, "forbidden")
		assert.Contains(t, apply(shop, "teleport").Problem(400, "unknown-transition").Value("known"), "request_return")
		ada.Post(order+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).Want(200).Has(`{"status": "paid", "due_at": null}`)

		warehouse.Get(order).Has(`{"transitions": [{"name": "ship", "blockers": [{"code": "needs_approval"}]}]}`)
		wantBlockedBy(warehouse.Post(order+"/shipments", unitsOf(3, 2)), "needs_approval")
		apply(support, "approve").Want(200)
		warehouse.Post(order+"/shipments", unitsOf(3, 2)).Want(201)
		wantBlockedBy(apply(ada, "cancel"), "partly_shipped")
		warehouse.Post(order+"/shipments", unitsOf(2, 1)).Want(201)
		delivered := apply(warehouse, "deliver").Want(200)
		requireDueIn(t, delivered, 720*time.Hour)

		// A guard reads metadata, which Ada cannot, and the role.
		shop.Patch(order, harness.M{"version": delivered.Int("version"), "metadata": harness.M{"final_sale": true}}).Want(200)
		wantBlockedBy(apply(ada, "request_return"), "final_sale")
		apply(support, "request_return").Want(200)
		wantBlockedBy(apply(warehouse, "accept_return"), "nothing_returned")
		warehouse.Post(order+"/returns", unitsOf(3, 1)).Want(201)
		apply(warehouse, "accept_return").Want(200).Has(`{"status": "returned", "amount_refunded": 0, "refund_due": 1200}`)
		refundFirstPayment(c, order, 1200)
		ada.Get(wallet).Has(`{"balance": 28800}`)

		// Lines that a record has named stay as they are, even back in the cart.
		order = c.Order("pending_payment")
		shop.Post(order+"/cancellations", unitsOf(1, 1)).Want(201)
		version := apply(shop, "back_to_cart").Want(200).Int("version")
		shop.Patch(order, withMember(piano, "version", version)).Problem(409, "not-editable")

		byCard := orderOfLines(c, "shipped", itemLine(1, 100))
		shop.Post(byCard+"/apply/deliver", nil).Want(200)
		for left, to := range map[string]string{c.Order("pending_payment"): "cancelled", byCard: "completed"} {
			makeDue(shop, left)
			awaitOrderStatus(t, c, left, to)
		}

		ada.Get("/workflow").Want(200).Items("states")[1].Has(`{"name": "pending_payment", "timeout": {"after_ms": 3600000, "apply": "expire"}}`)
		assert.Contains(t, ada.Get("/workflow?format=mermaid").Want(200).Body, "pending_payment --> cancelled: expire (after 1h)\n")
		assert.Contains(t, ada.Get("/workflow?format=dot").Want(200).Body, `"paid" -> "approved" [label="approve"];`)
		ada.Get("/workflow?format=png").Problem(400, "invalid-request")
		assert.Empty(t, c.Run("workflow", "check", c.WriteFile("example.yaml", exampleWorkflow(t))).Stderr)
	})
}

func TestOrdersThatAnOlderVersionShippedTakeReturns(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := oldShop(t, setup)
		c.StartAll()
		admin := c.Admin()
		for _, order := range []string{"/orders/4", "/orders/5"} {
			// Two mugs of 1000, a delivery of 500 that was an item like any other, and a voucher of 100.
			admin.Get(order).Has(`{"fulfillment": "complete",
				"lines": [{"id": 1, "shipped": 2}, {"shipped": 1}, {"kind": "discount", "shipped": 0}]}`)
			admin.Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 960}`)
			wantUnitsLeft(t, admin.Post(order+"/returns", unitsOf(1, 2)), 1, 1)
			admin.Get(order).Has(`{"refund_due": 960, "lines": [{"shipped": 2, "returned": 1}, {"shipped": 1}, {}]}`)
		}
		assert.Equal(t, 2, c.QueryInt(`SELECT count(*) FROM orders WHERE fulfillment <> 'none'`))
		admin.Post("/orders/3/shipments", unitsOf(1, 1)).Want(201)
		requireVerified(t, c)
	})
}

func TestAWorkflowWithoutTheShipEffectWorksUntilItGainsIt(t *testing.T) {
	t.Parallel()
	before := readFile(t, harness.Root(t), "tests/testdata/workflow-0.1.yaml")
	after := strings.Replace(before, "    to: shipped\n", "    to: shipped\n    effect: ship\n", 1)
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1, Workflow: before}, func(t *testing.T, c *harness.Cluster) {
		admin, node := c.Admin(), c.Node(0)
		restart := func(workflow string) {
			node.Flags = []string{"--workflow", c.WriteFile("shop.yaml", workflow)}
			node.Restart()
		}

		// Its accept_return voids an order that has shipped, and gives everything back.
		wallet, voided := c.Wallet("ada", 2400), c.Order("pending_payment", harness.M{"customer_id": "ada"})
		admin.Post(voided+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).Want(200)
		for i, transition := range []string{"ship", "deliver", "request_return", "accept_return"} {
			admin.Post(voided+"/apply/"+transition, nil).Want(200).Has(harness.M{"version": 5 + i + i/3, "fulfillment": "none"})
		}
		admin.Get(wallet).Has(`{"balance": 2400}`)

		paid, shipped := c.Order("paid"), c.Order("shipped")
		wantBlockedBy(c.As("warehouse").Post(paid+"/shipments", unitsOf(1, 1)), "wrong_status")
		wantUnitsLeft(t, admin.Post(paid+"/cancellations", unitsOf(1, 1)), 1, 0)
		wantUnitsLeft(t, admin.Post(shipped+"/returns", unitsOf(1, 1)), 1, 0)

		const past = `{"reference":"%[1]s","status":"%[1]s","created_at":"2026-01-02T10:00:00Z","currency":"EUR",` +
			`"lines":[{"name":"Mug","quantity":2,"unit_price":100}]}` + "\n"
		mustImport(t, c, "orders", fmt.Sprintf(past, "delivered")+fmt.Sprintf(past, "paid"), "--workflow", c.WriteFile("shop.yaml", before))

		restart(after)
		for reference, fulfillment := range map[string]string{"delivered": "complete", "paid": "none"} {
			imported, _ := byReference(t, c, reference)
			imported.Has(harness.M{"fulfillment": fulfillment})
		}
		admin.Get(shipped).Has(`{"version": 4, "fulfillment": "complete", "lines": [{"shipped": 2}]}`)
		admin.Post(shipped+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 1200}`)
		admin.Post(voided+"/returns", unitsOf(1, 2)).Want(201).Has(`{"amount": 0}`)
		admin.Post(paid+"/shipments", unitsOf(1, 1)).Want(201)

		// A later start does not walk the orders again: it would mark this one.
		unmarked := c.Order("shipped")
		c.Exec(`UPDATE orders SET fulfillment = 'none' WHERE id = ?`, harness.ID(unmarked))
		restart(after)
		admin.Get(unmarked).Has(`{"fulfillment": "none"}`)

		// The effect goes, a half shipped order passes, and the effect comes back.
		restart(before)
		admin.Post(paid+"/apply/ship", nil).Want(200).Has(`{"fulfillment": "partial"}`)
		restart(after)
		admin.Get(paid).Has(`{"version": 5, "fulfillment": "complete", "lines": [{"shipped": 2}]}`)
		requireVerified(t, c)
		admin.Post(paid+"/returns", unitsOf(1, 2)).Want(201)
		requireVerified(t, c)
	})
}
