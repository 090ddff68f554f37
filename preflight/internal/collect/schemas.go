package collect

import (
	"maps"
	"slices"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/model"
)

var crdInKEDAChart = &model.MissingData{Reason: "the CRD comes with the new KEDA: give its chart to --chart", Inapplicable: true}

// collectSchemas adds the schema that each kind has after the change: that of the change's CRD, or else of the installed CRD.
func (v *variantCollection) collectSchemas(state model.LiveState) model.LiveState {
	f := v.facts
	schemas := map[model.Ref]model.Fact[*model.Schema]{}
	crdByKind := map[model.Ref]model.Ref{}
	for kind := range listKinds(&f.Change) {
		resource, isKnown := f.ResourceOf(kind.APIVersion, kind.Kind)
		isCustom := !apiserver.IsBuiltIn(kind)
		switch {
		case isCustom && isKnown:
			crdByKind[kind] = crd.Ref(resource.Name, kind.Group())
		case f.Cluster.APIsOnly:
		case isCustom && f.Serves(kind.APIVersion, kind.Kind) == model.ServingUnknown:
			schemas[kind] = model.Fact[*model.Schema]{MissingData: f.MissingDiscovery(kind.APIVersion)}
		default:
			schemas[kind] = model.Known[*model.Schema](nil)
		}
	}
	if len(crdByKind) > 0 {
		maps.Copy(schemas, v.readCustomSchemas(state, crdByKind))
	}
	state.Schemas = schemas
	return state
}

func listKinds(change *model.Change) map[model.Ref]bool {
	kinds := map[model.Ref]bool{}
	for _, object := range change.Objects() {
		kinds[object.TypeRef()] = true
	}
	return kinds
}

// readCustomSchemas also sets v.changedKinds.
func (v *variantCollection) readCustomSchemas(state model.LiveState, crdByKind map[model.Ref]model.Ref) map[model.Ref]model.Fact[*model.Schema] {
	crdWrites := map[string]apply.Write{}
	for _, write := range v.listCRDWrites(state) {
		crdWrites[write.Object.Name] = write
	}
	var installedCRDs map[model.Ref]model.Fact[[]byte]
	if !v.facts.Cluster.APIsOnly {
		installedCRDs = v.reader.Get(v.ctx, slices.Collect(maps.Values(crdByKind)))
	}

	schemas := map[model.Ref]model.Fact[*model.Schema]{}
	v.changedKinds = map[model.Ref]bool{}
	for kind, crdRef := range crdByKind {
		installed := v.readInstalledSchema(kind, crdRef.Name, installedCRDs[crdRef])
		_, isDefinedByChange := model.Discovery{Served: v.facts.Change.Defined}.Resource(kind.APIVersion, kind.Kind)
		write, isWritten := crdWrites[crdRef.Name]
		switch {
		case isWritten && (write.Method != apply.Skip || installed.Value == nil):
			updated := parseSchema(write.Object.JSON, kind)
			schemas[kind] = model.Known(updated)
			v.changedKinds[kind] = updated == nil || installed.Value == nil || !crd.Same(installed.Value, updated)
		case isDefinedByChange && !isWritten:
			schemas[kind] = model.Fact[*model.Schema]{MissingData: crdInKEDAChart}
			v.changedKinds[kind] = true
		default:
			schemas[kind] = installed
		}
	}
	return schemas
}

func (c *collection) readInstalledSchema(kind model.Ref, crdName string, definition model.Fact[[]byte]) model.Fact[*model.Schema] {
	if c.stored.APIsOnly {
		return model.Fact[*model.Schema]{MissingData: model.NoCluster}
	}
	// An identity that is limited to a namespace cannot read CRDs, but it can read the OpenAPI document.
	if !definition.Complete && c.live != nil {
		if published := c.live.PublishedSchema(c.ctx, kind, crdName); published != nil {
			return model.Known(published)
		}
	}
	return model.Found(parseSchema(definition.Value, kind), definition.Missing())
}

func parseSchema(definition []byte, kind model.Ref) *model.Schema {
	version, _ := crd.Parse(definition).Version(crd.VersionOf(kind.APIVersion))
	return version.Schema
}
