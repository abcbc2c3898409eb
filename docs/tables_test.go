package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/problem"
)

// captured returns what the pattern's first group matches in text, sorted and without repeats.
func captured(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	require.NotEmpty(t, found, pattern)
	slices.Sort(found)
	return slices.Compact(found)
}

func TestTheEventsPageListsEveryType(t *testing.T) {
	t.Parallel()
	rows := captured(t, `(?m)^(\| [^|]+)`, prose(t, "events.md"))
	listed := captured(t, "`([a-z]+\\.[a-z_]+)`", strings.Join(rows, "\n"))
	assert.ElementsMatch(t, load(t).Components.Schemas["EventType"].Value.Enum, listed)
}

func TestTheErrorsPageListsEveryKindWithItsStatus(t *testing.T) {
	t.Parallel()
	kinds := make([]string, len(problem.Kinds))
	for i, kind := range problem.Kinds {
		kinds[i] = fmt.Sprintf("%d | `%s`", kind.Status, kind.Code)
	}
	assert.ElementsMatch(t, kinds, captured(t, `(?m)^\| (\d+ \| \S+)`, prose(t, "errors.md")))
}

func TestTheErrorsPageListsEveryBlocker(t *testing.T) {
	t.Parallel()
	root := os.DirFS("..")
	var source strings.Builder
	patterns := []string{"orders/*.go", "orders/api/*.go", "fulfillment/*.go", "payments/*.go", "workflow/*.go", "workflow/builtin.yaml"}
	for _, pattern := range patterns {
		names, err := fs.Glob(root, pattern)
		require.NoError(t, err)
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			text, err := fs.ReadFile(root, name)
			require.NoError(t, err)
			source.Write(text)
		}
	}
	codes := captured(t, `(?:Blocker\{+Code: "|[-{] ?code: )(\w+)`, source.String())
	assert.Equal(t, codes, captured(t, "(?m)^\\| `(\\w+)`", prose(t, "errors.md")))
}
