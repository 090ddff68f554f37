package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keda-preflight/preflight/internal/model"
)

func TestACheckThatOutlastsTheTimeLimitIsUnknownAndTheRestCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		taking := func(id string, duration time.Duration) Check {
			return Check{ID: id, Run: func(*Pass) []model.Finding {
				time.Sleep(duration)
				return []model.Finding{{Status: model.Pass}}
			}}
		}
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, errors.New("time ran out"))
		defer cancel()
		var stages []string
		start := time.Now()
		findings := RunUntil(ctx, func(stage string) { stages = append(stages, stage) }, []Check{taking("slow", time.Hour), taking("quick", 0)}, new(model.Facts))
		if time.Since(start) != time.Minute || len(findings) != 2 || findings[1].Status != model.Pass ||
			findings[0].Status != model.Unknown || !strings.Contains(findings[0].Reason.String(), "time ran out") {
			t.Errorf("after %s: %+v", time.Since(start), findings)
		}
		if !slices.Contains(stages, "running check 1 of 2: slow") {
			t.Errorf("the progress was %q", stages)
		}
		time.Sleep(time.Hour)
	})
}
