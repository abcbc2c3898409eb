package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"orderd/internal/limits"
	"orderd/kv"
)

// FuzzConfigFile requires that a file is taken or refused by name, and that it means the same as Windows saves it.
func FuzzConfigFile(f *testing.F) {
	for _, seed := range []string{
		"", "# nothing\n", "---\n---\n", "listen: 127.0.0.1:1\nlock_wait: 2s\n", "lock_wait: soon\n", "listen: [a]\n", "lisen: a\n", "- a\n",
		"db: a\ndb: b\n", "cors_origins: [https://a.example, 'http://b.example:80/']\n", "trusted_proxies: 10.0.0.0/8, ::1\n", "? [a]\n: b\n",
		"db: &a [*a]\n", "<<: {db: a}\n", "!!null [a]\n", "db: !!binary gA==\n", "limits: 1\n", "limits: &a {a: *a}\n",
		"limits:\n  partner: {policy: token_bucket, limit: 5, refill: 1, interval: 1s}\nroute_limits:\n  POST /transfers: partner\n",
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "fuzzed.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) any {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			command, file, err := parse([]string{"serve", "--config", path})
			if err == nil {
				_, err = limits.New(kv.NewMemory(), file.limits())
			}
			if err != nil {
				require.ErrorContains(t, err, path)
				return nil
			}
			return command.Selected().Target.Interface()
		}
		settings := read(text)
		if settings != nil && utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") {
			require.Equal(t, settings, read("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")))
		}
	})
}
