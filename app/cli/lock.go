package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"orderd/lockmgr"
)

// Few commands end with the first two themselves. The others are the shell's.
const (
	exitLocked    = 75
	exitLost      = 76
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128
)

// A refresh is a round trip and a commit, and must fit into a third of the TTL.
const minLockTTL = 100 * time.Millisecond

type lockCmd struct {
	Name    string   `arg:"" help:"The lock's name."`
	Command []string `arg:"" help:"The command and its arguments, after --."`

	TTL    time.Duration `default:"30s" env:"-" help:"How long the lock lasts without a refresh." placeholder:"30s"`
	Wait   time.Duration `default:"0s"  env:"-" help:"How long to wait for the lock."             placeholder:"0s"`
	Shared bool          `env:"-" help:"Share the lock with others who say so too."`
	URL    string        `default:"http://127.0.0.1:8080" help:"The server." placeholder:"http://127.0.0.1:8080"`
}

// Help documents the key, which has no flag because any user of the machine can read those.
func (*lockCmd) Help() string {
	return `For example: orderd lock nightly-report --wait 1m -- ./report --full

ORDERD_KEY is the API key. The command gets ORDERD_FENCE and ORDERD_LOCK_TOKEN, and is stopped if the lock is lost.

The exit code is the command's own, 75 if someone else holds the lock, or 76 if the lock was lost.`
}

// lockExitError ends orderd with a code, and with a message unless the command has spoken for itself.
type lockExitError struct {
	code    int
	message string
}

func (e *lockExitError) Error() string { return e.message }
func (e *lockExitError) ExitCode() int { return e.code }

func (c *lockCmd) Run(ctx context.Context) error {
	client := lockmgr.Client{URL: c.URL, Key: strings.TrimSpace(os.Getenv("ORDERD_KEY")), Shared: c.Shared}
	switch {
	case client.Key == "":
		return errors.New("set ORDERD_KEY to an API key")
	case !strings.HasPrefix(c.URL, "http://") && !strings.HasPrefix(c.URL, "https://"):
		return errors.New("--url must start with http:// or https://")
	case c.TTL < minLockTTL || c.TTL > lockmgr.MaxTTL:
		return fmt.Errorf("--ttl must be from %s to %.0fh", minLockTTL, lockmgr.MaxTTL.Hours())
	case c.Wait < 0:
		return errors.New("--wait must not be negative")
	}
	if _, err := exec.LookPath(c.Command[0]); err != nil {
		return cannotRun(err)
	}

	// A signal ends the wait for the lock. After that it is the command's, and only a lost lock ends the context.
	waiting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	detach := context.AfterFunc(ctx, cancel)
	err := lockmgr.With(waiting, client, c.Name, c.TTL, c.Wait, func(held context.Context, lease *lockmgr.Lease) error {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer signal.Stop(signals)
		if !detach() {
			return ctx.Err()
		}
		return c.supervise(held, lease, signals)
	})
	switch {
	case errors.Is(err, lockmgr.ErrLocked):
		return &lockExitError{exitLocked, c.Name + ": " + err.Error()}
	case errors.Is(err, lockmgr.ErrLost):
		return &lockExitError{exitLost, c.Name + ": " + strings.TrimSpace(err.Error())}
	default:
		return err
	}
}

// supervise runs the command to its end, passing signals on, or stops it when held ends.
func (c *lockCmd) supervise(held context.Context, lease *lockmgr.Lease, signals <-chan os.Signal) error {
	cmd := exec.Command(c.Command[0], c.Command[1:]...) //nolint:gosec,noctx // It is the user's own, and is stopped below.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), "ORDERD_FENCE="+strconv.FormatInt(lease.Fence, 10), "ORDERD_LOCK_TOKEN="+lease.Token)
	interactive := term.IsTerminal(int(os.Stdin.Fd()))
	send := tether(cmd, interactive)
	if err := cmd.Start(); err != nil {
		return cannotRun(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case err := <-exited:
			return passOnExit(err)
		case s := <-signals:
			// A terminal has sent these two to the command already.
			if !interactive || (s != syscall.SIGINT && s != syscall.SIGQUIT) {
				send(s.(syscall.Signal)) //nolint:forcetypeassert // Notify was given no others.
			}
		case <-held.Done():
			// With leaves a tenth of the TTL before another holder can start. The command may clean up for half of that.
			send(syscall.SIGTERM)
			select {
			case <-exited: //nolint:errcheck // The lost lock is what gets reported.
			case <-time.After(c.TTL / 20):
			}
			send(syscall.SIGKILL)
			return context.Cause(held)
		}
	}
}

func passOnExit(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &lockExitError{code: exitSignalled + int(status.Signal())}
	}
	return &lockExitError{code: exit.ExitCode()}
}

func cannotRun(err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &lockExitError{exitNotFound, err.Error()}
	}
	return &lockExitError{exitCannotRun, err.Error()}
}
