package livefacts

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/fields"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/rules"
)

// RuleQuery selects what RuleMatches reads.
type RuleQuery struct {
	Matcher *rules.Matcher
	// Inputs are those of Matcher's inputs that are needed.
	Inputs []rules.Input
	// Namespace is "" for all namespaces.
	Namespace string
}

// keyedMatch is a match of the selector with a key.
type keyedMatch struct {
	key string
	model.RuleMatch
}

// ParseGroupKind converts GROUP/Kind, or a core Kind, to a Ref of that group. Its version is a placeholder.
func ParseGroupKind(groupKind string) model.Ref {
	group, kind := path.Split(groupKind)
	return model.Ref{APIVersion: group + "v1", Kind: kind}
}

// RuleMatches returns the matches of each input by its key. It reads each kind once, and keeps no object.
func (r PlatformReader) RuleMatches(query RuleQuery) map[string]model.Fact[[]model.RuleMatch] {
	inputsByKind := map[string][]rules.Input{}
	var charts []string
	for _, in := range query.Inputs {
		for _, kind := range in.Kinds {
			inputsByKind[kind] = append(inputsByKind[kind], in)
		}
		if in.Chart != "" {
			charts = append(charts, in.Chart)
		}
	}
	kinds := slices.Sorted(maps.Keys(inputsByKind))
	kindMatches := parallel.MapLimit(cluster.Concurrency, kinds, func(kind string) model.Fact[[]keyedMatch] {
		return r.matchKind(query, kind, inputsByKind[kind])
	})
	releaseMatches := r.matchReleases(query, charts)

	result := map[string]model.Fact[[]model.RuleMatch]{}
	for _, in := range query.Inputs {
		all := releaseMatches
		if in.Chart == "" {
			all = model.Join(lists.Map(in.Kinds, func(kind string) model.Fact[[]keyedMatch] { return kindMatches[slices.Index(kinds, kind)] })...)
		}
		var matches []model.RuleMatch
		for _, match := range all.Value {
			if match.key == in.Key {
				matches = append(matches, match.RuleMatch)
			}
		}
		result[in.Key] = model.Found(matches, all.Missing())
	}
	return result
}

// matchKind lists the objects of groupKind. If every input names its objects, it lists only those.
func (r PlatformReader) matchKind(query RuleQuery, groupKind string, inputs []rules.Input) model.Fact[[]keyedMatch] {
	kind := ParseGroupKind(groupKind)
	kind.Namespace = query.Namespace
	resource, missing := cluster.ResolveQueryInGroup(r.Discovery, kind, cluster.CompareByStability)
	if resource == nil {
		return model.Found[[]keyedMatch](nil, missing)
	}
	if kind.Kind == "CustomResourceDefinition" {
		resource.PageSize = crdsPerPage
	}
	var fieldSelectors []string
	for _, in := range inputs {
		if len(in.Names) == 0 {
			fieldSelectors = []string{""}
			break
		}
		for _, name := range in.Names {
			fieldSelectors = append(fieldSelectors, fields.OneTermEqualSelector("metadata.name", name).String())
		}
	}
	return readEach(lists.Distinct(fieldSelectors), func(fieldSelector string) ([]keyedMatch, *model.MissingData) {
		selected := *resource
		selected.Fields = fieldSelector
		matches, missing := cluster.List(r.Context, r.Live, selected, func(item *map[string]any) ([]keyedMatch, bool) {
			if *item == nil {
				return nil, false
			}
			// The items in the list of a built-in kind have no apiVersion or kind.
			(*item)["apiVersion"], (*item)["kind"] = selected.APIVersion, kind.Kind
			return convertMatches(query.Matcher.MatchObject(*item), selected.APIVersion, kind.Kind), true
		})
		return slices.Concat(matches...), missing
	})
}

// matchReleases decodes the values of the releases of charts.
func (r PlatformReader) matchReleases(query RuleQuery, charts []string) model.Fact[[]keyedMatch] {
	if len(charts) == 0 {
		return model.Known[[]keyedMatch](nil)
	}
	releases := r.Releases(r.Context, query.Namespace)
	selected := lists.Filter(releases.Value, func(release model.Release) bool { return slices.Contains(charts, release.Chart) })
	matches := readEach(selected, func(release model.Release) ([]keyedMatch, *model.MissingData) {
		record := r.Release(r.Context, release.Namespace, release.Name)
		if record.Value == nil {
			return nil, record.Missing()
		}
		subject := rules.Ref{Namespace: release.Namespace, Name: release.Name}
		matches := query.Matcher.MatchValues(subject, release.Chart, record.Value.Values)
		return convertMatches(matches, "", ""), cmp.Or(record.Missing(), record.Value.MissingData)
	})
	return model.Found(matches.Value, cmp.Or(releases.Missing(), matches.Missing()))
}

func convertMatches(matches []rules.Match, apiVersion, kind string) []keyedMatch {
	return lists.Map(matches, func(match rules.Match) keyedMatch {
		subject := model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: match.Subject.Namespace, Name: match.Subject.Name}
		return keyedMatch{match.Key, model.RuleMatch{Subject: subject, Pointer: match.Pointer, Failure: string(match.Failure)}}
	})
}
