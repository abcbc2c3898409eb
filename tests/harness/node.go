package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

// How much of a node's log a failing test shows.
const maxReportBytes = 8 << 10

var (
	// crash matches a race report, and the stack of a panic whether it was recovered or not.
	crash    = regexp.MustCompile(`WARNING: DATA RACE|goroutine \d+ \[running|fatal error: `)
	errorLog = regexp.MustCompile(`(?m)^.*"level":"ERROR".*$`)
)

// Node is one orderd serve. It keeps its address over restarts, and reads the other fields at each start.
// One goroutine at a time may start, stop or freeze it, while any number send it requests.
type Node struct {
	URL   string // http://127.0.0.1:port
	Addr  string // --listen
	DB    string // --db
	KV    string // --kv, unless empty
	Flags []string
	Env   []string

	tb      testing.TB
	dir     string
	files   string // the path of its output, less the extension
	http    *http.Client
	process *testservers.Process
	up      atomic.Bool

	logMu      sync.Mutex
	logChecked int64
}

// Start starts the node unless it runs, and waits until it listens.
func (n *Node) Start() {
	n.tb.Helper()
	require.NoError(n.tb, n.TryStart())
}

// TryStart is Start for a start that may be refused. The error holds the exit code and stderr.
func (n *Node) TryStart() error {
	if n.process != nil {
		return nil
	}
	var logged int64 // a soak's log is too large to read at every start
	if info, err := os.Stat(n.files + ".log"); err == nil {
		logged = info.Size()
	}
	if err := n.spawn(); err != nil {
		return err
	}
	for deadline := time.Now().Add(Patience); !strings.Contains(n.Stdout(), "listening on"); {
		select {
		case <-n.process.Done():
			return fmt.Errorf("orderd exited with code %d: %s", n.Wait(), readFrom(n.files+".log", logged))
		case <-time.After(pollInterval):
		}
		if time.Now().After(deadline) {
			n.Kill()
			return errors.New("orderd did not listen in time: " + readFrom(n.files+".log", logged))
		}
	}
	n.up.Store(true)
	return nil
}

func (n *Node) spawn() error {
	stdout, err := os.Create(n.files + ".out")
	if err != nil {
		return err
	}
	defer stdout.Close()
	stderr, err := os.OpenFile(n.files+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer stderr.Close()
	args := []string{"serve", "--listen", n.Addr, "--db", n.DB}
	if n.KV != "" {
		args = append(args, "--kv", n.KV)
	}
	cmd := Command(context.Background(), n.tb, n.dir, n.Env, append(args, n.Flags...)...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	n.process, err = testservers.Spawn(cmd, syscall.SIGKILL)
	return err
}

// Kill is kill -9. It returns when the process is gone.
func (n *Node) Kill() {
	if n.process != nil {
		n.Signal(syscall.SIGKILL)
		n.Wait()
	}
}

// Restart is Kill and Start.
func (n *Node) Restart() {
	n.tb.Helper()
	n.Kill()
	n.Start()
}

// Terminate sends SIGTERM and returns the exit code.
func (n *Node) Terminate() int {
	n.Signal(syscall.SIGTERM)
	return n.Wait()
}

// Freeze stops the process with SIGSTOP, as a long pause of its machine would.
// It returns once every thread has stopped, which on a busy machine is well after the signal.
func (n *Node) Freeze() {
	n.tb.Helper()
	if !n.up.Load() {
		return
	}
	n.Signal(syscall.SIGSTOP)
	Eventually(n.tb, "the node has stopped", func() bool {
		pid, _ := syscall.Wait4(n.PID(), nil, syscall.WUNTRACED|syscall.WNOHANG, nil)
		return pid > 0
	})
}

// Thaw lets a frozen process go on.
func (n *Node) Thaw() { n.Signal(syscall.SIGCONT) }

// Signal sends a signal. After any but SIGCONT, the node gets only the requests of [Client.On].
func (n *Node) Signal(signal syscall.Signal) {
	n.up.Store(signal == syscall.SIGCONT)
	n.process.Signal(signal)
}

// Wait waits for the process to end and returns its exit code, or -1 if a signal ended it.
func (n *Node) Wait() int {
	select {
	case <-n.process.Done():
	case <-time.After(Patience):
		n.tb.Errorf("%s did not exit", n.URL)
		n.process.Signal(syscall.SIGKILL)
	}
	code := n.process.ExitCode()
	n.process = nil
	n.http.CloseIdleConnections()
	return code
}

// PID is the process id of a running node.
func (n *Node) PID() int { return n.process.PID() }

// Stdout is what the node has printed since its last start.
func (n *Node) Stdout() string { return readFrom(n.files+".out", 0) }

// Log is the node's stderr, over all its starts.
func (n *Node) Log() string { return readFrom(n.files+".log", 0) }

// checkLog reads the log since the last check. It fails the test for a crash, and shows a failed test the errors.
func (n *Node) checkLog(tb testing.TB) {
	tb.Helper()
	n.logMu.Lock()
	defer n.logMu.Unlock()
	log := readFrom(n.files+".log", n.logChecked)
	n.logChecked += int64(strings.LastIndexByte(log, '\n') + 1)
	// Contains is a hundred times as fast as the pattern, and a log under load has many megabytes.
	if strings.Contains(log, "goroutine ") || strings.Contains(log, "DATA RACE") {
		if at := crash.FindStringIndex(log); at != nil {
			from := max(0, at[0]-maxReportBytes/8)
			tb.Errorf("%s crashed or raced:\n%s", n.URL, log[from:min(len(log), from+maxReportBytes)])
		}
	}
	if tb.Failed() {
		for _, line := range errorLog.FindAllString(log, 5) {
			tb.Logf("%s logged %.*s", n.URL, maxReportBytes, line)
		}
	}
}

// readFrom returns a file from an offset on. A file that is not there yet is empty.
func readFrom(path string, offset int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, offset, math.MaxInt64-offset))
	return string(text)
}
