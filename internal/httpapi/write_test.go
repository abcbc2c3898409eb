package httpapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

type narrowInput struct {
	Version Opt[int64] `json:"version"`
	Name    *string    `json:"name"`
	Price   *float64   `json:"price"`
}

func (*narrowInput) Check(*Faults) {}

type widerInput struct {
	narrowInput

	Kind Opt[string] `json:"kind"`
}

func (in *widerInput) Check(*Faults) { in.Kind.Value = "a default" }

// Stored keys hold the hash of this text. If it changes, a retry across that upgrade is refused.
func TestTheFingerprintIsOfWhatWasSentWhateverTheInputGains(t *testing.T) {
	narrow, wider := new(narrowInput), new(widerInput)
	for in, version := range map[Input]*Opt[int64]{narrow: &narrow.Version, wider: &wider.Version} {
		body := strings.NewReader(`{"version": 3, "price": 1.50, "name": "\u00e9"}`)
		r := &Request{Request: httptest.NewRequest(http.MethodPatch, "/things/1", body)}
		require.NoError(t, r.Decode(in))
		_, err := r.Version(*version)
		require.NoError(t, err)
		sent, err := r.canonical()
		require.NoError(t, err)
		require.Equal(t, `["PATCH","/things/1","",3,{"name":"é","price":1.5}]`, string(sent))
	}
}

func FuzzKeyName(f *testing.F) {
	for _, seed := range []string{
		"", "a", `"a"`, `"`, `""`, `"a\"b\\"`, `"a\`, "a\nb", "a\x00", "\xff", "order:1", strings.Repeat("é", 255), strings.Repeat("a", 256),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		name, ok := parseKeyName(header)
		if !ok {
			return
		}
		require.NotEmpty(t, name, "a header that is taken must protect the write")
		require.True(t, utf8.ValidString(name) && !strings.ContainsAny(name, "\x00\n"), "both engines must store it")
		require.LessOrEqual(t, utf8.RuneCountInString(name), MaxName)

		quoted, ok := parseKeyName(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`)
		require.True(t, ok)
		require.Equal(t, name, quoted)
	})
}
