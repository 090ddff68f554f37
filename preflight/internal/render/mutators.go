package render

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
)

// applyKustomizationMutators makes the problems in the spec of a Flux Kustomization uncertain
// if its cluster mutates Kustomizations at admission, which is a way to supply variables to all of them.
func (s *scheduler) applyKustomizationMutators(tasks []*task) {
	mutators := map[string]*model.Object{}
	for _, t := range tasks {
		if !t.isUnreferenced {
			mutators[t.ClusterName] = cmp.Or(mutators[t.ClusterName], findKustomizationMutator(t.ListObjects()))
		}
	}
	// A deferred task has no objects, so the files that it would render are the evidence.
	for _, e := range s.candidates {
		mutator := findKustomizationMutator(e.Objects)
		if mutator == nil {
			continue
		}
		for _, reader := range s.listReaders(e.Path) {
			if reader.isDeferred && !reader.isUnreferenced {
				mutators[reader.ClusterName] = cmp.Or(mutators[reader.ClusterName], mutator)
			}
		}
	}
	for _, t := range tasks {
		mutator := mutators[t.ClusterName]
		for _, unit := range t.Units {
			for i := range unit.Problems {
				if problem := &unit.Problems[i]; mutator != nil && problem.Owner != nil {
					problem.Mutator, problem.Certain = mutator, false
				}
			}
		}
	}
}

var (
	// mutatorName matches the name of a HelmRelease that installs a mutating webhook for Kustomizations.
	mutatorName = regexp.MustCompile(`kustomiz\S*(mutat|webhook)`)
	// kustomizationRule matches a list of an admission rule that names Flux's Kustomizations. A wildcard is no evidence.
	kustomizationRule = regexp.MustCompile(`"(apiGroups|kinds)":\[[^\]]*(kustomize\.toolkit\.fluxcd\.io|"Kustomization")`)
)

// findKustomizationMutator returns nil if objects has none. A HelmRelease's name is evidence, because its chart may not be rendered.
func findKustomizationMutator(objects []*model.Object) *model.Object {
	index := slices.IndexFunc(objects, func(object *model.Object) bool {
		if object.Is(model.FluxHelmGroup, "HelmRelease") {
			return mutatorName.MatchString(object.Name)
		}
		isKyvernoMutation := object.Group() == "kyverno.io" && bytes.Contains(object.JSON, []byte(`"mutate":`))
		return (isKyvernoMutation || strings.HasPrefix(object.Kind, "Mutating")) && kustomizationRule.Match(object.JSON)
	})
	if index < 0 {
		return nil
	}
	return objects[index]
}

// MayMutateKustomizations reports whether object can make the problems of the Kustomizations in its cluster uncertain.
func MayMutateKustomizations(object *model.Object) bool {
	return findKustomizationMutator([]*model.Object{object}) != nil
}
