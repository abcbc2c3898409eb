package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestEveryMistakeInTheConfigFileIsReportedInOneForm(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	for text, says := range map[string]string{
		"db: a\n\tkv: b\n":                   `2: not valid YAML`,
		"db: a\ndb: b\n":                     `2: the file has "db" twice`,
		"lisen: a\nlock_wait: soon\nkv: [a]": `1: unknown key "lisen".*\no.yaml:2: lock_wait: .*\no.yaml:3: kv must be a single value.*\nRun`,
		"limits:\n  a: 60\n":                 `2: the limit a must be a mapping`,
		"route_limits:\n  GET /x: free\n":    `2: there is no route`,
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "o.yaml"), []byte(text), 0o600))
		result := harness.Run(t, dir, nil, "--listen", "127.0.0.1:0", "--config", "o.yaml")
		assert.NotZero(t, result.Code)
		assert.Regexp(t, `(?m)^orderd: o.yaml:`+says, result.Stderr)
	}
}
