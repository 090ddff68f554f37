package worker

import (
	"context"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// Job is a function of serializable data, which can therefore run in another process. Only the exported fields of its input and
// output are transferred, except those tagged json:"-".
type Job[In, Out any] struct {
	name string
	work func(In) Out
}

// jobs is populated during package initialization, so it is identical in a worker and its parent.
var jobs = map[string]func(input []byte) ([]byte, error){}

// Define registers a job. Call it in a package-level declaration, with a unique name.
func Define[In, Out any](name string, work func(In) Out) Job[In, Out] {
	jobs[name] = func(data []byte) ([]byte, error) {
		var input In
		if err := decoding.Unmarshal(data, &input); err != nil {
			return nil, err
		}
		return cbor.Marshal(work(input))
	}
	return Job[In, Out]{name, work}
}

// Run executes the job in a worker, or in this process if there are no workers. The error names activity and the exceeded limit.
func (j Job[In, Out]) Run(ctx context.Context, activity string, input In) (output Out, err error) {
	if ctx.Err() != nil {
		return output, newAbortError(activity, context.Cause(ctx))
	}
	pool := workers.Load()
	if pool == nil {
		return Run(ctx, activity, func() (Out, error) { return j.work(input), nil })
	}
	data, err := pool.run(ctx, j.name, input)
	if err == nil {
		err = decoding.Unmarshal(data, &output)
	}
	if err != nil {
		return output, newAbortError(activity, err)
	}
	return output, nil
}

// Templates distinguish 1 from 1.0 and an empty list from nil. CBOR preserves both distinctions; JSON and gob each lose one.
var decoding, _ = cbor.DecOptions{
	DefaultMapType: reflect.TypeFor[map[string]any](), IntDec: cbor.IntDecConvertSignedOrBigInt, UTF8: cbor.UTF8DecodeInvalid,
	MaxNestedLevels: math.MaxUint16, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
}.DecMode()
