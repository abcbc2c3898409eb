package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func exampleWorkflow(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(harness.Root(t), "examples", "workflow.yaml"))
	require.NoError(t, err)
	return string(text)
}

func TestTheExampleWorkflowRunsAShop(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: exampleWorkflow(t)}, func(t *testing.T, c *harness.Cluster) {
		ada, shop, support, warehouse := c.Customer("ada"), c.As("backend"), c.As("support"), c.As("warehouse")
		wallet := c.Wallet("ada", 150_000)
		order := c.Order("pending_payment", harness.M{"customer_id": "ada"})
		apply := func(who harness.Client, transition string) *harness.Response {
			return who.Post(order+"/apply/"+transition, nil)
		}

		// Ada goes back to the cart for something larger.
		piano := harness.M{"version": 2, "lines": []harness.M{{"name": "Piano", "quantity": 1, "unit_price": 120_000}}}
		shop.Patch(order, piano).Problem(409, "not-editable")
		apply(ada, "back_to_cart").Want(200).Has(`{"status": "cart", "due_at": null}`)
		piano["version"] = 3
		shop.Patch(order, piano).Want(200)
		requireDueIn(t, apply(ada, "checkout").Want(200), time.Hour)

		// A self-transition is a change like any other, and starts the timeout again.
		requireDueIn(t, apply(support, "extend").Want(200).Has(`{"status": "pending_payment", "version": 6}`), time.Hour)
		apply(shop, "expire").Problem(403, "forbidden")
		assert.Contains(t, apply(shop, "teleport").Problem(400, "unknown-transition").Value("known"), "request_return")
		ada.Post(order+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}).Want(200).Has(`{"status": "paid", "due_at": null}`)

		warehouse.Get(order).Has(`{"transitions": [{"name": "ship", "blockers": [{"code": "needs_approval"}]}]}`)
		apply(c.Admin(), "ship").Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "needs_approval"}]}`)
		apply(support, "approve").Want(200)
		apply(warehouse, "ship").Want(200)
		delivered := apply(warehouse, "deliver").Want(200)
		requireDueIn(t, delivered, 720*time.Hour)

		// A guard reads metadata, which Ada cannot, and the role.
		shop.Patch(order, harness.M{"version": delivered.Int("version"), "metadata": harness.M{"final_sale": true}}).Want(200)
		ada.Get(order).Has(`{"transitions": [{"name": "request_return", "blockers": [{"code": "final_sale"}]}]}`)
		apply(ada, "request_return").Problem(409, "transition-blocked")
		apply(support, "request_return").Want(200)
		apply(warehouse, "accept_return").Want(200).Has(`{"status": "returned", "amount_refunded": 120000, "refund_due": 0, "transitions": []}`)
		ada.Get(wallet).Has(`{"balance": 150000}`)

		for from, to := range map[string]string{"pending_payment": "cancelled", "delivered": "completed"} {
			left := c.Order(from)
			makeDue(shop, left)
			awaitOrderStatus(t, c, left, to)
		}

		// No timer moves an order that was paid by card, yet its returns close.
		byCard := c.Order("pending_payment", harness.M{"customer_id": "ada"})
		shop.Post(byCard+"/payments", harness.M{"provider": "card", "external_id": "c", "amount": 2400, "currency": "EUR"}).Want(201)
		shop.Post(byCard+"/apply/ship", nil).Want(200)
		shop.Post(byCard+"/apply/deliver", nil).Want(200)
		ada.Get(byCard).Has(`{"transitions": [{"name": "request_return", "blockers": []}]}`)
		makeDue(shop, byCard)
		ada.Post(byCard+"/apply/request_return", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "return_window_closed"}]}`)
		shop.Post(byCard+"/apply/complete", nil).Want(200)

		described := ada.Get("/workflow").Want(200)
		described.Items("states")[1].Has(`{"name": "pending_payment", "timeout": {"after_ms": 3600000, "apply": "expire"}}`)
		assert.Contains(t, ada.Get("/workflow?format=mermaid").Want(200).Body, "pending_payment --> cancelled: expire (after 1h)\n")
		assert.Contains(t, ada.Get("/workflow?format=dot").Want(200).Body, `"paid" -> "approved" [label="approve"];`)
		ada.Get("/workflow?format=png").Problem(400, "invalid-request")
	})
}

func TestATimeoutThatStaysInItsStateFiresOnceAndStartsAgain(t *testing.T) {
	t.Parallel()
	reminding := strings.Replace(expiringWorkflow("24h"), "apply: expire", "apply: remind", 1) +
		`  remind: {from: pending_payment, to: pending_payment, guards: {code: timer_only, require: role == "timer", message: Not by hand.}}`
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: reminding}, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), c.Order("pending_payment")
		admin.Post(order+"/apply/remind", nil).Problem(409, "transition-blocked")
		for _, version := range []int{4, 6} {
			makeDue(admin, order)
			harness.Eventually(t, "the reminder fires", func() bool { return admin.Get(order).Int("version") >= version })
			requireDueIn(t, admin.Get(order).Has(harness.M{"status": "pending_payment", "version": version}), 24*time.Hour)
		}
	})
}

func TestAWorkflowThatDoesNotFitStopsTheStart(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		order, node := c.Order("shipped"), c.Node(0)
		node.Kill()
		startWith := func(workflow string) error {
			node.Flags = []string{"--workflow", c.WriteFile("shop.yaml", workflow)}
			return node.TryStart()
		}
		require.ErrorContains(t, startWith(expiringWorkflow("soon")), `shop.yaml:4: after is "soon"`)
		require.ErrorContains(t, startWith(expiringWorkflow("1h")), "shop.yaml:3: stored orders have statuses that states lacks: shipped")
		require.NoError(t, startWith(exampleWorkflow(t)))
		requireDueIn(t, c.Admin().Post(order+"/apply/deliver", nil).Want(200), 720*time.Hour)
	})
}

func TestWorkflowCommands(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	broken := strings.NewReplacer("to: paid", "to: gone", "[backend]}", "[boss]}").Replace(expiringWorkflow("1h"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "bad.yaml"), []byte(broken), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "good.yaml"), []byte(expiringWorkflow("1h")), 0o600))
	run := func(env []string, args ...string) harness.Result {
		return harness.Run(t, dir, env, append([]string{"workflow"}, args...)...)
	}

	valid := harness.Result{Stdout: "good.yaml is valid: 4 states, 3 transitions.\n", Stderr: `warning: good.yaml:5: a paid order can end in "paid" ` +
		"without being shipped or voided; give a transition on its way effect: ship or effect: void\n"}
	assert.Empty(t, run(nil, "check").Stderr)
	assert.Equal(t, valid, run(nil, "check", "good.yaml"))
	assert.Equal(t, valid, run(nil, "check", "--workflow", "good.yaml"))
	assert.Equal(t, valid, run([]string{"ORDERD_WORKFLOW=good.yaml"}, "check"))

	bad := run(nil, "check", "bad.yaml")
	assert.Equal(t, 1, bad.Code)
	assert.Regexp(t, `bad.yaml:8: unknown role "boss".*\n.*bad.yaml:9: unknown state "gone"`, bad.Stderr)
	assert.Contains(t, run(nil, "check", "none.yaml").Stderr, "none.yaml: no such file")

	assert.Contains(t, run(nil, "diagram", "good.yaml", "--format", "dot").Stdout, `[label="expire (after 1h)"]`)
	manual, err := os.ReadFile(filepath.Join(harness.Root(t), "docs", "workflows.md"))
	require.NoError(t, err)
	assert.Contains(t, string(manual), "```mermaid\n"+run(nil, "diagram").Stdout+"```")
}
