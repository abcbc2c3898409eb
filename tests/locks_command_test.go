package tests

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func lockEnv(c *harness.Cluster) []string {
	return []string{"ORDERD_URL=" + c.Node(0).URL, "ORDERD_KEY=" + c.AdminKey}
}

// startLocked runs a shell script under a lock, and returns once the script has printed a line.
// finish returns the exit code and the rest of the output, once every process that could print has ended.
func startLocked(t *testing.T, c *harness.Cluster, name, ttl, script string) (cmd *exec.Cmd, finish func() (int, string)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	t.Cleanup(cancel)
	cmd = harness.Command(ctx, t, c.Dir, lockEnv(c), "lock", name, "--ttl", ttl, "--", "sh", "-c", script)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewReader(stdout)
	_, err = lines.ReadString('\n')
	require.NoError(t, err)
	return cmd, func() (int, string) {
		rest, _ := io.ReadAll(lines)
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode(), string(rest)
	}
}

func TestLockCommand(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, []harness.Setup{harness.SQLite}, func(t *testing.T, setup harness.Setup) {
		c := harness.Shared(t, setup)
		name := harness.Unique("nightly")
		run := func(args ...string) harness.Result {
			return harness.Run(t, c.Dir, lockEnv(c), append([]string{"lock"}, args...)...)
		}

		holder, before := takeLease(c.Admin(), "/locks/"+name, leaseAlone)
		refused := run(name, "--", "echo", "ran")
		assert.Equal(t, 75, refused.Code)
		assert.Empty(t, refused.Stdout)
		assert.Contains(t, refused.Stderr, name)

		holder.Post("/locks/"+name+"/refresh", harness.M{"ttl_ms": 200}).Want(200)
		ran := run(name, "--wait", "1h", "--", "sh", "-c", `echo "$ORDERD_FENCE ${#ORDERD_LOCK_TOKEN} $0"; echo oops >&2; exit 3`, "--ttl")
		var fence, tokenLength int
		var argument string
		_, err := fmt.Sscan(ran.Stdout, &fence, &tokenLength, &argument)
		require.NoError(t, err, ran)
		assert.Greater(t, fence, before)
		assert.Positive(t, tokenLength)
		assert.Equal(t, "--ttl", argument)
		assert.Equal(t, 3, ran.Code)
		assert.Equal(t, "oops\n", ran.Stderr)
		assert.Empty(t, lockHolders(c, "/locks/"+name))

		assert.Equal(t, harness.Result{}, run(name, "--", "true"))
		assert.Equal(t, 128+9, run(name, "--", "sh", "-c", "kill -9 $$").Code)
		assert.Equal(t, 127, run(name, "--", "./no-such-program").Code)
		assert.Contains(t, run("a/b", "--", "true").Stderr, "1 to 255")
		assert.Contains(t, run(name, "--ttl", "0", "--", "true").Stderr, "--ttl")
		for key, want := range map[string]string{"": "ORDERD_KEY", "wrong": "401"} {
			result := harness.Run(t, c.Dir, append(lockEnv(c), "ORDERD_KEY="+key), "lock", name, "--", "echo", "ran")
			assert.NotZero(t, result.Code)
			assert.Contains(t, result.Stderr, want)
			assert.Empty(t, result.Stdout)
		}
	})
}

func TestLockCommandRunsOneAtATime(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		name, dir := harness.Unique("job"), t.TempDir()
		for _, result := range harness.Together(t, 6, func(i int) harness.Result {
			return harness.Run(t, dir, lockEnv(c), "lock", name, "--url", c.Node(i).URL, "--wait", "1m", "--",
				"sh", "-ec", "mkdir inside; echo >> runs; sleep 0.02; rmdir inside")
		}) {
			assert.Equal(t, harness.Result{}, result)
		}
		runs, err := os.ReadFile(filepath.Join(dir, "runs"))
		require.NoError(t, err)
		assert.Len(t, runs, 6)
	})
}

func TestLockCommandStopsItsCommand(t *testing.T) {
	t.Parallel()
	// The subshell is a grandchild, and prints unless it is stopped too.
	const stubborn = `trap "" TERM; echo started; (sleep 30; echo survived) & wait`
	for name, test := range map[string]func(*testing.T, *harness.Cluster, string){
		"when the lock is taken away": func(t *testing.T, c *harness.Cluster, name string) {
			_, finish := startLocked(t, c, name, "3s", stubborn)
			c.Admin().Delete("/locks/" + name + "?force=true").Want(204)
			code, rest := finish()
			assert.Equal(t, 76, code)
			assert.Empty(t, rest)
		},
		"when the server is gone": func(t *testing.T, _ *harness.Cluster, name string) {
			c := harness.Start(t, harness.SQLite, harness.Options{})
			_, finish := startLocked(t, c, name, "3s", stubborn)
			c.Node(0).Kill()
			code, rest := finish()
			assert.Equal(t, 76, code)
			assert.Empty(t, rest)
		},
		"when it is told to": func(t *testing.T, c *harness.Cluster, name string) {
			cmd, finish := startLocked(t, c, name, "1m", `trap "echo cleaned; exit 7" TERM; (echo started; exec sleep 30) & wait`)
			require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
			code, rest := finish()
			assert.Equal(t, 7, code)
			assert.Equal(t, "cleaned\n", rest)
			assert.Empty(t, lockHolders(c, "/locks/"+name))
		},
		"when it is killed in the nightly recipe": func(t *testing.T, c *harness.Cluster, name string) {
			manual, err := os.ReadFile(filepath.Join(harness.Root(t), "docs", "locks.md"))
			require.NoError(t, err)
			recipe := regexp.MustCompile(`nightly-report -- sh -c '(.*)'`).FindSubmatch(manual)
			require.NotNil(t, recipe)
			const job = `sh -c 'echo started; for i in $(seq 300); do sleep 0.1; done; echo survived'`
			cmd, finish := startLocked(t, c, name, "1m", strings.NewReplacer("./report", job, "sleep 60", "sleep 0").Replace(string(recipe[1])))
			require.NoError(t, cmd.Process.Kill())
			_, rest := finish()
			assert.Empty(t, rest)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, harness.Shared(t, harness.SQLite), harness.Unique("job"))
		})
	}
}
