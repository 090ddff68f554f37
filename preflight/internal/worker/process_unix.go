//go:build unix

package worker

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// killWithChildren starts a worker in its own session, so that its git child processes are killed with it and cannot prompt for a
// password on a terminal.
func killWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}

func killOwnChildren() { _ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) }

// newMemoryLimiter returns a function that makes Linux reject allocations of more than allowed bytes above the current usage. Other
// kernels do not count Go's heap against this limit, so heap monitoring is their only limit.
func newMemoryLimiter() func(allowed uint64) {
	var pages, other uint64
	var limit syscall.Rlimit
	usage, _ := os.ReadFile("/proc/self/statm")
	_, err := fmt.Sscan(string(usage), &other, &other, &other, &other, &other, &pages)
	if err != nil || syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil {
		return func(uint64) {}
	}
	return func(allowed uint64) {
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: min(limit.Max, pages*uint64(os.Getpagesize())+allowed), Max: limit.Max})
	}
}
