package controller

import (
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

type fluxInstancePatch struct {
	Patch  string `json:"patch"`
	Target *struct {
		Name          string `json:"name"`
		LabelSelector string `json:"labelSelector"`
	} `json:"target"`
}

// parseFluxInstance reads the distribution's version, and the feature gates that spec.kustomize.patches add.
func parseFluxInstance(object *model.Object) []model.Controller {
	var instance struct {
		Spec struct {
			Distribution struct {
				Version string `json:"version"`
			} `json:"distribution"`
			Kustomize struct {
				Patches []fluxInstancePatch `json:"patches"`
			} `json:"kustomize"`
		} `json:"spec"`
	}
	_ = object.Decode(&instance) // The renderer reports a malformed object.
	controllers := newFluxControllers(parseRelease(instance.Spec.Distribution.Version))
	for i, controller := range controllers {
		var patches []string
		for _, patch := range instance.Spec.Kustomize.Patches {
			if patch.selectsController(controller.Name) {
				patches = append(patches, patch.Patch)
			}
		}
		controllers[i].FeatureGates = parseFeatureGates(strings.Join(patches, "\n"))
	}
	return controllers
}

func (p fluxInstancePatch) selectsController(name string) bool {
	if p.Target == nil {
		var merge struct {
			Metadata struct {
				Name string `json:"name"`
			} `json:"metadata"`
		}
		return yaml.Unmarshal([]byte(p.Patch), &merge) == nil && merge.Metadata.Name == name
	}
	if selector := p.Target.LabelSelector; strings.Contains(selector, "-controller") && !strings.Contains(selector, name) {
		return false
	}
	matches, _ := regexp.MatchString("^(?:"+p.Target.Name+")$", name) // Kustomize rejects an invalid expression.
	return p.Target.Name == "" || matches
}
