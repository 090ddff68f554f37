package apply

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// isKeptByCurrentCRD reports whether the CRD that the change replaces keeps the field of object at path.
func (v *validator) isKeptByCurrentCRD(object *model.Object, path string) bool {
	schema, _ := v.currentSchemas.Do(object.TypeRef(), func() (*model.Schema, error) {
		version, _ := crd.Parse(v.findCurrentCRD(object)).Version(crd.VersionOf(object.APIVersion))
		return version.Schema, nil
	})
	if schema == nil {
		return false
	}
	isLost := func(loss apiserver.Loss) bool { return strings.HasPrefix(path+"/", loss.Path+"/") }
	return !slices.ContainsFunc(v.server.Losses(apiserver.KindOf(object.Ref, schema), object.JSON), isLost)
}

// findCurrentCRD returns the JSON of the CRD of object before the change, or nil if the change has no such CRD or nothing shows it.
// The result changes only the text of a finding, so missing data is not recorded.
func (v *validator) findCurrentCRD(object *model.Object) []byte {
	p := v.pass.Unrecorded()
	schema := p.Get(input.Schema, object).Value
	if schema == nil {
		return nil
	}
	isDefinition := func(candidate *model.Object) bool { return isCRD(candidate) && candidate.Name == schema.CRD }
	for unit, updated := range p.Change().Objects() {
		if !isDefinition(updated) {
			continue
		}
		if live := p.Get(input.Live, updated).Value; live != nil {
			return live
		}
		if unit.Current == nil {
			continue
		}
		if current, found := lists.Find(unit.Current.Objects, isDefinition); found {
			return current.JSON
		}
	}
	return nil
}
