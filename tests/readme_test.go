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

// newUser starts orderd in an empty folder. It returns that, the rest of the greeting, and a shell there.
func newUser(t *testing.T) (dir string, greeting *bufio.Scanner, run func(script string) string) {
	t.Helper()
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	testservers.Program(t, "curl", "curl")
	dir = t.TempDir()

	// No arguments, as in the README. Only the port differs, as 8080 may be taken.
	serve := harness.Command(t.Context(), t, dir, []string{"ORDERD_LISTEN=127.0.0.1:0"})
	stdout, err := serve.StdoutPipe()
	require.NoError(t, err)
	process, err := testservers.Spawn(serve, syscall.SIGKILL)
	require.NoError(t, err)
	t.Cleanup(func() { <-process.Done() })
	greeting = bufio.NewScanner(stdout)
	require.True(t, greeting.Scan())
	_, addr, _ := strings.Cut(greeting.Text(), "http://")
	require.Regexp(t, `^127\.0\.0\.1:\d+$`, addr)

	return dir, greeting, func(script string) string {
		const quiet = `curl() { command curl -q --silent --noproxy '*' --write-out '\n%{http_code}' "$@"; }; orderd() { "$BINARY" "$@"; }` + "\n"
		shell := exec.Command("/bin/sh", "-ec", quiet+strings.ReplaceAll(script, "localhost:8080", addr))
		shell.Dir, shell.Env = dir, append(serve.Env, "BINARY="+harness.Binary(t)) //nolint:gocritic // serve has started
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s\n%s", script, output)
		return string(output)
	}
}

// replay runs a page's lines in order. Each curl line ends in a comment with the status and a part of the body that it gets.
func replay(t *testing.T, run func(string) string, lines string) {
	t.Helper()
	variables := ""
	for line := range strings.Lines(lines) {
		if name := regexp.MustCompile(`^([A-Z]+)=`).FindStringSubmatch(line); name != nil {
			variables += name[1] + "='" + run("exec 2>/dev/null; "+line+`printf %s "$`+name[1]+`"`) + "'\n"
			continue
		}
		output := run(variables + line)
		if strings.HasPrefix(line, "curl ") {
			promise := regexp.MustCompile(` # (\d{3}) (.+)\n`).FindStringSubmatch(line)
			require.NotNil(t, promise, line)
			require.Contains(t, output, promise[2], line)
			require.True(t, strings.HasSuffix(output, "\n"+promise[1]), "%s\n%s", line, output)
		}
	}
}

func TestTheTutorialDoesWhatItSays(t *testing.T) {
	_, _, run := newUser(t)
	var lines strings.Builder
	page := readFile(t, harness.Root(t), "docs/tutorial.md")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		lines.WriteString(block[1])
	}
	require.Contains(t, lines.String(), "/shipments")
	replay(t, run, lines.String())
}

func TestTheREADMEsCurlLinesDoWhatTheySay(t *testing.T) {
	dir, greeting, run := newUser(t)
	block := regexp.MustCompile("(?s)```sh\n(AUTH=[^\n]*\n)(.*?)```").FindStringSubmatch(readFile(t, harness.Root(t), "README.md"))
	require.NotNil(t, block)
	replay(t, run, block[1]+block[2])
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
