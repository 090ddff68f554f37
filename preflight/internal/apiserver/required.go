package apiserver

import (
	_ "embed"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/placeholder"
)

//go:embed required.yaml
var requiredYAML []byte

// requirement is a row of required.yaml, which documents the fields.
type requirement struct {
	Required, AnyOf, OneOf, Exclusive, Example, CompleteIf []string
	When                                                   map[string]string
	OneItemSets, IfSet, InKind                             string
}

var requirementsByType = sync.OnceValue(func() (rows map[string][]requirement) {
	if err := yaml.UnmarshalStrict(requiredYAML, &rows); err != nil {
		panic(err)
	}
	return rows
})

func (t *Type) getRequirements() []requirement {
	if rows, isListed := requirementsByType()[t.versioned]; isListed {
		return rows
	}
	return requirementsByType()[t.name]
}

// kindsWithRequirements are the kinds that contain a type of required.yaml. No other object is decoded for the rows.
var kindsWithRequirements = map[string][]string{
	"":                             {"Pod", "Secret", "Service", "PersistentVolume", "PersistentVolumeClaim"},
	"admissionregistration.k8s.io": {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apps":                         {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
	"autoscaling":                  {"HorizontalPodAutoscaler"},
	"batch":                        {"CronJob", "Job"},
	"networking.k8s.io":            {"Ingress", "IngressClass", "NetworkPolicy"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodDisruptionBudget"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"storage.k8s.io":               {"StorageClass"},
}

func hasRequirements(ref model.Ref) bool {
	return slices.Contains(kindsWithRequirements[ref.Group()], ref.Kind) && IsBuiltIn(ref)
}

// requirementChecker applies the rows to one object. A field that the server's version lacks counts as pruned.
type requirementChecker struct {
	server   Server
	kind     string
	problems []Problem
}

func (s Server) checkRequirements(ref model.Ref, object []byte, isWhole bool) []Problem {
	// The keys of a Secret that is generated from an encrypted file are not known.
	if !hasRequirements(ref) || ref.Kind == "Secret" && (placeholder.In(object) || placeholder.IsEncrypted(object)) {
		return nil
	}
	checker := &requirementChecker{server: s, kind: ref.Kind}
	checker.checkStruct(make([]string, 0, 16), decodeValidatedFields(ref, object), TypeOf(KindOf(ref, nil).GoType), isWhole)
	slices.SortStableFunc(checker.problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return checker.problems
}

// crdOutline is a CRD without the content of its schemas, which can be megabytes.
type crdOutline struct {
	Spec *struct {
		Group    any `json:"group"`
		Names    any `json:"names"`
		Scope    any `json:"scope"`
		Versions []struct {
			Name    any `json:"name"`
			Storage any `json:"storage"`
			Schema  struct {
				OpenAPI *struct {
					Type                  any `json:"type"`
					PreserveUnknownFields any `json:"x-kubernetes-preserve-unknown-fields"`
				} `json:"openAPIV3Schema"`
			} `json:"schema"`
		} `json:"versions"`
	} `json:"spec"`
}

var crdOutlines parallel.ContentMemo[struct{}, []byte]

// decodeValidatedFields decodes an object, and omits what the rows do not apply to.
func decodeValidatedFields(ref model.Ref, object []byte) map[string]any {
	if ref.Kind == "CustomResourceDefinition" {
		object, _ = crdOutlines.DoIfLarge(object, struct{}{}, func() ([]byte, error) {
			return jsontree.Encode(jsontree.DecodeAs[crdOutline](object)), nil
		})
	}
	fields := jsontree.Decode(object)
	if stringData := jsontree.Map(fields, "stringData"); stringData != nil {
		maps.Copy(jsontree.Child(fields, "data"), stringData)
	}
	// A StatefulSet's claim template replaces the volume of the same name.
	spec := jsontree.Map(fields, "spec")
	for claim := range jsontree.Maps(spec, "volumeClaimTemplates") {
		name, _ := jsontree.At(claim, "/metadata/name").(string)
		for volume := range jsontree.Maps(jsontree.Map(spec, "template", "spec"), "volumes") {
			if volume["name"] == name {
				clear(volume)
			}
		}
	}
	return fields
}

// checkStruct checks a struct and its children. Unless isWhole, a merge may add the fields that it lacks.
func (c *requirementChecker) checkStruct(path []string, fields map[string]any, t *Type, isWhole bool) {
	fieldCount := len(fields)
	maps.DeleteFunc(fields, func(name string, _ any) bool { return t.fields[name].Type == nil || !c.isInVersion(t, name) })
	rows := t.getRequirements()
	// An unknown field next to a missing one is misspelt, or from another API version.
	isWhole = isWhole || len(rows) > 0 && len(fields) < fieldCount && len(path) > 0 || isComplete(fields, t, rows)
	for _, row := range rows {
		c.checkRow(path, fields, t, row, isWhole)
	}
	for name, value := range fields {
		field := t.fields[name]
		switch value := value.(type) {
		case map[string]any:
			if field.fields != nil && name != "status" && name != "metadata" {
				c.checkStruct(append(path, name), value, field.Type, isWhole)
			}
		case []any:
			for index, item := range value {
				if itemFields, isMap := item.(map[string]any); isMap && field.element != nil && field.element.fields != nil {
					// Every tool replaces a list that has no merge key, so its items are whole.
					c.checkStruct(append(path, name, strconv.Itoa(index)), itemFields, field.element, isWhole || field.MergeKey == "")
				}
			}
		}
	}
}

// isInVersion is false for a field that only other Kubernetes versions have.
func (c *requirementChecker) isInVersion(t *Type, name string) bool {
	life, isListed := t.history(c.server.Matrix)[name]
	return !isListed || life.KnownOn(c.server.Version)
}

// isComplete reports whether a manifest appears to describe the whole struct. A patch of a pod rarely repeats every image.
func isComplete(fields map[string]any, t *Type, rows []requirement) bool {
	if t.name == "core.PodSpec" {
		return hasAllImages(fields)
	}
	// A patch of an image has no selector, and a patch of a pod's labels has no image.
	if t.fields["selector"].Type != nil && hasAllImages(jsontree.Map(fields, "template", "spec")) {
		return fields["selector"] != nil || isSet(fields, t, "template.metadata.labels")
	}
	return slices.ContainsFunc(rows, func(row requirement) bool { return len(listSetFields(fields, t, row.CompleteIf)) > 0 })
}

func hasAllImages(podSpec map[string]any) bool {
	containers := jsontree.List(podSpec, "containers")
	lacksImage := func(container any) bool { return jsontree.IsZero(jsontree.At(container, "/image")) }
	return len(containers) > 0 && !slices.ContainsFunc(containers, lacksImage)
}

func (row requirement) appliesTo(kind string, fields map[string]any, t *Type) bool {
	for name, value := range row.When {
		if fields[name] != value {
			return false
		}
	}
	return (row.InKind == "" || row.InKind == kind) && (row.IfSet == "" || isSet(fields, t, row.IfSet))
}

func (c *requirementChecker) checkRow(path []string, fields map[string]any, t *Type, row requirement, isWhole bool) {
	if !row.appliesTo(c.kind, fields, t) {
		return
	}
	report := func(kind ProblemKind, description message.Message, steps ...string) {
		c.problems = append(c.problems, Problem{Path: jsontree.Join("", slices.Concat(path, steps)...), Kind: kind, Description: description})
	}
	for _, names := range [][]string{row.OneOf, row.Exclusive} {
		if setNames := listSetFields(fields, t, names); len(setNames) > 1 {
			report(InvalidValue, exclusiveFields.With(strings.Join(setNames, " and ")))
		}
	}
	if !isWhole {
		return
	}
	lacksField := false
	for _, name := range row.Required {
		if !isSet(fields, t, name) {
			lacksField = true
			report(MissingField, required, t.splitPath(name)...)
		}
	}
	// A missing parent, such as a metric's target, is reported once.
	if lacksField {
		return
	}
	for _, names := range [][]string{row.OneOf, row.AnyOf} {
		if len(names) > 0 && len(listSetFields(fields, t, names)) == 0 {
			report(InvalidValue, c.describeAlternatives(t, names, row.Example))
		}
	}
	if list, field, hasRule := strings.Cut(row.OneItemSets, "."); hasRule {
		setsField := func(item map[string]any) bool { return isSet(item, t.Field(list).element, field) }
		if len(lists.Filter(slices.Collect(jsontree.Maps(fields, list)), setsField)) != 1 {
			report(InvalidValue, needsOneItemWith.With(field), list)
		}
	}
}

func (c *requirementChecker) describeAlternatives(t *Type, names, example []string) message.Message {
	if len(example) > 0 {
		return needsOneSuchAs.With(strings.Join(example, " or "))
	}
	available := lists.Filter(names, func(name string) bool { return c.isInVersion(t, name) })
	return needsOneOf.With(strings.Join(available, " or "))
}

func listSetFields(fields map[string]any, t *Type, names []string) []string {
	return lists.Filter(names, func(name string) bool { return isSet(fields, t, name) })
}

func (t *Type) isMap() bool { return t.goType.Kind() == reflect.Map }

// splitPath splits a dotted path into field names. The key of a map, which may contain dots, is the last step.
func (t *Type) splitPath(path string) []string {
	name, rest, isNested := strings.Cut(path, ".")
	if !isNested || t.isMap() {
		return []string{path}
	}
	return append([]string{name}, t.Field(name).splitPath(rest)...)
}

// isSet reports whether the field at a dotted path has a value. Go cannot distinguish an empty string, list, map or 0
// from no value, unless the field is a pointer. The key of a map is set even if its value is empty.
func isSet(fields map[string]any, t *Type, path string) bool {
	if t.isMap() {
		_, hasKey := fields[path]
		return hasKey
	}
	name, rest, isNested := strings.Cut(path, ".")
	value, fieldType := fields[name], t.Field(name).Type
	child, isObject := value.(map[string]any)
	if isNested {
		return isObject && isSet(child, fieldType, rest)
	}
	return value != nil && (isObject && !fieldType.isMap() || fieldType.goType.Kind() == reflect.Pointer || !jsontree.IsZero(value))
}
