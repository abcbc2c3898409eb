package tests

import (
	"testing"

	"orderd/tests/harness"
)

// Here only an admin may pay, a guard can hold a payment back, and an order can go back from paid and cancelled.
const reopeningWorkflow = `
initial: cart
states: {cart: {editable: true}, pending_payment: {}, paid: {}, cancelled: {}}
transitions:
  checkout: {from: [cart], to: pending_payment, roles: [backend]}
  pay:
    from: [pending_payment]
    to: paid
    roles: [admin]
    effect: settle
    guards:
      - {code: on_hold, require: metadata.hold != true, message: The order is under review.}
  cancel: {from: [pending_payment, paid], to: cancelled, roles: [backend], effect: void}
  edit: {from: [paid, cancelled], to: cart, roles: [backend]}
  reopen: {from: [paid, cancelled], to: pending_payment, roles: [backend]}
`

func TestPaymentsUnderAShopsWorkflow(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Workflow: reopeningWorkflow}, func(t *testing.T, c *harness.Cluster) {
		moneyCases(t, c, map[string]func(*testing.T, *harness.Cluster){
			"a guard delays settling and keeps the payment": func(_ *testing.T, c *harness.Cluster) {
				order := c.Order("pending_payment", harness.M{"metadata": harness.M{"hold": true}})
				bankPays(c, order, 2400)
				c.Admin().Get(order).Has(`{"status": "pending_payment", "version": 3, "amount_paid": 2400, "amount_due": 0}`)
				c.As("backend").Patch(order, harness.M{"version": 3, "metadata": harness.M{"hold": nil}}).Want(200).
					Has(`{"status": "paid", "version": 5}`)
			},
			"a blocked pay takes nothing from the wallet": func(t *testing.T, c *harness.Cluster) {
				customer, wallet := newPurse(c, 2400)
				order := c.Order("pending_payment", harness.M{"customer_id": customer, "metadata": harness.M{"hold": true}})
				c.Admin().Post(order+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).
					Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "on_hold"}]}`)
				wantLedger(t, c, wallet, 2400, 1)
			},
			"going back makes the total due again": func(_ *testing.T, c *harness.Cluster) {
				for _, status := range []string{"paid", "cancelled"} {
					for _, back := range []string{"edit", "reopen"} {
						c.Admin().Post(c.Order(status)+"/apply/"+back, nil).Want(200).Has(`{"amount_due": 2400}`)
					}
				}
			},
			"a late payment settles a reopened order": func(_ *testing.T, c *harness.Cluster) {
				order := c.Order("cancelled")
				bankPays(c, order, 2400)
				c.Admin().Post(order+"/apply/reopen", nil).Want(200).Has(`{"status": "paid", "refund_due": 0, "attention": []}`)
			},
			"an edited order is due only the difference": func(t *testing.T, c *harness.Cluster) {
				order, wallet := dueOrder(c, 5000)
				pay := harness.M{"wallet_id": harness.ID(wallet)}
				c.Admin().Post(order+"/apply/pay", pay).Want(200)
				edited := c.Admin().Post(order+"/apply/edit", nil).Want(200).Has(`{"attention": ["paid_early"]}`)
				c.Admin().With("If-Match", edited.Header.Get("ETag")).Patch(order, costing(3000)).Want(200)
				c.Admin().Post(order+"/apply/checkout", nil).Want(200).Has(`{"status": "pending_payment", "amount_due": 600}`)
				c.Admin().Post(order+"/apply/pay", pay).Want(200).Has(`{"amount_paid": 3000}`)
				wantLedger(t, c, wallet, 2000, 3)
			},
		})
	})
}

func TestANewWorkflowThatLetsACancelledOrderBePaidDoesNotMakeItFree(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{Workflow: `
initial: cart
states: {cart: {editable: true}, paid: {}, cancelled: {}}
transitions:
  cancel: {from: [cart], to: cancelled, roles: [backend], effect: void}
  pay: {from: [cancelled], to: paid, roles: [customer], effect: settle}
`})
	order := c.Order("cart", harness.M{"customer_id": "ann"})
	c.Admin().Post(order+"/apply/cancel", nil).Want(200)
	c.Exec(`UPDATE orders SET settlement = 'voided'`) // as the built-in workflow would have left it
	c.Admin().Get(order).Has(`{"amount_due": 2400}`)
	c.Customer("ann").Post(order+"/apply/pay", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "payment_due"}]}`)
}

func TestGuardsSeeWholeNumbersAndCountLines(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{Workflow: `
initial: cart
states: {cart: {editable: true}, done: {}}
transitions:
  finish:
    from: [cart]
    to: done
    roles: [backend]
    guards:
      - {code: even, require: metadata.n % 2 == 1 && metadata.ratio < 1, message: It is even.}
      - {code: not_two, require: len(lines) == 2, message: It takes two.}
`})
	line := `{"name": "{\"sku\":", "quantity": 1, "unit_price": 1}`
	create := func(n, lines string) *harness.Response {
		return c.Admin().Post("/orders", `{"currency": "EUR", "metadata": {"n": `+n+`, "ratio": 0.5}, "lines": [`+lines+`]}`).Want(201)
	}
	create("9007199254740993", line+","+line).Has(`{"transitions": [{"blockers": []}]}`)
	create("9007199254740992", line).Has(`{"transitions": [{"blockers": [{"code": "even"}, {"code": "not_two"}]}]}`)
}
