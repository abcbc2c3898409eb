package words

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// What is stored must stay as it is: a database's words are not made again when the program changes.
func TestWhatIsStoredForAText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Zoë Müller":      "zoemuller muller",
		"GROẞE Straße":    "grossestrasse strasse",
		"Ærø-Łódź":        "aerolodz lodz",
		"İpek Işık":       "ipekisik isik",
		"Nguyễn Đức":      "nguyenduc duc",
		"Mül\u00adler":    "muller",
		"Οδυσσέας":        "οδυσσεασ",
		"ヤマタ":             "ヤマタ マタ タ",
		"ﾔﾏﾀ":             "ヤマタ マタ タ",
		"a.b@example.com": "abexamplecom bexamplecom examplecom com",
		" -- ":            "",
	} {
		require.Equal(t, want, strings.Join(split(text), " "), text)
	}
}

func TestAnyTextFindsItself(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 255, -1).Draw(t, "text")
		stored := split(text)
		for _, w := range stored {
			require.LessOrEqual(t, utf8.RuneCountInString(w), maxWord)
			require.NotContains(t, w, "\x00", "PostgreSQL cannot store it")
		}
		q, err := Parse(text)
		if err != nil || len(stored) == 0 {
			return
		}
		for _, term := range q.readings[0] {
			require.True(t, slices.ContainsFunc(stored, func(w string) bool { return strings.HasPrefix(w, term.prefix) }), term.prefix)
		}
	})
}
