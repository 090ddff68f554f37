package worker

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestMain(m *testing.M) {
	stop := StartWorkers()
	defer stop()
	m.Run()
}

var echo = Define("echo", func(value any) any { return value })

var misbehave = Define("misbehave", func(failureMode string) []byte {
	switch failureMode {
	case "spin":
		select {}
	case "grow":
		for all := [][]byte{}; ; {
			all = append(all, make([]byte, 1<<20))
		}
	case "leap":
		return make([]byte, 8<<30)[:1]
	case "recurse":
		itself := map[string]any{}
		itself["a"] = itself
		return fmt.Append(nil, itself)
	case "flood":
		return make([]byte, maxOutput+1)
	case "panic":
		panic("hunter2")
	}
	fmt.Println("a library's chatter")
	return fmt.Append(nil, os.Getpid())
})

func TestJobRoundTripsValues(t *testing.T) {
	values := map[string]any{
		"int": int64(1000000), "float": 1e6, "large": int64(math.MaxInt64), "negative": int64(-1), "null": nil, "text": "\xff",
		"list": []any{}, "map": map[string]any{}, "nested": []any{map[string]any{"a": false}},
	}
	got, err := echo.Run(t.Context(), "echoing", values)
	if diff := cmp.Diff(any(values), got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestJobExceedingLimitIsKilledAndPoolRecovers(t *testing.T) {
	for failureMode, want := range map[string]string{
		"spin": "limit of 50ms; if it is only large, raise --render-timeout", "grow": "limit of 64 MiB", "leap": "limit of 64 MiB",
		"recurse": "a value that contains itself", "flood": "its output is past the limit", "panic": "crashed",
	} {
		limits := map[string]Limits{
			"spin": {Time: 50 * time.Millisecond}, "grow": {MiB: 64}, "leap": {MiB: 64}, "flood": {MiB: 8192},
		}[failureMode]
		if failureMode == "leap" && runtime.GOOS != "linux" {
			continue
		}
		_, err := misbehave.Run(WithLimits(t.Context(), limits), "testing", failureMode)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") ||
			errors.Is(err, ErrLimit) != (failureMode != "panic") {
			t.Errorf("%s: want %q, got %v", failureMode, want, err)
		}
		if pid, err := misbehave.Run(t.Context(), "testing", ""); err != nil || string(pid) == fmt.Sprint(os.Getpid()) {
			t.Errorf("after %s: ran in process %s: %v", failureMode, pid, err)
		}
	}
}

func TestJobStopsOnContextCancellation(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := misbehave.Run(ctx, "testing", "spin"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
