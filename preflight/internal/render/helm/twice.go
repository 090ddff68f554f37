package helm

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// RenderTwice returns each object that differs between two renders by Argo CD, in which lookup returns nothing.
func RenderTwice(ctx context.Context, chart *model.Chart) model.Fact[[]model.RenderDifference] {
	job := *GetJob(chart)
	first, isNondeterministic := job.rendered, containsAnyWord(job.Chart.Build(), slices.Collect(maps.Keys(DeterministicFunctions))...)
	for _, values := range []map[string]any{chart.Values, chart.Defaults} {
		MapTemplateStrings(helmvalues.Clone(values), func(text string) string {
			isNondeterministic = isNondeterministic || string(replaceCalls([]byte(text), DeterministicFunctions)) != text
			return text
		})
	}
	if !isNondeterministic {
		return model.Known[[]model.RenderDifference](nil)
	}
	var missing *model.MissingData
	render := func() []*model.Object {
		out, err := runJob(ctx, &job)
		if err != nil {
			missing = &model.MissingData{Reason: err.Error(), Kind: model.UnsupportedSource}
		} else if len(out.Errors) > 0 {
			missing = &model.MissingData{Reason: "the second render failed: " + out.Errors[0].Message, Kind: model.UnsupportedSource}
		}
		return out.Objects
	}
	if len(job.LookupResults) > 0 {
		job.LookupResults = nil
		first = render()
	}
	job.AdvanceClock = true
	second := render()
	var differences []model.RenderDifference
	for i := range min(len(first), len(second)) {
		if !bytes.Equal(first[i].JSON, second[i].JSON) {
			differences = append(differences, model.RenderDifference{First: first[i], Second: second[i]})
		}
	}
	return model.Found(differences, missing)
}
