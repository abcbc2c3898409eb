package tests

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestTheStockPageDoesWhatItSays(t *testing.T) {
	_, _, run := newUser(t)
	var lines strings.Builder
	page := readFile(t, harness.Root(t), "docs/stock.md")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		lines.WriteString(block[1])
	}
	require.Contains(t, lines.String(), "/stock/movements")
	replay(t, run, lines.String()+"orderd verify\n")
}
