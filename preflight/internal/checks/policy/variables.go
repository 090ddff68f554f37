package policy

import (
	"cel.dev/cel-go/common/types"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
)

// buildVariables returns the CEL variables of a request, with unknownValue for what only the real request has.
func buildVariables(a attributes, m match, parameter any) map[string]any {
	r := a.request
	variables := map[string]any{
		cel.ObjectVarName:                    buildObjectValue(a),
		cel.OldObjectVarName:                 types.NullValue,
		cel.NamespaceVarName:                 buildNamespaceValue(r),
		cel.RequestVarName:                   buildRequestValue(a, m),
		cel.ParamsVarName:                    parameter,
		cel.AuthorizerVarName:                unknownValue,
		cel.RequestResourceAuthorizerVarName: unknownValue,
	}
	// Conversion to another API version needs the server's code or a webhook.
	isConverted := m.kind != a.GetKind()
	if isConverted {
		variables[cel.ObjectVarName] = unknownValue
	}
	if a.GetOperation() == admission.Update {
		variables[cel.OldObjectVarName] = unknownValue
		if !isConverted && !r.write.Redacted() {
			variables[cel.OldObjectVarName] = maskPlaceholders(r.write.DecodeLive())
		}
	}
	return variables
}

func buildObjectValue(a attributes) any {
	stored, _ := a.request.getObject()
	value := maskPlaceholders(stored)
	object, _ := value.(map[string]any)
	metadata := jsontree.Map(object, "metadata")
	if metadata == nil {
		return value
	}
	for _, field := range []string{"uid", "creationTimestamp", "name"} {
		if metadata[field] == nil {
			metadata[field] = unknownValue
		}
	}
	metadata["generation"], metadata["managedFields"] = unknownValue, unknownValue
	return value
}

func buildRequestValue(a attributes, m match) any {
	request := cel.CreateAdmissionRequest(a, metav1.GroupVersionResource(m.resource), metav1.GroupVersionKind(m.kind))
	value := maskPlaceholders(jsontree.Decode(jsontree.Encode(request))).(map[string]any)
	value["userInfo"], value["options"] = unknownValue, unknownValue
	return value
}

func buildNamespaceValue(r *request) any {
	if r.write.Object.Namespace == "" {
		return types.NullValue
	}
	namespace := r.getNamespace(r.write.Object.Namespace)
	if !namespace.Complete {
		return unknownValue
	}
	value := maskPlaceholders(jsontree.Decode(jsontree.Encode(cel.CreateNamespaceObject(namespace.Value)))).(map[string]any)
	if metadata := jsontree.Map(value, "metadata"); metadata != nil && r.write.Redacted() {
		metadata["annotations"] = unknownValue
	}
	return value
}

// findParameters returns the values of the variable params, each of which the policy is evaluated with.
// Otherwise problem is an error in the binding's configuration if isDecided is true, and names missing data if it is false.
func (b binding) findParameters(r *request) (values []any, problem message.Message, isDecided bool) {
	kind, reference := b.policy.spec.ParamKind, b.spec.ParamRef
	if kind == nil || reference == nil {
		return []any{types.NullValue}, problem, true
	}
	resource, isKnown := r.pass.ResourceOf(kind.APIVersion, kind.Kind)
	isNamespaced := resource.Namespaced
	if !isKnown {
		changed := r.findChanged(model.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind})
		isNamespaced = len(changed) > 0 && changed[0].Namespace != ""
	}
	ref := policy.ParameterRef(kind, reference, isNamespaced, r.write.Object.Namespace)
	if !isKnown && isNamespaced && reference.Namespace == "" {
		ref.Namespace = "" // Without its CRD, the scope of the kind is not known.
	}
	if isKnown && (isNamespaced && ref.Namespace == "" || !isNamespaced && reference.Namespace != "") {
		return nil, parameterScopeInvalid.With(kind.Kind), true
	}
	selector := labels.Everything()
	if reference.Selector != nil {
		parsed, err := metav1.LabelSelectorAsSelector(reference.Selector)
		if err != nil {
			return nil, unknownParameters.With(ref), false
		}
		selector = parsed
	}
	found, missing := r.findObjects(ref)
	for _, each := range found {
		if selector.Matches(labels.Set(apply.MetadataOf(each.JSON).Labels)) {
			values = append(values, r.buildParameterValue(each))
		}
	}
	isOffline := missing != nil && missing.Inapplicable
	switch {
	case r.pass.RecordMissing(input.PolicyObjects.Name, missing), len(values) > 0:
		return values, problem, true
	case isOffline || r.isPartial || placeholder.In(b.JSON):
		return nil, unknownParameters.With(ref), false
	case reference.ParameterNotFoundAction != nil && *reference.ParameterNotFoundAction == admissionv1.DenyAction:
		return nil, parametersNotFound.With(ref), true
	}
	return nil, problem, true
}

func (s *clusterState) buildParameterValue(parameter definition) any {
	switch {
	case s.isRedacted(parameter):
		return unknownValue
	case parameter.unit == nil:
		return parameter.Map()
	}
	object, _ := s.newRequest(parameter.unit, parameter.Object).getObject()
	return maskPlaceholders(object)
}
