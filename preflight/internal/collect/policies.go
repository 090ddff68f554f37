package collect

import (
	"encoding/json/jsontext"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/policy"
)

type objectLists = map[model.Ref]model.Fact[[]*model.Object]

// collectPolicyObjects reads the admission policies, and the classes and projects that the change names.
// It then reads the objects that those refer to.
func (v *variantCollection) collectPolicyObjects(state model.LiveState) model.LiveState {
	change := &v.facts.Change
	if v.facts.Cluster.APIsOnly || len(change.Units) == 0 {
		return state
	}
	refs := []model.Ref{policy.Policies, policy.Bindings}
	if len(policy.ListApplications(change)) > 0 {
		refs = append(refs, policy.Projects)
	}
	for _, object := range change.Objects() {
		class := policy.PriorityClassRef(policy.GetPriorityClassName(object))
		if object.Is("", "PersistentVolumeClaim") {
			class = policy.StorageClassRef(policy.Decode[corev1.PersistentVolumeClaim](state.Live(object).Value))
		}
		if class.Name != "" {
			refs = append(refs, class)
		}
	}
	found := v.readPolicyObjects(refs)

	refs = v.listParameterRefs(found)
	for _, project := range v.listWithChanged(found, policy.Projects) {
		refs = append(refs, policy.ArgoCDConfigRef(project.Namespace), policy.ArgoCDSecretsRef(project.Namespace))
	}
	state.PolicyObjects = mergeMaps(found, v.readPolicyObjects(refs))
	return state
}

// listWithChanged returns the objects of kind in the cluster and in the change.
func (v *variantCollection) listWithChanged(found objectLists, kind model.Ref) []*model.Object {
	objects := slices.Clone(found[kind].Value)
	for _, object := range v.facts.Change.Objects() {
		if object.Is(kind.Group(), kind.Kind) {
			objects = append(objects, object)
		}
	}
	return objects
}

func (v *variantCollection) listParameterRefs(found objectLists) []model.Ref {
	parameterKinds := map[string][]*admissionv1.ParamKind{}
	for _, object := range v.listWithChanged(found, policy.Policies) {
		if kind := policy.Decode[admissionv1.ValidatingAdmissionPolicy](object.JSON).Spec.ParamKind; kind != nil {
			parameterKinds[object.Name] = append(parameterKinds[object.Name], kind)
		}
	}
	if len(parameterKinds) == 0 {
		return nil
	}
	namespaces := map[string]bool{}
	for _, object := range v.facts.Change.Objects() {
		namespaces[object.Namespace] = true
	}
	var refs []model.Ref
	for _, object := range v.listWithChanged(found, policy.Bindings) {
		binding := policy.Decode[admissionv1.ValidatingAdmissionPolicyBinding](object.JSON).Spec
		if binding.ParamRef == nil {
			continue
		}
		for _, kind := range parameterKinds[binding.PolicyName] {
			resource, _ := v.facts.ResourceOf(kind.APIVersion, kind.Kind)
			for namespace := range namespaces {
				ref := policy.ParameterRef(kind, binding.ParamRef, resource.Namespaced, namespace)
				if resource.Namespaced == (ref.Namespace != "") {
					refs = append(refs, ref)
				}
			}
		}
	}
	return refs
}

func (v *variantCollection) readPolicyObjects(refs []model.Ref) objectLists {
	found := objectLists{}
	for _, ref := range refs {
		found[ref] = model.Fact[[]*model.Object]{}
	}
	refs = slices.Collect(maps.Keys(found))
	for i, fact := range parallel.MapLimit(cluster.Concurrency, refs, v.readReferencedObjects) {
		found[refs[i]] = fact
	}
	return found
}

func (v *variantCollection) readReferencedObjects(ref model.Ref) model.Fact[[]*model.Object] {
	isArgoCDSecrets := ref == policy.ArgoCDSecretsRef(ref.Namespace)
	switch {
	case isArgoCDSecrets && v.live != nil:
		query := cluster.Query{APIVersion: "v1", Resource: "secrets", Namespace: ref.Namespace, Labels: policy.ArgoCDSecretLabel}
		return model.Found(cluster.List(v.ctx, v.live.Live, query, func(item *jsontext.Value) (*model.Object, bool) {
			return cluster.NewObject(ref, item.Clone()), true
		}))
	case isArgoCDSecrets:
		ref.Name = ""
	case ref.Name != "":
		object := v.reader.Get(v.ctx, []model.Ref{ref})[ref]
		if object.Value == nil {
			return model.Found[[]*model.Object](nil, object.Missing())
		}
		return model.Known([]*model.Object{{Ref: ref, JSON: object.Value}})
	}
	listed := v.reader.List(v.ctx, ref)
	// A snapshot of one namespace has all cluster-scoped objects.
	resource, _ := v.facts.ResourceOf(ref.APIVersion, ref.Kind)
	isInSnapshot := !resource.Namespaced || ref.Namespace == v.storedScope
	if listed.MissingData != nil && listed.MissingData.Kind == model.SnapshotScope && isInSnapshot {
		return model.Known(listed.Value)
	}
	return listed
}
