package tests

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

func TestTheAlertForRefusedStripeEvents(t *testing.T) {
	t.Parallel()
	promtool := testservers.Program(t, "promtool", "prometheus")
	output, err := exec.CommandContext(t.Context(), promtool, "test", "rules", filepath.Join(harness.Root(t), "deploy", "alerts_test.yml")).
		CombinedOutput()
	require.NoError(t, err, "%s", output)
}
