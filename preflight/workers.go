package preflight

import "keda-preflight/preflight/internal/worker"

// The limits on rendering one chart or building one kustomization, if Options specify none.
const (
	DefaultRenderTimeout = worker.DefaultTime
	DefaultRenderMemory  = worker.DefaultMiB
)

// StartWorkers makes later calls render charts and build kustomizations in worker processes, which are killed
// when they exceed a limit. A worker re-executes this binary, so call it first in main: in a worker it never returns.
// Call stop before the program ends.
//
// Without it, templates run in the caller's process. A render that exceeds a limit is then reported but continues to run, its memory
// may be attributed to another render, and a stack overflow terminates the process.
func StartWorkers() (stop func()) { return worker.StartWorkers() }
