package migrations

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

var (
	comment = regexp.MustCompile(`--.*`)
	// A semicolon inside one of SQLite's triggers does not end the statement.
	trigger      = regexp.MustCompile(`(?s)^\s*CREATE TRIGGER.*\bBEGIN\b`)
	endOfTrigger = regexp.MustCompile(`;\s*END;\s*$`)
)

// OneByOne makes a file of each statement until the test ends, and has before called ahead of each.
// It returns how many statements the engine's upgrade has.
func OneByOne(t *testing.T, engine string, before func()) int {
	names, err := fs.Glob(embedded, "2/*."+engine+".sql")
	require.NoError(t, err)
	statements := fstest.MapFS{}
	for _, name := range names {
		text, err := embedded.ReadFile(name)
		require.NoError(t, err)
		statement := ""
		for line := range strings.Lines(comment.ReplaceAllString(string(text), "")) {
			statement += line
			inside := strings.Count(statement, "$$")%2 == 1 || (trigger.MatchString(statement) && !endOfTrigger.MatchString(statement))
			if !inside && strings.HasSuffix(strings.TrimSpace(line), ";") {
				statements[fmt.Sprintf("2/%04d.%s.sql", len(statements), engine)] = &fstest.MapFile{Data: []byte(statement)}
				statement = ""
			}
		}
		require.Empty(t, strings.TrimSpace(statement), name)
	}
	files = watchedFiles{statements, before}
	t.Cleanup(func() { files = embedded })
	return len(statements)
}

type watchedFiles struct {
	fstest.MapFS

	before func()
}

func (w watchedFiles) ReadFile(name string) ([]byte, error) {
	w.before()
	return w.MapFS.ReadFile(name)
}
