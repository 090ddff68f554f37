// Command keda-preflight reports whether a KEDA version, a Helm chart, a set of manifests or a
// Kubernetes upgrade will work on a cluster. Under the name of a kubectl plugin it acts as one.
package main

import (
	"os"

	"keda-preflight/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
