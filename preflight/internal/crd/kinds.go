package crd

import (
	"slices"

	"keda-preflight/preflight/internal/model"
)

// DefineKinds fills in the kinds that the change's own CRDs serve and withdraw.
func DefineKinds(c *model.Change) {
	c.Defined, c.Withdrawn = map[string][]model.Resource{}, map[string][]model.Resource{}
	for _, object := range c.Objects() {
		if !Is(object.Ref) {
			continue
		}
		spec := Parse(object.JSON)
		resource := model.Resource{Kind: spec.Kind, Name: spec.Plural, Namespaced: spec.Namespaced}
		for _, version := range spec.Versions {
			kinds, apiVersion := c.Withdrawn, spec.Group+"/"+version.Name
			if version.Served {
				kinds = c.Defined
			}
			if !slices.Contains(kinds[apiVersion], resource) {
				kinds[apiVersion] = append(kinds[apiVersion], resource)
			}
		}
	}
}
