package testservers

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// Process is a child that cannot outlive this process.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// Spawn starts cmd, which gets the signal orphaned if this process ends first.
func Spawn(cmd *exec.Cmd, orphaned syscall.Signal) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	cancel, err := atExit(`kill -"$1" "$2"`, strconv.Itoa(int(orphaned)), strconv.Itoa(cmd.Process.Pid))
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ExitCode tells the outcome
		cancel()
		close(p.done)
	}()
	return p, nil
}

// PID is the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Done is closed when the process has ended and its output is complete.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode waits for the process to end. It is -1 if a signal ended it.
func (p *Process) ExitCode() int {
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}

// TempDir makes a folder that goes when remove is called or this process ends.
func TempDir() (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", "orderd-test-"); err != nil {
		return "", nil, err
	}
	// The pause lets the servers that write there end first.
	cancel, err := atExit(`sleep 1; rm -rf "$1"`, dir)
	return dir, func() {
		_ = os.RemoveAll(dir)
		cancel()
	}, err
}

// held keeps pipes and sockets from the garbage collector, which would close them.
var held sync.Map

// atExit runs a shell script when this process ends, even by a panic, a test's timeout or SIGKILL:
// the shell waits on a pipe that only this process holds open.
func atExit(script string, args ...string) (cancel func(), err error) {
	shell := exec.Command("/bin/sh", append([]string{"-c", "read -r _; " + script, "sh"}, args...)...)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's Ctrl-C
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	held.Store(shell, pipe)
	return sync.OnceFunc(func() {
		_ = shell.Process.Kill()
		_ = shell.Wait()
		held.Delete(shell)
	}), nil
}
