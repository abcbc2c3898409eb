package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryPlantStillAppliesAndHasItsTest(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	for _, p := range choose(regexp.MustCompile("")) {
		files, err := filepath.Glob(filepath.Join("../..", p.in, "*_test.go"))
		require.NoError(t, err)
		assert.True(t, slices.ContainsFunc(files, func(file string) bool { return strings.Contains(read(file), "func "+p.test+"(") }),
			"%s: %s has no %s", p.fault, p.in, p.test)
		_, err = p.apply(read(filepath.Join("../..", p.file)))
		assert.NoError(t, err, p.fault)
	}
}
