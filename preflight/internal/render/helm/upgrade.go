package helm

import (
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/helm/storage"
)

// configureUpgrade sets the unit's current state, and makes j an upgrade from it. It returns missing data if target reuses values that
// are unknown.
func (j *Job) configureUpgrade(unit *model.Unit, target Target) *model.MissingData {
	installed, revision := target.Installed.Value, 1
	if installed != nil {
		unit.Chart.Installed.Value, unit.Current, revision = &installed.Release, j.newStoredState(installed), installed.LatestRevision
		j.Current = GetJob(unit.Current.Chart)
	}
	if target.Current != nil {
		unit.SetCurrent(target.Current, target.CurrentOrigin)
		if j.Current == nil {
			j.Current = GetJob(target.Current.Chart)
		}
	}
	// If the cluster has no such release, this is an install, even with a Target.Current.
	if target.Template || installed == nil && (target.Current == nil || target.Installed.Complete) {
		j.Current = nil
		if reusesValues(target.Reuse) && !target.Installed.Complete {
			return newUnknownValuesError(target.Reuse)
		}
		return nil
	}
	j.Release.Revision, j.Release.IsInstall, j.Release.IsUpgrade = revision+1, false, true
	switch {
	case reusesValues(target.Reuse) && j.Current == nil:
		return newUnknownValuesError(target.Reuse)
	case reusesValues(target.Reuse):
		j.Values = j.engine().coalesceTables(helmvalues.Clone(j.Values), helmvalues.Clone(j.Current.Values))
		j.KeepsDefaults = target.Reuse == model.ReuseValues
	case target.Reuse == "" && len(j.Values) == 0 && j.Current != nil:
		j.Values = j.Current.Values
	case target.Reuse == "" && j.Current != nil:
		unit.Chart.DiscardedValues = j.Current.Values
	}
	if installed != nil && j.Current != nil && unit.Chart.DiscardedValues == nil && target.Reuse != model.ResetValues {
		unit.Chart.Secrets.Add(j.Current.Values)
	}
	unit.Chart.KeepsDefaults = j.KeepsDefaults
	if !j.KeepsDefaults {
		j.Current = nil
	}
	return nil
}

func reusesValues(reuse model.Reuse) bool {
	return reuse == model.ReuseValues || reuse == model.ResetThenReuseValues
}

func newUnknownValuesError(reuse model.Reuse) *model.MissingData {
	reason := "the release's values, which " + string(reuse) + " keeps, are not known"
	return &model.MissingData{Reason: reason, Kind: model.NeedsCurrentState}
}

// GetJob returns the job that rendered a chart, or nil.
func GetJob(chart *model.Chart) *Job {
	if chart == nil {
		return nil
	}
	job, _ := chart.Job.(*Job)
	return job
}

func (j *Job) newStoredState(record *storage.Record) *model.CurrentState {
	current := &model.CurrentState{
		Origin: "release " + record.Namespace + "/" + record.Name,
		Stored: true, Objects: record.Manifest, MissingData: record.MissingData,
	}
	if record.Manifest == nil {
		for _, ref := range record.Objects {
			current.Objects = append(current.Objects, &model.Object{Ref: ref, Source: model.Location{Origin: current.Origin}})
		}
	}
	if record.SDKChart != nil && record.SDKChart.Metadata != nil {
		stored := &Job{
			Chart: ChartTree{Root: record.SDKChart}, Values: record.Values, Stored: true, Manifest: record.ManifestText,
			Release: j.Release, Capabilities: j.Capabilities, Renderer: record.Renderer(),
		}
		current.Chart = stored.describe()
	}
	return current
}
