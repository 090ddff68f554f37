//go:build !unix

package worker

import "os/exec"

// Windows has neither process groups nor RLIMIT_DATA, so heap monitoring is a worker's only memory limit.

func killWithChildren(*exec.Cmd)     {}
func killOwnChildren()               {}
func newMemoryLimiter() func(uint64) { return func(uint64) {} }
