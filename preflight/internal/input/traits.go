package input

import "keda-preflight/preflight/internal/model"

// ObjectTraits are the entries of TriggerTraits for the object with an ID. An object without entries is not missing data:
// its reader records that only if a rule needs a trait.
var ObjectTraits = Keyed[string, []model.TriggerTraits]{
	Name: TriggerTraits.Name,
	At: func(f *model.Facts, id string) model.Fact[[]model.TriggerTraits] {
		all := *TriggerTraits.At(&f.Cluster)
		if len(all.Value[id]) == 0 {
			return model.Known[[]model.TriggerTraits](nil)
		}
		return model.Found(all.Value[id], all.Missing())
	},
}
