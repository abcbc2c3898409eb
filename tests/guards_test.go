package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// logged counts how often the cluster's logs have a text.
func logged(c *harness.Cluster, text string) (times int) {
	for _, node := range c.Nodes {
		times += strings.Count(node.Log(), text)
	}
	return times
}

const guardedWorkflow = `initial: cart
states: {cart: {editable: true}, placed: {}, old: {retired: true}}
transitions:
  two_each:
    from: [cart, old]
    to: placed
    guards: [{code: too_many, require: "all(values(groupBy(lines, .sku)), sum(#, .quantity) <= 2)", message: Two each.}]
  every_pair:
    from: [cart]
    to: placed
    guards: [{code: twice, require: "all(lines, let mine = .id; count(lines, .id == mine) == 1)", message: Twice.}]
  at_home:
    from: [cart]
    to: placed
    guards: [{code: abroad, require: contact.shipping_address.country == "DE", message: Abroad.}]
`

func TestGuardsCompareByValueAndHaveABudget(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{Workflow: guardedWorkflow})
	apply := func(transition string, members harness.M) *harness.Response {
		return c.Admin().Post(c.Order("cart", members)+"/apply/"+transition, nil)
	}
	line := func(sku string) harness.M {
		return harness.M{"sku": sku, "name": "Mug", "quantity": 2, "unit_price": 1}
	}

	apply("two_each", harness.M{"lines": []harness.M{line("A"), line("B")}}).Want(200)
	apply("two_each", harness.M{"lines": []harness.M{line("A"), line("A")}}).Problem(409, "transition-blocked")
	apply("at_home", nil).Problem(409, "transition-blocked")
	apply("at_home", harness.M{"contact": harness.M{"shipping_address": harness.M{"country": "de"}}}).Want(200)
	apply("every_pair", harness.M{"lines": slices.Repeat([]harness.M{line("A")}, 100)}).Want(200)
	assert.Zero(t, c.Metric("orderd_guard_errors_total"))

	many := make([]harness.M, 1000)
	for i := range many {
		many[i] = line(harness.Unique("sku"))
	}
	apply("two_each", harness.M{"lines": many}).Want(200)
	apply("every_pair", harness.M{"lines": many}).Problem(409, "transition-blocked")
	harness.Eventually(t, "the log names the cause", func() bool { return logged(c, "visits more than 20000 items") == 1 })
}

func TestATimerThatABrokenGuardBlockedFiresOnceTheGuardIsFixed(t *testing.T) {
	t.Parallel()
	broken := strings.Replace(expiringWorkflow("1h"), "!(metadata.keep ?? false)", "metadata.missing.keep != true", 1)
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1, Workflow: broken}, func(t *testing.T, c *harness.Cluster) {
		order, node := c.Order("pending_payment"), c.Node(0)
		makeDue(c.Admin(), order)
		awaitOverdue(t, c, order)
		assert.Positive(t, c.Metric("orderd_guard_errors_total"))
		harness.Eventually(t, "the log names the guard", func() bool { return logged(c, "metadata.missing.keep") == 1 })

		node.Kill()
		node.Flags = []string{"--workflow", c.WriteFile("fixed.yaml", expiringWorkflow("1h"))}
		require.NoError(t, node.TryStart())
		awaitOrderStatus(t, c, order, "cancelled").Has(`{"attention": []}`)
	})
}

func TestATimeoutsConditionMustHoldAtBothEnds(t *testing.T) {
	t.Parallel()
	flow := strings.Replace(expiringWorkflow("1h"), "apply: expire}", "apply: expire, when: metadata.hurry == true}", 1)
	c := harness.Start(t, harness.SQLite, harness.Options{Workflow: flow})
	hurry := harness.M{"metadata": harness.M{"hurry": true}}
	c.Admin().Get(c.Order("pending_payment")).Has(`{"due_at": null}`)

	spared, expired := c.Order("pending_payment", hurry), c.Order("pending_payment", hurry)
	assert.NotEmpty(t, c.Admin().Get(spared).Str("due_at"))
	c.Admin().Patch(spared, `{"version": 2, "metadata": {"hurry": false}, "due_at": "2019-01-01T00:00:00Z"}`).Want(200)
	makeDue(c.Admin(), expired)
	awaitOrderStatus(t, c, expired, "cancelled")
	harness.Eventually(t, "the other timer rests", func() bool {
		return c.QueryInt(`SELECT count(*) FROM orders WHERE timer_at > due_at`) == 1
	})
	c.Admin().Get(spared).Has(`{"status": "pending_payment", "version": 3, "attention": []}`)
}

func TestWorkflowCheckComparesWithStoredOrders(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		c.Order("shipped")
		assert.Zero(t, c.Run("workflow", "check", "--db", c.DB).Code)
		lacking := c.Run("workflow", "check", c.WriteFile("shop.yaml", expiringWorkflow("1h")), "--db", c.DB)
		assert.Equal(t, 1, lacking.Code)
		assert.Contains(t, lacking.Stderr, "states lacks: shipped")
	})
}
