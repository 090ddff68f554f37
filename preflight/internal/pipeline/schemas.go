package pipeline

import (
	"context"
	"maps"
	"slices"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/schemas"
)

const concurrentSchemaReads = 8

// readSuppliedSchemas sets SuppliedSchemas of each variant and its baseline, for the custom kinds whose CRD is not available.
// It returns notes for the report.
func readSuppliedSchemas(ctx context.Context, request collect.Request, variants []*model.Facts) (notes []string) {
	if len(request.SchemaLocations) == 0 || len(variants) == 0 || !request.Inputs.Has(input.SuppliedSchema) {
		return nil
	}
	locations := lists.Filter(request.SchemaLocations, func(location schemas.Location) bool { return !location.IsURL || !request.NoFetch })
	if len(locations) < len(request.SchemaLocations) {
		notes = append(notes, "the URLs of --schema-location were not read, because of --no-fetch")
	}
	supplied := map[model.Ref]model.Fact[*model.SuppliedSchema]{}
	for _, variant := range variants {
		for _, unit := range variant.Change.ListAllUnits() {
			for _, object := range unit.Objects {
				if !apiserver.IsBuiltIn(object.Ref) && variant.LiveState.Schema(object).Value == nil {
					supplied[object.TypeRef()] = model.Fact[*model.SuppliedSchema]{}
				}
			}
		}
		variant.SuppliedSchemas = supplied
		if variant.Change.Baseline != nil {
			variant.Change.Baseline.SuppliedSchemas = supplied
		}
	}
	kinds := slices.Collect(maps.Keys(supplied))
	find := func(kind model.Ref) model.Fact[*model.SuppliedSchema] {
		return schemas.Find(ctx, locations, kind, variants[0].KubeVersion())
	}
	for index, schema := range parallel.MapLimit(concurrentSchemaReads, kinds, find) {
		supplied[kinds[index]] = schema
	}
	return notes
}
