package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// manualBlocks returns the code blocks of one language on a page of the manual.
func manualBlocks(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text := readFile(t, harness.Root(t), "docs/"+page)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	require.NotEmpty(t, blocks)
	return blocks
}

func TestTheManualsCurlLinesDoWhatTheySay(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"api.md", "orders.md", "articles.md"} {
		t.Run(page, func(t *testing.T) {
			_, _, run := newUser(t)
			replay(t, run, strings.Join(manualBlocks(t, page, "sh"), ""))
		})
	}
}

func TestTheManualShowsAWholeOrder(t *testing.T) {
	_, _, run := newUser(t)
	var shown, got map[string]any
	require.NoError(t, json.Unmarshal([]byte(manualBlocks(t, "orders.md", "json")[0]), &shown))
	created := run(manualBlocks(t, "orders.md", "sh")[0])
	require.NoError(t, json.NewDecoder(strings.NewReader(created)).Decode(&got))
	for _, varying := range []string{"created_at", "updated_at", "payment_key"} {
		require.Contains(t, shown, varying)
		shown[varying] = got[varying]
	}
	require.Equal(t, got, shown)
}

func TestAnotherModuleImportsThePackagesAsTheManualSays(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	c := harness.Shared(t, harness.SQLite)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(manualBlocks(t, "go.md", "go")[0]), 0o600))

	script := strings.Join(manualBlocks(t, "go.md", "sh"), "")
	shell := exec.CommandContext(t.Context(), "/bin/sh", "-ec", strings.Replace(script, "../orderd", `"$CLONE"`, 1))
	shell.Dir = dir
	// The module cache has all that it needs, as this test was built from the same modules.
	shell.Env = append(os.Environ(), "CLONE="+harness.Root(t), "GOPROXY=off", "GOSUMDB=off",
		"ORDERD_URL="+c.Node(0).URL, "ORDERD_KEY="+c.As("backend").Token)
	var stderr strings.Builder
	shell.Stderr = &stderr
	output, err := shell.Output()
	require.NoError(t, err, stderr.String())
	require.Equal(t, manualBlocks(t, "go.md", "text")[0], string(output))
}
