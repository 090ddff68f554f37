package conversion

import (
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsconversion "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
)

const (
	preserveUnknownFields = "/x-kubernetes-preserve-unknown-fields"
	intOrString           = "/x-kubernetes-int-or-string"
	versionSchema         = "/schema/openAPIV3Schema"
)

// convertCRD has the steps from apiextensions.k8s.io/v1beta1 to v1.
var convertCRD = []step{
	requireAPIApproval,
	when(isEmpty("/spec/scope"), setField("/spec/scope", "Namespaced")),
	when(isEmpty("/spec/versions"),
		when(isEmpty("/spec/version"), requireDecision("/spec/versions", addVersion)),
		setField("/spec/versions", []any{map[string]any{"served": true, "storage": true}}),
		moveField("/spec/version", "/spec/versions/0/name")),
	removeField("/spec/version"),

	// The shared fields are converted before they are distributed to the versions.
	forEach("/spec/additionalPrinterColumns", moveField("/JSONPath", "/jsonPath")),
	forEach("/spec/versions", forEach("/additionalPrinterColumns", moveField("/JSONPath", "/jsonPath"))),
	when(not(isOneOf("/spec/preserveUnknownFields", false)),
		within("/spec/validation/openAPIV3Schema", disablePruningAtRoot),
		forEach("/spec/versions", within(versionSchema, disablePruningAtRoot)),
		removeField("/spec/preserveUnknownFields")),
	distributeToVersions("/spec/validation", "/schema"),
	distributeToVersions("/spec/subresources", "/subresources"),
	distributeToVersions("/spec/additionalPrinterColumns", "/additionalPrinterColumns"),
	forEach("/spec/versions",
		setDefault(versionSchema, map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
		within(versionSchema, requireStructuralSchema)),

	within("/spec/conversion",
		when(isOneOf("/strategy", "Webhook"),
			moveField("/webhookClientConfig", "/webhook/clientConfig"),
			moveField("/conversionReviewVersions", "/webhook/conversionReviewVersions"),
			when(isEmpty("/webhook/conversionReviewVersions"), setField("/webhook/conversionReviewVersions", []any{"v1beta1"}))),
		removeField("/conversionReviewVersions")),
}

func requireAPIApproval(c cursor) {
	annotation := jsontree.Join("/metadata/annotations", apiextensionsv1.KubeAPIApprovedAnnotation)
	group, _ := c.get("/spec/group").(string)
	approval, _ := c.get(annotation).(string)
	state, _ := apihelpers.GetAPIApprovalState(map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: approval})
	if apihelpers.IsProtectedCommunityGroup(group) && state != apihelpers.APIApproved && state != apihelpers.APIApprovalBypassed {
		c.run(requireDecision(annotation, addApproval))
	}
}

// distributeToVersions moves a field that the versions share to the first version, and copies it to the others.
func distributeToVersions(shared, path string) step {
	return func(c cursor) {
		for index := 1; index < len(c.listItems("/spec/versions")); index++ {
			c.run(copyField(shared, jsontree.Item("/spec/versions", index)+path))
		}
		c.run(moveField(shared, "/spec/versions/0"+path))
	}
}

// disablePruningAtRoot keeps the unknown fields that v1beta1 kept by default. The root's metadata is pruned in both versions.
func disablePruningAtRoot(root cursor) {
	root.run(setDefault("/type", "object"), setDefault(preserveUnknownFields, true))
	for _, name := range listProperties(root) {
		property := root.descend(jsontree.Join("/properties", name))
		switch name {
		case "metadata":
			property.run(setDefault("/type", "object"))
		case "apiVersion", "kind":
			property.run(setDefault("/type", "string"))
		default:
			disablePruning(property)
		}
	}
}

// disablePruning marks every schema that can describe an object, because a nested schema enables pruning again.
// The mark also permits a schema without a type.
func disablePruning(node cursor) {
	_, hasValueSchema := node.get("/additionalProperties").(map[string]any)
	integerOrString := []any{map[string]any{"type": "integer"}, map[string]any{"type": "string"}}
	switch {
	case node.get(intOrString) == true:
	case node.get("/type") == nil && reflect.DeepEqual(node.get("/anyOf"), integerOrString):
		node.run(setField(intOrString, true))
	case node.get("/type") == nil && reflect.DeepEqual(node.get("/anyOf"), []any{integerOrString[1], integerOrString[0]}):
		// A structural schema permits only this order.
		node.run(setField("/anyOf/0/type", "integer"), setField("/anyOf/1/type", "string"), setField(intOrString, true))
	case node.get("/type") == nil, node.get("/type") == "object" && !hasValueSchema:
		node.run(setDefault(preserveUnknownFields, true))
	case node.get("/type") == "array":
		node.run(setDefault("/items", map[string]any{"x-kubernetes-preserve-unknown-fields": true}))
	}
	for _, name := range listProperties(node) {
		disablePruning(node.descend(jsontree.Join("/properties", name)))
	}
	for _, path := range []string{"/items", "/additionalProperties"} {
		if _, isSchema := node.get(path).(map[string]any); isSchema {
			disablePruning(node.descend(path))
		}
	}
}

func listProperties(node cursor) []string {
	properties, _ := node.get("/properties").(map[string]any)
	return slices.Sorted(maps.Keys(properties))
}

func requireStructuralSchema(root cursor) {
	if err := validateStructural(root.get("")); err != nil {
		root.requireDecision(correctSchema.With(message.External(err.Error())))
	}
}

// validateStructural returns the first reason why a schema is not structural.
func validateStructural(openAPI any) error {
	var versioned apiextensionsv1.JSONSchemaProps
	if err := jsontree.Unmarshal(jsontree.Encode(openAPI), &versioned); err != nil {
		return err
	}
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsconversion.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&versioned, &internal, nil); err != nil {
		return err
	}
	structural, err := schema.NewStructural(&internal)
	if err != nil {
		return err
	}
	if violations := schema.ValidateStructural(field.NewPath("openAPIV3Schema"), structural); len(violations) > 0 {
		return violations[0]
	}
	return nil
}
