package main

import (
	"math"
	"strings"

	"keda-preflight/matrix"
)

// unseenFlags are registered in a loop, through a variable or by a name from another module.
var unseenFlags = []struct {
	programs []string
	names    string
	// removed is the minor whose CHANGELOG removes them.
	removed int
}{
	{programs, "--add-dir-header --alsologtostderr --log-backtrace-at --log-dir --log-file --log-file-max-size " +
		"--logtostderr --one-output --skip-headers --skip-log-headers --stderrthreshold", 26},
	{[]string{"kube-apiserver"}, "--address --insecure-bind-address --insecure-port --port", 24},
	{[]string{"kubelet"}, "--azure-container-registry-config", 30},
	{[]string{"kubelet"}, "--housekeeping-interval", math.MaxInt},
}

// applyCorrections adds what the source shows only when it runs.
func applyCorrections(version matrix.Version, found map[setting]bool) {
	for _, row := range unseenFlags {
		for _, program := range row.programs {
			for name := range strings.FieldsSeq(row.names) {
				if version.Minor < row.removed {
					found[setting{program, name}] = true
				}
			}
		}
	}
}
