package harness

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

// Root returns the folder that holds go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := root()
	require.NoError(tb, err)
	return dir
}

var root = sync.OnceValues(func() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(goMod))), err
})

// Binary returns the path of the orderd under test, and builds it on the first call.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := binary()
	require.NoError(tb, err)
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("ORDERD_TEST_BINARY"); path != "" {
		_, err := os.Stat(path)
		return path, err
	}
	source, err := root()
	if err != nil {
		return "", err
	}
	if err := dependOn(source); err != nil {
		return "", err
	}
	dir, _, err := testservers.TempDir()
	if err != nil {
		return "", err
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	path := filepath.Join(dir, "orderd")
	// Without debug tables the link takes half the time; stack traces do not need them.
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", fmt.Sprintf("-race=%t", race), "-o", path, ".")
	build.Dir = source
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

// dependOn lists every source folder. These tests do not import the server, so go test would
// otherwise answer from its cache after the server has changed.
func dependOn(source string) error {
	return filepath.WalkDir(source, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return err
	})
}

// Command prepares orderd to run in dir, with env ("NAME=value") but none of the caller's own ORDERD_* variables.
func Command(ctx context.Context, tb testing.TB, dir string, env []string, args ...string) *exec.Cmd {
	tb.Helper()
	cmd := exec.CommandContext(ctx, Binary(tb), args...)
	cmd.Dir = dir
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ORDERD_") })
	// The race detector otherwise sleeps for a second at every exit.
	cmd.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0"}, env)
	return cmd
}

// Result is how a command ended.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Run runs orderd to its end, as Command prepares it.
func Run(tb testing.TB, dir string, env []string, args ...string) Result {
	tb.Helper()
	Binary(tb) // the build does not count against the command's time
	ctx, cancel := context.WithTimeout(tb.Context(), Patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := Command(ctx, tb, dir, env, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	require.NotNil(tb, cmd.ProcessState, "orderd %v: %v", args, err)
	require.NoError(tb, ctx.Err(), "orderd %v did not end:\n%s%s", args, &stdout, &stderr)
	require.NotRegexp(tb, crash, stderr.String())
	return Result{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}
