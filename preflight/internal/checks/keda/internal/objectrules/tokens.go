package objectrules

import (
	"fmt"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/model"
)

var tokenUsesNotStored = &model.MissingData{
	Reason: "the snapshot, which an earlier release created, does not name the ServiceAccount tokens that the authentications use",
	Kind:   model.NotCollected,
}

// ListTokenUses returns the ServiceAccount tokens that an authentication sends, except those that a placeholder selects.
func (e *Evaluator) ListTokenUses(authentication Subject) []model.TokenUse {
	hasItems := func(field string) bool { return authentication.Spec[field] != "" && authentication.Spec[field] != "0" }
	usesVault := authentication.Spec["hashiCorpVault.authentication"] == "kubernetes" && hasItems("hashiCorpVault.secrets")
	if !authentication.InChange && len(authentication.TokenUses) == 0 && (usesVault || hasItems("boundServiceAccountToken")) {
		e.pass.RecordMissing("token audiences", tokenUsesNotStored)
	}
	var uses []model.TokenUse
	for _, use := range authentication.TokenUses {
		if use.HasPlaceholder {
			e.hiddenValueCount++
		} else {
			uses = append(uses, use)
		}
	}
	return uses
}

// TriggerRef identifies one trigger of a ScaledObject or ScaledJob.
type TriggerRef struct {
	Object *model.KEDAObject
	Index  int
}

func (t TriggerRef) String() string {
	triggerType := t.Object.Triggers[t.Index]["type"]
	return fmt.Sprintf("triggers[%d] (%s) of %s %s/%s", t.Index, triggerType, t.Object.Kind, t.Object.Namespace, t.Object.Name)
}

// ListTriggersUsing returns the triggers that refer to an authentication.
func (e *Evaluator) ListTriggersUsing(authentication Subject) []TriggerRef {
	return e.triggersByAuthentication()[authentication.Identity()]
}

func indexTriggersByAuthentication(objects []model.KEDAObject) map[model.Ref][]TriggerRef {
	index := map[model.Ref][]TriggerRef{}
	for i := range objects {
		for j, trigger := range objects[i].Triggers {
			if ref := autoscaling.AuthenticationRef(&objects[i], trigger); ref.Name != "" {
				index[ref] = append(index[ref], TriggerRef{&objects[i], j})
			}
		}
	}
	return index
}
