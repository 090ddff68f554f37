package platform

import (
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// featureState is the state of a feature on one Kubernetes version.
type featureState int

// The states, in the order in which a feature goes through them.
const (
	available featureState = iota
	deprecated
	// disabled works only if the feature's EnabledBy is set.
	disabled
	removed
)

func getFeatureState(feature matrix.Feature, kubernetes matrix.Version) featureState {
	versions := []matrix.Version{deprecated: feature.Deprecated, disabled: feature.Disabled, removed: feature.Removed}
	for state, since := range slices.Backward(versions) {
		if !since.IsZero() && since.CompareMinor(kubernetes) <= 0 {
			return featureState(state)
		}
	}
	return available
}

// featureIndex looks up features in the matrix for the target version. It loads the rows of a kind on first use.
type featureIndex struct {
	p       *analysis.Pass
	byKind  map[string][]matrix.Feature
	results map[featureQuery]matrix.Feature
}

type featureQuery struct{ kind, name string }

func newFeatureIndex(p *analysis.Pass) *featureIndex {
	return &featureIndex{p: p, byKind: map[string][]matrix.Feature{}, results: map[featureQuery]matrix.Feature{}}
}

// findByName returns the row for name, and its state. A row whose name ends in a slash is a prefix.
func (f *featureIndex) findByName(kind, name string) (matrix.Feature, featureState) {
	return f.findFeature(featureQuery{kind, name}, func(rowName string) bool {
		return rowName == name || strings.HasSuffix(rowName, "/") && strings.HasPrefix(name, rowName)
	})
}

// findByPattern is findByName for a kind whose names are regular expressions.
func (f *featureIndex) findByPattern(kind, text string) (matrix.Feature, featureState) {
	return f.findFeature(featureQuery{kind, text}, func(pattern string) bool {
		matches, _ := regexp.MatchString(pattern, text) // Loading the matrix validated the pattern.
		return matches
	})
}

func (f *featureIndex) findFeature(query featureQuery, matches func(rowName string) bool) (matrix.Feature, featureState) {
	if _, isLoaded := f.byKind[query.kind]; !isLoaded {
		f.byKind[query.kind] = f.p.Matrix.Features(query.kind)
	}
	feature, isCached := f.results[query]
	if !isCached {
		// A name that was removed and reintroduced has a row for each period.
		for _, row := range f.byKind[query.kind] {
			if matches(row.Name) && (feature.Name == "" || row.Name == feature.Name && row.Introduced.CompareMinor(f.p.KubeVersion()) <= 0) {
				feature = row
			}
		}
		f.results[query] = feature
	}
	return feature, getFeatureState(feature, f.p.KubeVersion())
}

// settingInputs are the inputs of listSettings.
var settingInputs = input.Of(overlay.PodInputs, input.Configs)

// settingUse is a setting and the object that contains it.
type settingUse struct {
	model.Origin
	Setting model.Setting
	// IsStatic is true if the object is a static pod.
	IsStatic bool
}

// listSettings returns the settings of Kubernetes components in the pods and configuration that the run checks.
func listSettings(p *analysis.Pass) (uses []settingUse) {
	for _, set := range overlay.ListWorkloads(p) {
		for _, setting := range set.Settings {
			uses = append(uses, settingUse{set.Origin, setting, set.Static})
		}
	}
	for _, config := range overlay.ListConfigs(p) {
		for _, setting := range config.Settings {
			uses = append(uses, settingUse{Origin: config.Origin, Setting: setting})
		}
	}
	return uses
}

// isReenabled reports whether a setting enables a feature that is disabled by default.
func isReenabled(p *analysis.Pass, feature matrix.Feature) bool {
	return slices.ContainsFunc(listSettings(p), func(use settingUse) bool { return use.Setting.Name == feature.EnabledBy })
}
