package worker

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/fxamacker/cbor/v2"
)

const (
	workerVariable = "KEDA_PREFLIGHT_WORKER"

	maxThreads        = 4
	maxOutput         = 64 << 20
	outputLimitReason = "too much output"
	maxStack          = 32 << 20
	// The kernel's limit is slightly above the heap monitor's, to allow for threads and runtime metadata.
	slack = 64 << 20
)

type request struct {
	Job    string
	Input  []byte
	Limits Limits
}

type response struct {
	Output []byte
	// NeedsRestart is true if the worker's memory has grown so much that the next job should use a new worker.
	NeedsRestart bool
}

// IsWorker reports whether this process is a worker, which only executes jobs, one at a time.
func IsWorker() bool { return os.Getenv(workerVariable) != "" }

// serve is the main loop of a worker. The worker exits when its parent does, even during a job.
func serve() {
	responses := cbor.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	debug.SetMaxStack(maxStack)
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), maxThreads))
	requests := make(chan request)
	go func() {
		for in := decoding.NewDecoder(os.Stdin); ; {
			var next request
			if in.Decode(&next) != nil {
				exitWithReason("")
			}
			requests <- next
		}
	}()
	limitMemory := newMemoryLimiter()
	for next := range requests {
		allowed := uint64(next.Limits.MiB) << 20
		limitMemory(allowed + slack)
		// Garbage must not count against the job.
		debug.SetMemoryLimit(int64(allowed / 4 * 3))
		ctx, done := context.WithCancel(context.Background())
		go watchHeap(ctx, next.Limits, func() { exitWithReason("out of memory") })
		output, err := jobs[next.Job](next.Input)
		done()
		if len(output) > maxOutput {
			exitWithReason(outputLimitReason)
		}
		if err != nil || responses.Encode(response{output, readMetric("/memory/classes/total:bytes") > allowed/3}) != nil {
			exitWithReason("")
		}
	}
}

func exitWithReason(reason string) {
	_, _ = fmt.Fprintln(os.Stderr, reason)
	killOwnChildren()
	os.Exit(1)
}
