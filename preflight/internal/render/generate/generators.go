package generate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/jsontree"
)

// generator has the fields of every kind of generator.
type generator struct {
	Template map[string]any
	Values   map[string]string

	Elements     []parameters
	ElementsYAML string

	Generators []map[string]any
	MergeKeys  []string

	Selector metav1.LabelSelector
	FlatList bool

	RepoURL, Revision, PathParamPrefix string
	Directories, Files                 []gitPath
}

// generate runs one entry of a list of generators, with what the entry before it in a matrix gave.
// It also returns the entry's own template.
func (s *applicationSet) generate(entry map[string]any, given parameters, depth int) ([]parameters, map[string]any, error) {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(entry)), func(key string) bool { return key == "selector" })
	if len(kinds) != 1 {
		return nil, nil, errors.New("each entry of generators must hold one generator")
	}
	kind := kinds[0]
	filled, err := s.fillTree(entry[kind], given, kinds)
	if err != nil {
		return nil, nil, err
	}
	var g generator
	var selector metav1.LabelSelector
	if err := errors.Join(convert(filled, &g), convert(entry["selector"], &selector)); err != nil {
		return nil, nil, err
	}
	var all []parameters
	switch {
	case kind == "list":
		all, err = s.list(g)
	case kind == "clusters":
		all, err = s.clusters(g)
	case kind == "git":
		all, err = s.git(g)
	case (kind == "matrix" || kind == "merge") && depth == 2:
		err = errors.New("matrix and merge generators can be nested only once")
	case kind == "matrix":
		all, err = s.matrix(g, depth+1)
	case kind == "merge":
		all, err = s.merge(g, depth+1)
	case slices.Contains([]string{"scmProvider", "pullRequest", "plugin", "clusterDecisionResource"}, kind):
		err = unknowable("its " + kind + " generator asks an outside service")
	default:
		err = unknowable("its generator " + kind + " is not known")
	}
	if err == nil && len(all) > maxParameters {
		err = errLimit
	}
	if err != nil {
		return nil, nil, err
	}
	if depth == 2 && s.NestedSelectorsOptIn && !s.Spec.ApplyNestedSelectors {
		return all, g.Template, nil
	}
	return slices.DeleteFunc(all, func(each parameters) bool {
		return entry["selector"] != nil && !selects(selector, flatten(each, "", labels.Set{}))
	}), g.Template, nil
}

func convert(tree, into any) error {
	return json.Unmarshal(jsontree.Encode(tree), into)
}

// styled gives parameters the shape of the set's templates: a tree for Go's, and else one level of text.
func (s *applicationSet) styled(tree parameters) parameters {
	if s.Spec.GoTemplate {
		return tree
	}
	flat := parameters{}
	for key, value := range flatten(tree, "", labels.Set{}) {
		flat[key] = value
	}
	return flat
}

// withValues adds a generator's values, which may use its other parameters.
func (s *applicationSet) withValues(own parameters, values map[string]string) (parameters, error) {
	filled := map[string]string{}
	for key, text := range values {
		var err error
		if filled[key], err = s.fill(text, own, ""); err != nil {
			return nil, err
		}
	}
	if len(filled) > 0 {
		maps.Copy(own, s.styled(parameters{"values": filled}))
	}
	return own, nil
}

func (s *applicationSet) list(g generator) ([]parameters, error) {
	var all []parameters
	for _, element := range g.Elements {
		for key, value := range element {
			if _, isText := value.(string); !isText && key != "values" && !s.Spec.GoTemplate {
				return nil, fmt.Errorf("%s of a list's element is not text: quote it, or set goTemplate", key)
			}
		}
		all = append(all, s.styled(element))
	}
	more, err := fromYAML[[]parameters](g.ElementsYAML)
	if err != nil {
		return nil, errors.New("elementsYaml is not a list of mappings")
	}
	return append(all, more...), nil
}

func (s *applicationSet) matrix(g generator, depth int) ([]parameters, error) {
	if len(g.Generators) != 2 {
		return nil, errors.New("a matrix takes exactly two generators")
	}
	firsts, _, err := s.generate(g.Generators[0], nil, depth)
	if err != nil {
		return nil, err
	}
	var all []parameters
	for _, first := range firsts {
		seconds, _, err := s.generate(g.Generators[1], first, depth)
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			for key, value := range second {
				if other, both := first[key]; both && !s.Spec.GoTemplate && fmt.Sprint(other) != fmt.Sprint(value) {
					return nil, fmt.Errorf("both generators of a matrix give %s, with different values", key)
				}
			}
			all = append(all, overlay(second, first))
		}
		if len(all) > maxParameters {
			return nil, errLimit
		}
	}
	return all, nil
}

func (s *applicationSet) merge(g generator, depth int) ([]parameters, error) {
	if len(g.Generators) < 2 || len(g.MergeKeys) == 0 {
		return nil, errors.New("a merge takes mergeKeys and at least two generators")
	}
	var base []parameters
	position := map[string]int{}
	for i, entry := range g.Generators {
		all, _, err := s.generate(entry, nil, depth)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, each := range all {
			var key string
			for _, name := range g.MergeKeys {
				key += fmt.Sprintf("%#v,", each[name])
			}
			if seen[key] {
				return nil, errors.New("a generator of a merge gives two sets of parameters with the same mergeKeys")
			}
			seen[key] = true
			if at, exists := position[key]; i == 0 {
				position[key], base = len(base), append(base, each)
			} else if exists {
				base[at] = overlay(base[at], each)
			}
		}
	}
	return base, nil
}
