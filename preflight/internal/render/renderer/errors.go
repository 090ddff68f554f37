package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/worker"
)

// InvalidSourceError reports a source that the real tool cannot render either.
type InvalidSourceError string

func (b InvalidSourceError) Error() string { return string(b) }

var errExcluded = errors.New("excluded")

// NewUnsupportedError returns the error for a feature that only the real tool can render.
func NewUnsupportedError(what string) error {
	return fetch.UnresolvedError{
		MissingData: &model.MissingData{Reason: what + " cannot be rendered by keda-preflight", Kind: model.UnsupportedSource},
	}
}

// ClassifyError converts a rendering error to the MissingData of a failed or unresolved unit.
func (t *Job) ClassifyError(err error) *model.MissingData {
	if known, ok := errors.AsType[fetch.UnresolvedError](err); ok {
		return known.MissingData
	}
	missing := &model.MissingData{Reason: redact.URLCredentials(t.formatPathsIn(err.Error())), Kind: model.UnreadableSource}
	if errors.Is(err, worker.ErrLimit) {
		missing.Kind = model.LimitExceeded
		return missing
	}
	_, isInvalid := errors.AsType[InvalidSourceError](err)
	if !isInvalid && t.Owner != nil {
		missing.Reason = "its source cannot be read: " + missing.Reason
	}
	parseError, _ := errors.AsType[*manifest.Error](err)
	if input := t.Entry.Input; input != nil && (isInvalid || errors.Is(err, fs.ErrNotExist)) {
		if sparse := t.Files.FindSparseFiles(input, input.Root); sparse != nil {
			sparse.Reason = missing.Reason + "; it " + sparse.Reason
			return sparse
		}
	}
	switch isInvalid = isInvalid || errors.Is(err, fs.ErrNotExist) || parseError != nil && parseError.Syntax; {
	case isInvalid && t.HasUnsetValues:
		missing.Kind, missing.Detail = model.UnrenderedChart, t.Entry.Name
	case isInvalid && t.IsCertain():
		missing.Kind = model.InvalidSource
	case t.Owner == nil && !t.Entry.IsExplicit || isInvalid && t.IsOrphan:
		missing.Kind, missing.Detail = model.InvalidDirectory, t.Entry.GetExcludePath()
	}
	return missing
}

// NewMalformedError returns err with the location of an Application, a HelmRelease or one of Argo CD's ConfigMaps.
func NewMalformedError(object *model.Object, err error) error {
	return fmt.Errorf("%s: %s is not valid: %s", cmp.Or(object.Source.String(), "the cluster"), object.Describe(), gitops.Explain(err))
}
