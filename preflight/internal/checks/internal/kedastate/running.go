// Package kedastate answers what several areas of checks need to know about KEDA: its versions, chart values,
// objects and known defects, before and after the change.
package kedastate

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ListTargets returns each KEDA that will run, with a patch version where one is known.
func ListTargets(p *analysis.Pass) model.Fact[[]model.KEDA] {
	after := ListAfterAKSUpgrade(p)
	for i, keda := range after.Value {
		after.Value[i].Version = resolvePatch(p, keda.Version)
	}
	return after
}

// resolvePatch returns the newest patch of a version that has none.
func resolvePatch(p *analysis.Pass, version matrix.Version) matrix.Version {
	if minor, known := p.Matrix.KEDA(version); known && !version.HasPatch {
		return minor.Newest()
	}
	return version
}

// ListAfterAKSUpgrade returns a copy of each KEDA that will run.
// An upgrade of AKS installs the newest KEDA that is documented for the new cluster.
func ListAfterAKSUpgrade(p *analysis.Pass) model.Fact[[]model.KEDA] {
	after := p.KEDAAfter()
	after.Value = slices.Clone(after.Value)
	for i := range after.Value {
		keda := &after.Value[i]
		if p.Change().KEDA == nil && keda.Installer == model.ByAKS && p.UpgradesKubernetes() {
			if newer := ListAKSUpgrades(p, *keda); len(newer) > 0 {
				keda.Version, keda.Chart = newer[len(newer)-1], matrix.Version{}
			}
		}
	}
	return after
}

// ListAKSUpgrades returns the newer KEDA minors that the add-on is documented to run after the change.
func ListAKSUpgrades(p *analysis.Pass, keda model.KEDA) []matrix.Version {
	return lists.Filter(p.Matrix.AKSKEDA(p.KubeVersion()), func(minor matrix.Version) bool { return minor.CompareMinor(keda.Version) > 0 })
}

var (
	assumedNewestTested = message.Define[matrix.Version]("assumed as the newest tested on Kubernetes {{.}}")
	assumedNewest       = message.Fixed("assumed as the newest")
)

// ListTargetsOrDefault is ListTargets, except that it defaults to the newest KEDA that is tested on the target Kubernetes.
// assumption is non-zero if it does.
func ListTargetsOrDefault(p *analysis.Pass) (all []model.KEDA, assumption message.Message) {
	after := ListTargets(p)
	if missing := after.Missing(); len(after.Value) > 0 || missing != nil && !missing.Inapplicable {
		return after.Value, message.Message{}
	}
	if newest, tested := p.Matrix.NewestTestedOn(p.KubeVersion()); tested {
		return []model.KEDA{{Version: newest.Newest()}}, assumedNewestTested.With(target.Minor(p))
	}
	minors := p.Matrix.KEDAs()
	newest := minors[len(minors)-1]
	if p.KubeVersion().CompareMinor(newest.Tested.Max) > 0 {
		return []model.KEDA{{Version: newest.Newest()}}, assumedNewest
	}
	return nil, message.Message{}
}

// ListAlternativePatches returns the older patches of keda that AKS may install instead of it.
func ListAlternativePatches(p *analysis.Pass, keda model.KEDA) []model.KEDA {
	minor, _ := p.Matrix.KEDA(keda.Version)
	if p.Change().KEDA != nil || keda.Installer != model.ByAKS || InstalledVersion(p, keda).CompareMinor(keda.Version) == 0 {
		return nil
	}
	var others []model.KEDA
	for _, release := range slices.Backward(minor.Releases) {
		if release.Compare(keda.Version) < 0 {
			other := keda
			other.Version = release
			others = append(others, other)
		}
	}
	return others
}

// InstalledVersion returns the version that a KEDA has before the change, or zero if that is not known.
func InstalledVersion(p *analysis.Pass, keda model.KEDA) matrix.Version {
	running := p.Read(input.KEDA).Value
	if len(running) == 0 {
		return matrix.Version{}
	}
	index := slices.IndexFunc(running, func(k model.KEDA) bool { return k.Namespace == keda.Namespace && k.Name == keda.Name })
	return resolvePatch(p, running[max(0, index)].Version)
}

// IsUnderReview is false for a change that affects neither the KEDA version nor the cluster as a whole.
func IsUnderReview(p *analysis.Pass) bool { return p.Change().KEDA != nil || p.AuditsCluster() }

// IsPlatformManaged reports whether the AKS add-on or an OLM operator installs keda.
func IsPlatformManaged(keda model.KEDA) bool {
	return keda.Installer == model.ByAKS || keda.Installer == model.ByOperator
}
