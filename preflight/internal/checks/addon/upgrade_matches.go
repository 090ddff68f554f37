package addon

import (
	"path"
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/rules"
)

// changeMatches are the matches in the change, and the subjects whose matches in the cluster they replace.
type changeMatches struct {
	byKey    map[string][]rules.Match
	objects  map[rules.Ref]*model.Object
	releases map[rules.Ref]*model.Unit
	// isRemoved has the objects that a unit deploys now. Those that are not in objects leave the cluster.
	isRemoved map[rules.Ref]bool
}

func newRuleRef(ref model.Ref) rules.Ref {
	return rules.Ref{Kind: path.Join(ref.Group(), ref.Kind), Namespace: ref.Namespace, Name: ref.Name}
}

func matchChange(p *analysis.Pass, matcher *rules.Matcher) changeMatches {
	result := changeMatches{
		byKey: map[string][]rules.Match{}, objects: map[rules.Ref]*model.Object{},
		releases: map[rules.Ref]*model.Unit{}, isRemoved: map[rules.Ref]bool{},
	}
	var selected []*model.Object
	var matches []rules.Match
	for _, unit := range p.Change().Units {
		for _, object := range unit.Objects {
			if subject := newRuleRef(object.Ref); matcher.Selects(subject) {
				result.objects[subject], selected = object, append(selected, object)
			}
		}
		if unit.Current != nil && !unit.IsUnrendered() {
			for _, object := range unit.Current.Objects {
				// An upgrade usually keeps a CRD that leaves its chart.
				result.isRemoved[newRuleRef(object.Ref)] = !crd.Is(object.Ref)
			}
		}
		if unit.Chart == nil {
			continue
		}
		release := rules.Ref{Namespace: unit.Namespace, Name: unit.Chart.Release}
		result.releases[release] = unit
		for _, chart := range unit.Chart.Subcharts {
			for _, match := range matcher.MatchValues(release, chart.Name, unit.Chart.Values.Below(chart.Key)) {
				match.Pointer = chart.Key.Pointer() + match.Pointer
				matches = append(matches, match)
			}
		}
	}
	// An Application or a HelmRelease of the input is its unit's owner, and may be among no unit's objects.
	for _, unit := range p.Change().Units {
		if unit.Owner == nil || unit.Removed {
			continue
		}
		if subject := newRuleRef(unit.Owner.Ref); result.objects[subject] == nil && matcher.Selects(subject) {
			result.objects[subject], matches = unit.Owner, append(matches, matcher.MatchObject(decodeWithName(unit.Owner))...)
		}
	}
	objectMatches := parallel.Map(selected, func(object *model.Object) []rules.Match { return matcher.MatchObject(predictObject(p, object)) })
	for _, match := range append(matches, slices.Concat(objectMatches...)...) {
		result.byKey[match.Key] = append(result.byKey[match.Key], match)
	}
	return result
}

// replaces reports whether the cluster's matches of subject no longer hold after the change.
func (c changeMatches) replaces(subject rules.Ref) bool {
	return c.objects[subject] != nil || c.releases[subject] != nil || c.isRemoved[subject]
}

// decodeWithName decodes object with the name and the namespace that it will have.
func decodeWithName(object *model.Object) map[string]any {
	fields := object.Map()
	metadata := jsontree.Child(fields, "metadata")
	metadata["name"], metadata["namespace"] = object.Name, nil
	if object.Namespace != "" {
		metadata["namespace"] = object.Namespace
	}
	return fields
}

// predictObject decodes object with the fields of its live counterpart that an update keeps.
func predictObject(p *analysis.Pass, object *model.Object) map[string]any {
	fields := decodeWithName(object)
	if p.Cluster.APIsOnly {
		return fields
	}
	data := p.Get(input.Live, object).Value
	if data == nil {
		return fields
	}
	live, metadata := jsontree.Decode(data), jsontree.Child(fields, "metadata")
	metadata["managedFields"] = jsontree.At(live, "/metadata/managedFields")
	// A snapshot has no UIDs. A rule uses the field only to test that the object exists.
	metadata["uid"], _ = jsontree.At(live, "/metadata/uid").(string)
	if crd.Is(object.Ref) {
		fields["status"] = live["status"]
	}
	return fields
}
