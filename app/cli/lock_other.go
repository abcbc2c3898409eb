//go:build !linux

package cli

import (
	"os/exec"
	"syscall"
)

// tether returns how to signal cmd. What cmd has started is its own to stop.
func tether(cmd *exec.Cmd, _ bool) func(syscall.Signal) {
	return func(s syscall.Signal) { _ = cmd.Process.Signal(s) }
}
