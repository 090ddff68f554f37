package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// maxWorkers bounds the total memory of the workers.
const maxWorkers = 8

var workers atomic.Pointer[pool]

// pool starts workers on demand, and assigns each one job at a time, so that an exceeded limit is attributed to the correct job.
type pool struct {
	ctx     context.Context
	slots   chan struct{}
	idle    chan *worker
	running sync.WaitGroup
}

// StartWorkers makes jobs run in child processes of this executable. In such a child it executes jobs, and never returns.
func StartWorkers() (stop func()) {
	if IsWorker() {
		serve()
	}
	size := min(runtime.GOMAXPROCS(0), maxWorkers)
	ctx, cancel := context.WithCancel(context.Background())
	p := &pool{ctx: ctx, slots: make(chan struct{}, size), idle: make(chan *worker, size)}
	workers.Store(p)
	return func() {
		workers.Store(nil)
		cancel()
		p.running.Wait()
	}
}

// Prepare starts workers in advance for the given number of jobs, because starting a worker takes as long as dozens of jobs.
func Prepare(jobs int) {
	p := workers.Load()
	if p == nil || jobs == 0 {
		return
	}
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	default:
		return
	}
	if w, err := p.acquireWorker(); err == nil {
		Prepare(jobs - 1)
		p.idle <- w
	}
}

// acquireWorker returns an idle or new worker. The caller must hold a slot.
func (p *pool) acquireWorker() (*worker, error) {
	select {
	case w := <-p.idle:
		return w, nil
	default:
		return p.start()
	}
}

func (p *pool) run(ctx context.Context, job string, input any) ([]byte, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	data, err := cbor.Marshal(input)
	if err != nil {
		return nil, err
	}
	w, err := p.acquireWorker()
	if err != nil {
		return nil, fmt.Errorf("a worker process does not start: %w", err)
	}
	limits := getLimits(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time, limits.newTimeoutError())
	defer cancel()
	stopKill := context.AfterFunc(ctx, w.kill)
	var response response
	if err = cbor.NewEncoder(w.requests).Encode(request{job, data, limits}); err == nil {
		err = w.responses.Decode(&response)
	}
	if stopKill() && err == nil && !response.NeedsRestart {
		p.idle <- w
		return response.Output, nil
	}
	w.kill()
	<-w.exited
	switch {
	case err == nil && response.Output != nil:
		return response.Output, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, w.stderrFilter.cause(limits)
}

type worker struct {
	requests     io.Writer
	responses    *cbor.Decoder
	kill         func()
	exited       chan struct{}
	stderrFilter stderrFilter
}

func (p *pool) start() (*worker, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// A killed worker's temporary files are then in one directory. On a read-only disk it cannot be created, and no files remain.
	tempDirectory, _ := os.MkdirTemp("", "keda-preflight-worker-")
	ctx, kill := context.WithCancel(p.ctx)
	w := &worker{kill: kill, exited: make(chan struct{})}
	command := exec.CommandContext(ctx, executable)
	command.Args, command.Stderr, command.WaitDelay = os.Args[:1], &w.stderrFilter, time.Second
	command.Env = append(os.Environ(), workerVariable+"=1", "TMPDIR="+tempDirectory, "TMP="+tempDirectory)
	killWithChildren(command)
	w.requests, _ = command.StdinPipe() // Start reports what makes these fail.
	responses, _ := command.StdoutPipe()
	w.responses = decoding.NewDecoder(responses)
	if err := command.Start(); err != nil {
		kill()
		_ = os.Remove(tempDirectory)
		return nil, err
	}
	p.running.Go(func() {
		_ = command.Wait() // Its stderr is more informative than its exit status.
		_ = os.RemoveAll(tempDirectory)
		close(w.exited)
	})
	return w, nil
}

// stderrFilter records the fatal runtime error from a worker's stderr. It discards all other output, which can quote values.
type stderrFilter struct{ reason []byte }

var fatalErrorPattern = regexp.MustCompile(
	`stack overflow|out of memory|(cannot|failed to) allocate|pthread_create failed|` + outputLimitReason)

func (l *stderrFilter) Write(text []byte) (int, error) {
	if match := fatalErrorPattern.Find(text); match != nil {
		l.reason = bytes.Clone(match)
	}
	return len(text), nil
}

func (l *stderrFilter) cause(limits Limits) error {
	switch string(l.reason) {
	case "":
		return errors.New("it crashed the process that ran it")
	case "stack overflow":
		return fmt.Errorf("it recursed %w of the stack; look for a value that contains itself", ErrLimit)
	case outputLimitReason:
		return fmt.Errorf("its output is %w of %d MiB", ErrLimit, maxOutput>>20)
	}
	return limits.newMemoryError()
}
