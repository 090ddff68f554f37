//go:build !unix

package gitrepo

import (
	"os/exec"
	"strconv"
)

// endWithHelpers makes a cancelled git take git-remote-https and ssh with it.
func endWithHelpers(command *exec.Cmd) {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}
