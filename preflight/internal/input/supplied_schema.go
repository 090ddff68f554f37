package input

import "keda-preflight/preflight/internal/model"

// SuppliedSchema is the schema that --schema-location has for an apiVersion and kind, or nil.
var SuppliedSchema = Keyed[model.Ref, *model.SuppliedSchema]{"--schema-location", getSuppliedSchema}

func getSuppliedSchema(f *model.Facts, kind model.Ref) model.Fact[*model.SuppliedSchema] {
	if schema, wasRequested := f.SuppliedSchemas[kind]; wasRequested {
		return schema
	}
	return model.Known[*model.SuppliedSchema](nil)
}
