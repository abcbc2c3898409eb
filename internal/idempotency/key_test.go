package idempotency

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"orderd/internal/httpapi"
	"orderd/lockmgr"
	"orderd/problem"
)

func keyFrom(header string) (Key, error) {
	r := &httpapi.Request{Request: httptest.NewRequest(http.MethodPost, "/orders", nil), Caller: &httpapi.Caller{Actor: "shop"}}
	r.Header.Set("Idempotency-Key", header)
	return KeyOf(r)
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{
		"", "a", `"a"`, `"`, `""`, `"a\"b\\"`, `"a\`, "a\nb", "a\x00", "\xff", "order:1", strings.Repeat("é", 255), strings.Repeat("a", 256),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		key, err := keyFrom(header)
		if err != nil {
			require.Equal(t, 400, problem.From(err).Kind.Status)
			return
		}
		require.True(t, key.Given(), "a header that is taken must protect the write")
		require.True(t, utf8.ValidString(key.name) && !strings.ContainsAny(key.name, "\x00\n"), "both engines must store it")
		require.LessOrEqual(t, utf8.RuneCountInString(key.name), httpapi.MaxName)
		require.False(t, lockmgr.ValidName(key.lockName()), "no lease may block it")

		quoted, err := keyFrom(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key.name) + `"`)
		require.NoError(t, err)
		require.Equal(t, key, quoted)
	})
}
