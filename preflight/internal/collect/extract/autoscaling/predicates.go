package autoscaling

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// IsResourceTrigger reports whether trigger has the type cpu or memory.
func IsResourceTrigger(trigger model.Fields) bool {
	return slices.Contains(resourceNames, trigger["type"])
}

// CountExternalTriggers counts the triggers whose metrics come through the external metrics API.
func CountExternalTriggers(object *model.KEDAObject) int {
	external := 0
	for _, trigger := range object.Triggers {
		if !IsResourceTrigger(trigger) {
			external++
		}
	}
	return external
}

// UsesModifiers reports whether object sets scalingModifiers, whose formula replaces the triggers' own metrics.
func UsesModifiers(object *model.KEDAObject) bool {
	return slices.ContainsFunc(ModifierFields, func(field string) bool { return object.Spec[field] != "" })
}

// IsAuthentication reports whether kind is TriggerAuthentication or ClusterTriggerAuthentication.
func IsAuthentication(kind string) bool {
	return kind == Authentication || kind == ClusterAuthentication
}

// AuthenticationRef returns the identity of the authentication that a trigger refers to.
func AuthenticationRef(object *model.KEDAObject, trigger model.Fields) model.Ref {
	ref := model.Ref{APIVersion: Group, Kind: ClusterAuthentication, Name: trigger["authenticationRef.name"]}
	if trigger["authenticationRef.kind"] != ClusterAuthentication {
		ref.Kind, ref.Namespace = Authentication, object.Namespace
	}
	return ref
}

// IndexAuthentications returns the authentications among objects, by identity.
func IndexAuthentications(objects []model.KEDAObject) map[model.Ref]*model.KEDAObject {
	index := map[model.Ref]*model.KEDAObject{}
	for i, object := range objects {
		if IsAuthentication(object.Kind) {
			index[object.Identity()] = &objects[i]
		}
	}
	return index
}

// ScalesBuiltInWorkload reports whether the target is a kind whose containers KEDA's webhook validates.
func ScalesBuiltInWorkload(object *model.KEDAObject) bool {
	return object.Target.APIVersion == "apps/v1" && slices.Contains(WorkloadKinds, object.Target.Kind)
}

// NeedsTargetLookup is false for a custom kind that KEDA has already resolved, because the read-only role cannot read it.
func NeedsTargetLookup(object *model.KEDAObject) bool {
	return object.Target.Name != "" && !IsPlaceholder(object.InChange, object.Target.Name) &&
		(object.Target.Group() == "apps" || object.Ready != "True")
}

// ReferencesVariable reports whether trigger has a key that ends in FromEnv.
func ReferencesVariable(trigger model.Fields) bool {
	for key := range trigger {
		if strings.HasSuffix(key, scaler.FromEnv) {
			return true
		}
	}
	return false
}

// UsesClusterAuthentication reports whether one of the object's triggers refers to one.
func UsesClusterAuthentication(object model.KEDAObject) bool {
	return slices.ContainsFunc(object.Triggers, func(trigger model.Fields) bool {
		return AuthenticationRef(&object, trigger).Kind == ClusterAuthentication
	})
}

// NeedsRequests reports whether KEDA's webhook looks at the requests of the object's target.
func NeedsRequests(object model.KEDAObject) bool {
	return ScalesBuiltInWorkload(&object) && slices.ContainsFunc(object.Triggers, IsResourceTrigger)
}
