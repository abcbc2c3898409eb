package tests

import (
	"bufio"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// Each curl line of the README ends in a comment with the status and a part of the body that it gets.
func TestTheREADMEsCurlLinesDoWhatTheySay(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	testservers.Program(t, "curl", "curl")
	dir := t.TempDir()

	// No arguments, as in the README. Only the port differs, as 8080 may be taken.
	serve := harness.Command(t.Context(), t, dir, []string{"ORDERD_LISTEN=127.0.0.1:0"})
	stdout, err := serve.StdoutPipe()
	require.NoError(t, err)
	process, err := testservers.Spawn(serve, syscall.SIGKILL)
	require.NoError(t, err)
	t.Cleanup(func() { <-process.Done() })
	greeting := bufio.NewScanner(stdout)
	require.True(t, greeting.Scan())
	_, addr, _ := strings.Cut(greeting.Text(), "http://")
	require.Regexp(t, `^127\.0\.0\.1:\d+$`, addr)

	run := func(script string) string {
		const quiet = `curl() { command curl -q --silent --noproxy '*' --write-out '\n%{http_code}' "$@"; }` + "\n"
		shell := exec.Command("/bin/sh", "-ec", quiet+strings.ReplaceAll(script, "localhost:8080", addr))
		shell.Dir = dir
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s\n%s", script, output)
		return string(output)
	}

	block := regexp.MustCompile("(?s)```sh\n(AUTH=[^\n]*\n)(.*?)```").FindStringSubmatch(readFile(t, harness.Root(t), "README.md"))
	require.NotNil(t, block)
	for line := range strings.Lines(block[2]) {
		promise := regexp.MustCompile(`^curl .* localhost:8080/.* # (\d{3}) (.+)\n`).FindStringSubmatch(line)
		require.NotNil(t, promise, line)
		output := run(block[1] + line)
		require.Contains(t, output, promise[2], line)
		require.True(t, strings.HasSuffix(output, "\n"+promise[1]), "%s\n%s", line, output)
	}
	for _, outcome := range []string{"delivered", "wrong_status", "current_version"} {
		require.Contains(t, block[2], outcome)
	}

	// The start prints a line to paste, too.
	for !strings.Contains(greeting.Text(), "curl ") {
		require.True(t, greeting.Scan())
	}
	_, arguments, _ := strings.Cut(greeting.Text(), "curl ")
	require.Regexp(t, `\n201$`, run("curl "+arguments))
	requirePrivate(t, dir+"/orderd.db")
}
