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

	valid := harness.Result{Stdout: "good.yaml is valid: 4 states, 3 transitions.\n"}
	valid.Stderr = `warning: good.yaml:5: a paid order can end in "paid" without being shipped or voided; ` +
		"give a transition on its way effect: ship or effect: void\n"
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
