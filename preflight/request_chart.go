package preflight

import (
	"cmp"
	"errors"
	"os"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
)

// reuse applies Helm's precedence if several reuse flags are set.
func (c Chart) reuse() model.Reuse {
	switch {
	case c.ResetValues:
		return model.ResetValues
	case c.ReuseValues:
		return model.ReuseValues
	case c.ResetThenReuseValues:
		return model.ResetThenReuseValues
	}
	return ""
}

// getInstalledSource returns the source of the installed chart.
// Unless it is a local path, it uses the same access settings as the target chart.
func (c Chart) getInstalledSource(target charts.Source) charts.Source {
	if c.FromRef == "" && c.FromVersion == "" {
		return charts.Source{}
	}
	target.Ref, target.Version = cmp.Or(c.FromRef, c.Ref), c.FromVersion
	if c.FromRef != "" && c.FromRef != c.Ref && isOnDisk(c.FromRef) {
		target.Repo = ""
	}
	return target
}

func isOnDisk(ref string) bool {
	_, err := os.Stat(ref)
	return err == nil
}

func (c Chart) validateInstalledChart(tool string) error {
	hasInstalledChart := c.FromRef != "" || c.FromVersion != ""
	switch {
	case c.Ref == "" && (hasInstalledChart || c.reuse() != ""):
		return errors.New("--from-chart and Helm's reuse flags describe the upgrade of a chart: name the new one with --chart")
	case !hasInstalledChart && len(c.FromValueFiles) > 0:
		return errors.New("--from-values are those of the chart that runs today: name it with --from-chart")
	case c.FromRef == "" && c.FromVersion != "" && c.Repo == "" && isOnDisk(c.Ref):
		return errors.New("--from-chart-version needs a chart in a repository: specify the installed chart, as a directory or an archive, with --from-chart")
	case c.reuse() != "" && !c.ResetValues && tool != "" && tool != string(model.Helm) && tool != string(model.Flux):
		return errors.New(string(c.reuse()) + " needs a Helm release, and " + tool + " keeps none: leave it out")
	}
	return nil
}
