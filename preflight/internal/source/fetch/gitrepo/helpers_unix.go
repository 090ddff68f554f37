//go:build unix

package gitrepo

import (
	"os/exec"
	"syscall"
)

// endWithHelpers makes a cancelled git take git-remote-https and ssh with it. In a session of their own they cannot prompt either.
func endWithHelpers(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
