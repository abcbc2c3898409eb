package tests

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	const file = "\ufeff# as an editor on Windows saves it\r\ncors_origins:\r\n  - https://file.example\r\nlock_wait: 0\r\n"
	variable, flag := []string{"ORDERD_CORS_ORIGINS=https://variable.example"}, []string{"--cors-origins", "https://flag.example"}
	for name, scenario := range map[string]struct {
		winner  string
		options harness.Options
	}{
		"file":           {"file", harness.Options{Config: file}},
		"empty variable": {"file", harness.Options{Config: file, Env: []string{"ORDERD_CORS_ORIGINS="}}},
		"variable":       {"variable", harness.Options{Config: file, Env: variable}},
		"flag":           {"flag", harness.Options{Config: file, Env: variable, Flags: flag}},
	} {
		t.Run(name, func(t *testing.T) {
			c := harness.Start(t, harness.SQLite, scenario.options)
			for _, source := range []string{"file", "variable", "flag"} {
				answer := c.Anonymous().With("Origin", "https://"+source+".example").Get("/healthz")
				require.Equal(t, source == scenario.winner, answer.Header.Get("Access-Control-Allow-Origin") != "", source)
			}
		})
	}
}

func TestABadSettingStopsTheStartAndIsNamed(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	for name, scenario := range map[string]struct{ args, variable, file, says string }{
		"unknown key":          {file: "lock_wait: 1s\n\nlock_wiat: 2s\n", says: `orderd.yaml:3.*lock_wiat`},
		"key set twice":        {file: "lock_wait: 1s\nlock_wait: 2s\n", says: `orderd.yaml.*2.*lock_wait`},
		"bad value in file":    {file: "\nlock_wait: soon\n", says: `orderd.yaml:2.*lock_wait`},
		"file is not YAML":     {file: "listen: [\n", says: `orderd.yaml`},
		"file is missing":      {args: "--config gone.yaml", says: `gone.yaml`},
		"unknown flag":         {args: "--lock-wiat 1s", says: `--lock-wiat`},
		"negative wait":        {args: "--lock-wait=-1s", says: `--lock-wait`},
		"bad variable":         {variable: "ORDERD_LOCK_WAIT=soon", says: `ORDERD_LOCK_WAIT`},
		"short admin key":      {variable: "ORDERD_ADMIN_KEY=" + strings.Repeat("k", 23), says: `ORDERD_ADMIN_KEY.*24`},
		"origin with a path":   {args: "--cors-origins https://shop.example/cart", says: `shop.example/cart`},
		"bad network":          {args: "--trusted-proxies 10.0.0.0/33", says: `10.0.0.0/33`},
		"address in use":       {args: "--listen " + taken.Addr().String(), says: taken.Addr().String()},
		"folder is missing":    {args: "--db gone/orderd.db", says: `gone`},
		"not a database":       {args: "--db orderd.yaml", file: "# " + strings.Repeat("text ", 100), says: `orderd.yaml.*database`},
		"a URL with a typo":    {args: "--db postgres:/ann:hunter2@db/shop", says: `postgres://user@host`},
		"libpq's keywords":     {args: "--db password=hunter2", says: `postgres://user@host`},
		"a database in memory": {args: "--db :memory:", says: `SQLite file`},
		"another kind of URL":  {args: "--db mysql://127.0.0.1/shop", says: `postgres://`},
	} {
		t.Run(name, func(t *testing.T) {
			dir, env := t.TempDir(), []string{"ORDERD_LISTEN=127.0.0.1:0", "ORDERD_CONFIG=orderd.yaml"}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "orderd.yaml"), []byte(scenario.file), 0o600))
			result := harness.Run(t, dir, append(env, strings.Fields(scenario.variable)...), strings.Fields(scenario.args)...)
			require.NotZero(t, result.Code)
			require.Regexp(t, scenario.says, result.Stderr)
			require.NotContains(t, result.Stderr, "hunter2")
			require.NoFileExists(t, filepath.Join(dir, "orderd.key"))
		})
	}
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	dir := t.TempDir()
	for args, says := range map[string]string{
		"version":      `^orderd \S+`,
		"--help":       `(?s)serve.*keys.*version`,
		"help":         `(?s)serve.*keys.*version`,
		"help backup":  `^Usage: orderd backup`,
		"serve --help": `(?s)ORDERD_ADMIN_KEY.*--lock-wait.*ORDERD_LOCK_WAIT`,
	} {
		result := harness.Run(t, dir, nil, strings.Fields(args)...)
		require.Zero(t, result.Code, result.Stderr)
		require.Regexp(t, says, result.Stdout)
	}
	require.NoFileExists(t, filepath.Join(dir, "orderd.db"))
}
