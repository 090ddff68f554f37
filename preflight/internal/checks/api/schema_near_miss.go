package api

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	kubeversion "k8s.io/apimachinery/pkg/version"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// reportUnknownKind handles a resource whose kind has no schema, in a run that cannot tell whether it is served.
func (c *schemaChecker) reportUnknownKind(r resource) schemaResult {
	kind := getKind(r.Object)
	similar, _ := c.nearKinds.Do(kind, func() (matrix.Kind, error) { return c.findNearKind(kind), nil })
	hasSimilar := similar != matrix.Kind{} && similar != kind
	finding := analysis.NewObjectFinding(r.Object, model.Fail, kindMisspelled.With(nearMiss{kind, similar}))
	finding.Path, finding.Remediation = "/apiVersion", listServedKinds
	if hasSimilar {
		finding.Remediation = r.suggestKind(similar)
	}
	if hasSimilar && similar.Kind != kind.Kind {
		finding.Path = "/kind"
	}
	switch {
	// A file that nothing deploys may configure a tool, which can name its group freely.
	case !strings.Contains(r.Group(), ".") && (hasSimilar || !r.isUndeployed()):
		finding.Reason = groupInvalid.With(r.Group())
		return schemaResult{reportedElsewhere, []model.Finding{finding}}
	case !hasSimilar:
		return schemaResult{source: noSource}
	case similar.APIVersion == kind.APIVersion && strings.EqualFold(similar.Kind, kind.Kind):
		return schemaResult{reportedElsewhere, []model.Finding{finding}}
	default:
		// Another project may define this kind.
		finding.Status = model.Warn
		return schemaResult{noSource, []model.Finding{finding}}
	}
}

// findNearKind returns the known kind that differs from kind by a misspelling of either the name or the group, or the zero Kind.
func (c *schemaChecker) findNearKind(kind matrix.Kind) matrix.Kind {
	group := model.GroupOf(kind.APIVersion)
	var candidates []matrix.Kind
	for _, known := range c.listKnownKinds(group) {
		knownGroup := model.GroupOf(known.APIVersion)
		isNearName := knownGroup == group && scaler.Nearest(kind.Kind, []string{known.Kind}) != ""
		isNearGroup := known.Kind == kind.Kind && (isSimilarGroup(group, knownGroup) || !strings.Contains(group, "."))
		if isNearName || isNearGroup {
			candidates = append(candidates, known)
		}
	}
	if len(candidates) == 0 {
		return matrix.Kind{}
	}
	var names []string
	for _, candidate := range candidates {
		names = append(names, candidate.Kind)
	}
	name := scaler.Nearest(kind.Kind, names)
	candidates = slices.DeleteFunc(candidates, func(candidate matrix.Kind) bool { return candidate.Kind != name })
	if index := slices.IndexFunc(candidates, func(candidate matrix.Kind) bool { return candidate.APIVersion == kind.APIVersion }); index >= 0 {
		return candidates[index]
	}
	return slices.MaxFunc(candidates, func(a, b matrix.Kind) int {
		byVersion := kubeversion.CompareKubeAwareVersionStrings(crd.VersionOf(a.APIVersion), crd.VersionOf(b.APIVersion))
		return cmp.Or(byVersion, cmp.Compare(b.APIVersion, a.APIVersion))
	})
}

// isSimilarGroup is true for a misspelling, and for another top-level domain.
func isSimilarGroup(group, known string) bool {
	trimDomain := func(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }
	return scaler.Nearest(group, []string{known}) != "" || trimDomain(known) != "" && trimDomain(group) == trimDomain(known)
}

// listKnownKinds returns the served kinds, KEDA's, and the embedded kinds of the groups that are similar to group.
func (c *schemaChecker) listKnownKinds(group string) (kinds []matrix.Kind) {
	for _, source := range []map[string][]model.Resource{c.p.Change().Defined, c.p.Cluster.Discovery.Served} {
		for _, apiVersion := range slices.Sorted(maps.Keys(source)) {
			for _, served := range source[apiVersion] {
				kinds = append(kinds, matrix.Kind{APIVersion: apiVersion, Kind: served.Kind})
			}
		}
	}
	for _, keda := range c.p.Matrix.KEDAs() {
		kinds = append(kinds, keda.Kinds...)
	}
	for _, known := range c.p.Matrix.SchemaGroups() {
		if !isSimilarGroup(group, known) && !strings.HasPrefix(known, group+".") {
			continue
		}
		versionsByKind := c.p.Matrix.GroupSchema(known).Kinds
		for _, name := range slices.Sorted(maps.Keys(versionsByKind)) {
			for version := range versionsByKind[name] {
				kinds = append(kinds, matrix.Kind{APIVersion: known + "/" + version, Kind: name})
			}
		}
	}
	return kinds
}
