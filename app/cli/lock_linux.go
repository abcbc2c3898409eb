package cli

import (
	"os/exec"
	"syscall"
)

// tether makes cmd die with this process, since nobody would refresh its lock, and returns how to signal it.
// A process group lets a signal reach all that a script has started, but could not read from the terminal.
func tether(cmd *exec.Cmd, interactive bool) func(syscall.Signal) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: !interactive, Pdeathsig: syscall.SIGKILL}
	// A signal fails only if there is nobody left to get it.
	if interactive {
		return func(s syscall.Signal) { _ = cmd.Process.Signal(s) }
	}
	return func(s syscall.Signal) { _ = syscall.Kill(-cmd.Process.Pid, s) }
}
