package httpapi

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"orderd/internal/events"
	"orderd/problem"
)

func requestWith(body string) *Request {
	return &Request{Request: httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), Reply: http.Header{}, server: &Server{}}
}

func wantBadRequest(t *testing.T, err error) {
	t.Helper()
	answer := httptest.NewRecorder()
	problem.From(err).Write(answer, "id")
	require.Equal(t, 400, answer.Code, err)
	require.True(t, json.Valid(answer.Body.Bytes()), "the problem cannot be sent: %q", answer.Body)
}

func FuzzCursor(f *testing.F) {
	encode := base64.RawURLEncoding.EncodeToString
	for _, key := range []string{"[1,2]", "[1]", "[]", "null", "[null,1]", "[1.5,2]", `["1",2]`, "[9223372036854775808,1]", "[1,2]x"} {
		f.Add(encode([]byte(key)), int64(len(key)), int64(-1<<63))
	}
	f.Add("'; DROP TABLE orders; --", int64(0), int64(1<<63-1))
	f.Fuzz(func(t *testing.T, cursor string, a, b int64) {
		if key, err := parseCursor(cursor, 2); err != nil {
			wantBadRequest(t, err)
		} else if cursor != "" {
			require.Len(t, key, 2, "each column of the order needs its value")
		}
		key, err := parseCursor(encode(fmt.Appendf(nil, "[%d,%d]", a, b)), 2)
		require.NoError(t, err)
		require.Equal(t, []int64{a, b}, key)
	})
}

func FuzzIfMatch(f *testing.F) {
	for i, seed := range []string{
		`"3"`, `W/"3"`, `"3-gzip"`, `3`, `*`, `"1", "2"`, `""`, `"3`, `"-0"`, `"99999999999999999999"`, "\"3\"\n", `"٣"`,
	} {
		f.Add(seed, int64(i-2))
	}
	f.Fuzz(func(t *testing.T, header string, number int64) {
		version := func(header string) (events.Version, error) {
			r := requestWith("")
			r.Header.Set("If-Match", header)
			return r.Version(Opt[int64]{})
		}
		if v, err := version(header); err != nil {
			wantBadRequest(t, err)
		} else {
			require.True(t, v.Given && v.InHeader, "a header that is taken must guard the write")
			digits := strings.FieldsFunc(header, func(c rune) bool { return c < '0' || c > '9' })
			require.Len(t, digits, 1, "it names one version")
			require.Equal(t, strings.TrimLeft(digits[0], "0"), strings.TrimLeft(strconv.FormatInt(v.Number, 10), "-0"))
		}
		for _, form := range []string{`"%d"`, `W/"%d"`, `"%d-gzip"`} {
			v, err := version(fmt.Sprintf(form, number))
			require.NoError(t, err)
			require.Equal(t, number, v.Number)
		}
	})
}

type sampleInput struct {
	Number Opt[int64]       `json:"number"`
	Text   Nullable[string] `json:"text"`
	Any    jsontext.Value   `json:"any"`
}

func (*sampleInput) Check(*Faults) {}

// FuzzBody holds what Decode takes against the standard library's reading of the same bytes.
func FuzzBody(f *testing.F) {
	nested := func(depth int) string {
		return `{"any":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for _, seed := range []string{
		"", "{}", "null", "[]", `{"number": 1, "text": "a"}`, `{"number": 1.0}`, `{"number": "1"}`, `{"number": null}`, `{"NUMBER": 1}`,
		`{"number": 1, "number": 2}`, `{} {}`, `{"text": "\u0000"}`, `{"text": "\\u0000"}`, `{"any": {"\u0000": 1}}`, `{"text": "\ud800"}`,
		"{\"text\": \"\xff\"}", "{\"\xff\": 1}", "\xef\xbb\xbf{\r\n}", "\xff\xfe{\x00}\x00", nested(maxNesting), nested(maxNesting + 1),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if len(body) > MaxBody {
			t.Skip("it is refused unread")
		}
		if err := requestWith(body).DecodeIgnoringUnknown(new(sampleInput), "number", "text", "any"); err != nil {
			wantBadRequest(t, err)
		}
		var in sampleInput
		if err := requestWith(body).Decode(&in); err != nil {
			wantBadRequest(t, err)
			return
		}
		body = strings.TrimPrefix(body, "\ufeff")
		if !utf8.ValidString(body) || strings.TrimSpace(body) == "" { // UTF-16, or empty
			return
		}
		require.True(t, json.Valid([]byte(body)))
		decoder := json.NewDecoder(strings.NewReader(body))
		decoder.UseNumber()
		var members map[string]any
		require.NoError(t, decoder.Decode(&members))
		require.LessOrEqual(t, depthOf(t, members), maxNesting)
		if number, given := members["number"]; given || in.Number.Set {
			require.Equal(t, strconv.FormatInt(in.Number.Value, 10), strings.Replace(fmt.Sprint(number), "-0", "0", 1))
			require.IsType(t, json.Number(""), number)
		}
		if in.Text.Value != nil {
			require.Equal(t, members["text"], *in.Text.Value)
		}
	})
}

// depthOf also requires that no text holds NUL.
func depthOf(t *testing.T, value any) (depth int) {
	t.Helper()
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			depth = max(depth, depthOf(t, name), depthOf(t, member))
		}
		return depth + 1
	case []any:
		for _, item := range value {
			depth = max(depth, depthOf(t, item))
		}
		return depth + 1
	case string:
		require.NotContains(t, value, "\x00")
	}
	return 0
}
