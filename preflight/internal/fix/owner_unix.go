//go:build unix

package fix

import (
	"os"
	"syscall"
)

// copyOwner keeps the owner when root runs the program, as in a container. Other users may lack the permission.
func copyOwner(file *os.File, original os.FileInfo) {
	if stat, isUnix := original.Sys().(*syscall.Stat_t); isUnix {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
