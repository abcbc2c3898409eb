package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// The example is generated and type-checked anew, so a schema that a generator cannot use fails here.
func TestAGeneratedTypeScriptClientDrivesAnOrder(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	testservers.Program(t, "node", "nodejs")
	npm := exec.CommandContext(t.Context(), testservers.Program(t, "npm", "npm"), "start", "--silent")
	npm.Dir = filepath.Join(harness.Root(t), "examples", "typescript")
	if _, err := os.Stat(filepath.Join(npm.Dir, "node_modules", "openapi-typescript")); err != nil {
		testservers.Skip(t, "the example's packages are missing: run `npm ci` in examples/typescript")
	}

	c := harness.Shared(t, harness.SQLite)
	npm.Env = append(os.Environ(), "ORDERD_URL="+c.Node(0).URL, "ORDERD_KEY="+c.AdminKey, "FORCE_COLOR=0")
	output, err := npm.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), `pending_payment
paid
shipped
delivered
409 blocked by wrong_status
409 the order is at version 5
1 2 3 4 5
`)
}
