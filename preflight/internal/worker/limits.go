// Package worker enforces time and memory limits on library code that takes no context and runs users' templates.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"time"
)

// Limits are the limits of one render or build. A zero field selects its default.
type Limits struct {
	Time time.Duration
	MiB  int
}

// The default limits.
const (
	DefaultTime = 20 * time.Second
	DefaultMiB  = 768
)

type limitsKey struct{}

// WithLimits sets the limits of all the work that is run with the context.
func WithLimits(ctx context.Context, limits Limits) context.Context {
	return context.WithValue(ctx, limitsKey{}, limits)
}

func getLimits(ctx context.Context) Limits {
	specified, _ := ctx.Value(limitsKey{}).(Limits)
	return Limits{cmp.Or(specified.Time, DefaultTime), cmp.Or(specified.MiB, DefaultMiB)}
}

// ErrLimit is wrapped by every error about work that exceeded its Limits.
var ErrLimit = errors.New("past the limit")

func (l Limits) newTimeoutError() error {
	return fmt.Errorf("it ran %w of %s; if it is only large, raise --render-timeout", ErrLimit, l.Time)
}

func (l Limits) newMemoryError() error {
	return fmt.Errorf("it grew %w of %d MiB of memory; if it is only large, raise --render-memory", ErrLimit, l.MiB)
}

// Run runs work in this process, and returns its result or an error that names activity and the exceeded limit. Go cannot stop a
// goroutine, so abandoned work runs until the process exits. A [Job] can be killed.
func Run[T any](ctx context.Context, activity string, work func() (T, error)) (T, error) {
	limits := getLimits(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time, limits.newTimeoutError())
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go watchHeap(ctx, limits, func() { stop(limits.newMemoryError()) })
	return Wait(ctx, activity, work)
}

// Wait is Run with only the context's deadline as a limit, for work that blocks on the network.
func Wait[T any](ctx context.Context, activity string, work func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, newAbortError(activity, context.Cause(ctx))
	}
}

func newAbortError(activity string, cause error) error {
	return fmt.Errorf("gave up %s: %w", activity, cause)
}

const heapObjects = "/memory/classes/heap/objects:bytes"

func watchHeap(ctx context.Context, limits Limits, exceeded func()) {
	maxHeapBytes := readMetric(heapObjects) + uint64(limits.MiB)<<20
	for ticks := time.Tick(10 * time.Millisecond); readMetric(heapObjects) <= maxHeapBytes; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
	exceeded()
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
