package httpapi

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
)

// An Object's output is sent without being read again, so it must be right for any text and any time.
func FuzzObject(f *testing.F) {
	f.Add("plain", int64(0))
	f.Add("\"},{\\ \n\x00\u2028 😀 \xff", int64(1798884653000001))
	f.Add("{", int64(-1))
	f.Fuzz(func(t *testing.T, text string, micros int64) {
		at := store.Time(micros % 60_000_000_000_000_000) // years 68 to 3871
		b := []byte("[")
		for range 2 {
			out := NewObject(b)
			out.Text("text", &text)
			out.Time("at", &at)
			out.Words("words", store.Words("").Add("a", true).Add("b", true))
			out.JSON("none", "")
			b = out.End()
		}
		var read []struct {
			Text  string    `json:"text"`
			At    time.Time `json:"at"`
			Words []string  `json:"words"`
			None  *int      `json:"none"`
		}
		require.NoError(t, json.Unmarshal(append(b, ']'), &read))
		require.Len(t, read, 2)
		require.Equal(t, string([]rune(text)), read[1].Text)
		require.True(t, at.Time().Equal(read[1].At), "%s", b)
		require.Equal(t, []string{"a", "b"}, read[1].Words)
		require.Nil(t, read[1].None)
	})
}
