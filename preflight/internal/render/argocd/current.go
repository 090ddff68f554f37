package argocd

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
)

// setCurrentState sets the current state of the Application's units: the charts that the live Application specifies or, with
// --chart-version, those in its file. For other sources, the live Application's status lists the objects.
func (t *argoJob) setCurrentState(ctx context.Context, app application, destination string) {
	owner, origin := t.Owner, t.Owner.Describe()
	var live *model.Object
	if t.Cluster.IsLive() && t.Owner.Namespace != "" && destination == "" {
		var missing *model.MissingData
		if live, missing = t.Cluster.Find(ctx, t.Owner.Ref); missing != nil {
			t.AddNote("the objects that %s currently deploys are unknown: %s", origin, missing.Reason)
		}
	}
	var before application
	owner = cmp.Or(live, owner)
	if owner.Decode(&before) != nil || getDestination(owner) != getDestination(t.Owner) ||
		slices.ContainsFunc(t.Units, (*model.Unit).IsUnrendered) {
		return
	}
	if t.GetVersionOverride() != "" || !reflect.DeepEqual(before.sources(), app.sources()) {
		t.renderCurrentCharts(ctx, &argoJob{t.NewCurrentStateJob(owner)}, before, origin)
	}
	if live == nil || len(t.Units) == 0 {
		return
	}
	// The current charts need not be all that it deploys.
	known := map[model.Ref]bool{}
	for _, unit := range t.Units {
		if unit.Current != nil {
			for _, object := range unit.Current.Objects {
				known[model.Ref{Kind: object.Kind, Name: object.Name}] = true
			}
		}
	}
	first := t.Units[0]
	first.Current = cmp.Or(first.Current, &model.CurrentState{Origin: origin})
	for _, ref := range listTrackedObjects(live) {
		if !known[model.Ref{Kind: ref.Kind, Name: ref.Name}] {
			first.Current.Objects = append(first.Current.Objects, &model.Object{Ref: ref, Source: model.Location{Origin: origin}})
		}
	}
}

func (t *argoJob) renderCurrentCharts(ctx context.Context, current *argoJob, before application, origin string) {
	for _, unit := range t.Units {
		at := slices.IndexFunc(before.sources(), func(source applicationSource) bool {
			return unit.Chart != nil && source.isChart() && strings.HasSuffix("/"+source.chartSource().Ref, "/"+unit.Chart.Name)
		})
		if at < 0 || slices.ContainsFunc(t.Units, func(other *model.Unit) bool {
			return other != unit && other.Chart != nil && other.Chart.Name == unit.Chart.Name
		}) {
			continue
		}
		if old := t.AcceptCurrentState(current.renderSource(ctx, before, before.sources()[at])); old != nil {
			unit.SetCurrent(old, old.Name+" of "+origin)
		}
	}
}

// listTrackedObjects returns the objects that a live Application has synced and has not marked for pruning.
func listTrackedObjects(live *model.Object) (refs []model.Ref) {
	type application struct {
		Status struct {
			Resources []struct {
				model.Ref
				Group           string `json:"group"`
				Version         string `json:"version"`
				Hook            bool   `json:"hook"`
				RequiresPruning bool   `json:"requiresPruning"`
			} `json:"resources"`
		} `json:"status"`
	}
	for _, r := range renderer.Decode[application](live).Status.Resources {
		if !r.Hook && !r.RequiresPruning {
			r.APIVersion = strings.TrimPrefix(r.Group+"/"+r.Version, "/")
			refs = append(refs, r.Ref)
		}
	}
	return refs
}
