package kedastate

import (
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

// ChartValues are the paths of the values that one source gives the KEDA chart.
type ChartValues struct {
	Paths, emptyPaths []string
	// Release is "release namespace/name" for stored values, and is empty for the values of the change.
	Release string
}

// Has reports whether anything is set at or below a path.
func (v ChartValues) Has(path string) bool {
	return slices.ContainsFunc(v.Paths, func(set string) bool { return strings.HasPrefix(set+".", path+".") })
}

// newDocument returns, for the rule engine, the paths that are set to anything but null, false or an empty value.
func (v ChartValues) newDocument() *rules.Document {
	values := map[string]any{}
	for _, path := range v.Paths {
		if !slices.Contains(v.emptyPaths, path) {
			jsontree.SetDotted(values, path, model.Redacted)
		}
	}
	return rules.NewValuesDocument(rules.Ref{}, model.KEDAChart, values)
}

func getStoredValues(release model.Release) ChartValues {
	subject := model.SubjectOfRelease(release.Namespace, release.Name)
	return ChartValues{Paths: release.ValuePaths, emptyPaths: release.BlankValuePaths, Release: subject.Name}
}

// inferValuesFromOperator returns the values that the operator's Deployment shows. It is for a chart whose values
// cannot be read: one that Argo CD renders, or a subchart.
func inferValuesFromOperator(p *analysis.Pass) ChartValues {
	var operators []model.KEDA
	if next := p.Change().KEDA; next != nil && next.Name != "" {
		operators = []model.KEDA{*next}
	} else {
		operators = p.Read(input.Operators).Value
	}
	if slices.ContainsFunc(operators, func(keda model.KEDA) bool { return len(keda.WatchNamespaces) > 0 }) {
		return ChartValues{Paths: []string{"watchNamespace"}}
	}
	return ChartValues{}
}

// FindChartUnit returns the unit of the change that is KEDA's own chart, or nil.
func FindChartUnit(p *analysis.Pass) *model.Unit {
	unit, _ := lists.Find(p.Change().Units, func(unit *model.Unit) bool { return unit.Chart != nil && unit.Chart.IsKEDA })
	return unit
}

// FindChartOrSubchart returns the unit of the change that has KEDA's chart, as a subchart too, or nil.
func FindChartOrSubchart(p *analysis.Pass) (*model.Unit, model.Subchart) {
	for _, unit := range p.Change().Units {
		if unit.Chart == nil {
			continue
		}
		if keda, found := unit.Chart.KEDA(); found {
			return unit, keda
		}
	}
	return nil, model.Subchart{}
}

// ValueInputs are the inputs that the functions about chart values read.
var ValueInputs = input.Of(input.KEDA, input.Operators, input.KEDAReleases, input.Installed)

// ListValueSources returns the values for KEDA's chart: those of the change, followed by those that releases store.
func ListValueSources(p *analysis.Pass) (sources []ChartValues) {
	var releases []model.Release
	if unit, _ := FindChartOrSubchart(p); unit == nil {
		releases = ListReleasesWithValues(p)
	} else {
		sources = []ChartValues{{Paths: unit.Chart.ValuePaths, emptyPaths: unit.Chart.BlankValuePaths}}
		if installed := p.Get(input.Installed, unit.Chart).Value; installed != nil {
			releases = append(releases, *installed)
			p.RecordMissing(input.KEDAReleases.Name, installed.MissingData)
		}
	}
	return append(sources, lists.Map(releases, getStoredValues)...)
}

// ListReleasesWithValues returns the installed releases whose values for KEDA's chart are known.
func ListReleasesWithValues(p *analysis.Pass) []model.Release {
	releases := lists.Filter(ListReleases(p), func(release model.Release) bool {
		return release.Chart == model.KEDAChart || release.KEDAKey != ""
	})
	if len(releases) == 0 && p.Scope == "" {
		p.Read(input.Operators) // An operator that could not be read may have a release.
	}
	return releases
}

// ListReleases returns the releases that contain a KEDA, also as a subchart.
func ListReleases(p *analysis.Pass) []model.Release {
	releases := p.Read(input.KEDAReleases).Value
	for _, release := range releases {
		p.RecordMissing(input.KEDAReleases.Name, release.MissingData)
	}
	return releases
}

// ChartVersion returns the chart that installs a KEDA, or zero when that is not known or is the platform's.
// Where the change names only KEDA, and a chart installed the current KEDA, it is the newest chart for that KEDA.
func ChartVersion(p *analysis.Pass, keda model.KEDA) matrix.Version {
	if IsPlatformManaged(keda) {
		return matrix.Version{}
	}
	isFromChart := func(installed model.KEDA) bool { return !installed.Chart.IsZero() && !IsPlatformManaged(installed) }
	if keda.Chart.IsZero() && p.Change().KEDA != nil && keda.Name == "" && slices.ContainsFunc(p.Read(input.KEDA).Value, isFromChart) {
		chart, _ := p.Matrix.ChartFor(keda.Version)
		return chart.Version
	}
	return keda.Chart
}
