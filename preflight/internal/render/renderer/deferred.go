package renderer

import (
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/fetch"
)

// ErrDeferred is returned instead of the result of a build or of a chart if Job.DefersRendering is set.
var ErrDeferred = fetch.UnresolvedError{MissingData: &model.MissingData{Reason: "was deferred", Kind: model.UnsupportedSource}}

// DeferredCall has the resolved arguments of a call of Kustomize or Helm that a job did not make.
type DeferredCall struct {
	// Chart is nil for a call of Kustomize.
	Chart  *charts.Chart
	Target helm.Target
	Build  kustomize.Request
}

func (t *Job) deferCall(call DeferredCall) error {
	t.DeferredCalls = append(t.DeferredCalls, call)
	return ErrDeferred
}

// IsFullyDeferred reports whether each unit of the job has a deferred call.
func (t *Job) IsFullyDeferred() bool {
	hasOtherResult := func(unit *model.Unit) bool { return unit.MissingData != ErrDeferred.MissingData }
	return len(t.Units) > 0 && !slices.ContainsFunc(t.Units, hasOtherResult)
}
