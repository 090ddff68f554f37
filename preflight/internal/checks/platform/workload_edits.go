package platform

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// podTemplate is the pod, or the pod template, of an object of the change. The zero podTemplate yields no edits.
type podTemplate struct {
	pointer string
	fields  map[string]any
	// hasAppArmorField is true if the cluster has securityContext.appArmorProfile before the upgrade.
	hasAppArmorField bool
}

// templatePointers are the locations of a pod template in the built-in kinds and in a ScaledJob. The last is a Pod's.
var templatePointers = []string{"/spec/jobTemplate/spec/template", "/spec/jobTargetRef/template", "/spec/template", "/template", ""}

// newTemplateFinder returns a function that finds the pod template of an origin. It indexes the change on first use.
func newTemplateFinder(p *analysis.Pass) func(model.Origin) podTemplate {
	getIndex := sync.OnceValue(func() map[model.Origin]*model.Object {
		index := map[model.Origin]*model.Object{}
		for _, object := range p.Unrecorded().Change().Objects() {
			index[model.Origin{Ref: object.Ref, InChange: true, Source: object.Source}] = object
		}
		return index
	})
	appArmorField := p.Matrix.FieldsOf("core/v1.SecurityContext")["appArmorProfile"]
	return func(origin model.Origin) podTemplate {
		if !origin.InChange || getIndex()[origin] == nil {
			return podTemplate{}
		}
		object := getIndex()[origin].Map()
		for _, pointer := range templatePointers {
			if fields, isMap := jsontree.At(object, pointer).(map[string]any); isMap && jsontree.At(fields, "/spec/containers") != nil {
				return podTemplate{pointer, fields, appArmorField.KnownOn(p.Cluster.Version)}
			}
		}
		return podTemplate{}
	}
}

// listItems returns the pointers, relative to the template, of the items of the lists.
func (t podTemplate) listItems(listPointers ...string) (pointers []string) {
	for _, list := range listPointers {
		items, _ := jsontree.At(t.fields, list).([]any)
		for index := range items {
			pointers = append(pointers, jsontree.Item(list, index))
		}
	}
	return pointers
}

func (t podTemplate) listContainers() []string {
	return t.listItems("/spec/containers", "/spec/initContainers")
}

func (t podTemplate) newSetEdit(pointer string, value any) model.Edit {
	return model.Edit{Operation: model.SetField, Path: t.pointer + pointer, Value: value}
}

// defaultRegistry is the prefix that an image may omit.
const defaultRegistry = "docker.io/"

func (t podTemplate) replaceRegistry(image, oldPath, newPath string) (edits []model.Edit) {
	if !strings.HasPrefix(image, defaultRegistry) {
		oldPath, newPath = strings.TrimPrefix(oldPath, defaultRegistry), strings.TrimPrefix(newPath, defaultRegistry)
	}
	remainder, hasPrefix := strings.CutPrefix(image, oldPath)
	for _, container := range t.listContainers() {
		if hasPrefix && jsontree.At(t.fields, container+"/image") == image {
			edits = append(edits, t.newSetEdit(container+"/image", newPath+remainder))
		}
	}
	return edits
}

// replaceNodeLabel renames a label in nodeSelector and in node affinity. It returns nil if the labels require different values.
func (t podTemplate) replaceNodeLabel(oldKey, newKey string) (edits []model.Edit) {
	const affinity = "/spec/affinity/nodeAffinity"
	selector := jsontree.Map(t.fields, "spec", "nodeSelector")
	if value, isSelected := selector[oldKey]; isSelected {
		from, to := jsontree.Join(t.pointer, "spec", "nodeSelector", oldKey), jsontree.Join(t.pointer, "spec", "nodeSelector", newKey)
		switch selector[newKey] {
		case nil:
			edits = append(edits, model.Edit{Operation: model.MoveField, From: from, Path: to})
		case value:
			edits = append(edits, model.Edit{Operation: model.RemoveField, Path: from})
		default:
			return nil
		}
	}
	terms := t.listItems(affinity + "/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
	for _, term := range t.listItems(affinity + "/preferredDuringSchedulingIgnoredDuringExecution") {
		terms = append(terms, term+"/preference")
	}
	for _, term := range terms {
		for _, expression := range t.listItems(term + "/matchExpressions") {
			if jsontree.At(t.fields, expression+"/key") == oldKey {
				edits = append(edits, t.newSetEdit(expression+"/key", newKey))
			}
		}
	}
	return edits
}

// addToleration keeps the toleration of oldKey, which the nodes have until they are upgraded.
func (t podTemplate) addToleration(oldKey, newKey string) []model.Edit {
	tolerations := t.listItems("/spec/tolerations")
	index := slices.IndexFunc(tolerations, func(pointer string) bool { return jsontree.At(t.fields, pointer+"/key") == oldKey })
	if index < 0 {
		return nil
	}
	toleration := maps.Clone(jsontree.At(t.fields, tolerations[index]).(map[string]any))
	toleration["key"] = newKey
	return []model.Edit{t.newSetEdit(jsontree.Item("/spec/tolerations", len(tolerations)), toleration)}
}

const (
	podSeccompAnnotation       = "seccomp.security.alpha.kubernetes.io/pod"
	containerSeccompAnnotation = "container.seccomp.security.alpha.kubernetes.io/"
	appArmorAnnotation         = "container.apparmor.security.beta.kubernetes.io/"
	sysctlsAnnotation          = "security.alpha.kubernetes.io/sysctls"
	criticalPodAnnotation      = "scheduler.alpha.kubernetes.io/critical-pod"
)

// replaceAnnotation converts an annotation to its field. If the field is set, it only removes the annotation.
func (t podTemplate) replaceAnnotation(key string) []model.Edit {
	text, _ := jsontree.Map(t.fields, "metadata", "annotations")[key].(string)
	field, value := t.convertAnnotation(key, text)
	removal := model.Edit{Operation: model.RemoveField, Path: jsontree.Join(t.pointer, "metadata", "annotations", key)}
	switch {
	case field != "" && jsontree.At(t.fields, field) != nil:
		return []model.Edit{removal}
	case value != nil:
		return []model.Edit{t.newSetEdit(field, value), removal}
	}
	return nil
}

// convertAnnotation returns the pointer to the field that replaces an annotation, or "". value is nil if it needs a decision.
// Unsafe sysctls have no field, because a kubelet that does not allow them rejects the pod.
func (t podTemplate) convertAnnotation(key, text string) (field string, value any) {
	switch key {
	case podSeccompAnnotation:
		return "/spec/securityContext/seccompProfile", convertProfile(text)
	case sysctlsAnnotation:
		return "/spec/securityContext/sysctls", convertSysctls(text)
	case criticalPodAnnotation:
		return "/spec/priorityClassName", nil
	}
	for _, container := range t.listContainers() {
		name, _ := jsontree.At(t.fields, container+"/name").(string)
		switch {
		case key == containerSeccompAnnotation+name:
			return container + "/securityContext/seccompProfile", convertProfile(text)
		case key == appArmorAnnotation+name && t.hasAppArmorField:
			return container + "/securityContext/appArmorProfile", convertProfile(text)
		}
	}
	return "", nil
}

var profileTypes = map[string]string{"runtime/default": "RuntimeDefault", "docker/default": "RuntimeDefault", "unconfined": "Unconfined"}

// convertProfile converts the value of a seccomp or AppArmor annotation. It returns nil for an invalid one.
func convertProfile(text string) any {
	if path, isLocal := strings.CutPrefix(text, "localhost/"); isLocal {
		return map[string]any{"type": "Localhost", "localhostProfile": path}
	}
	if profileType, isValid := profileTypes[text]; isValid {
		return map[string]any{"type": profileType}
	}
	return nil
}

// convertSysctls converts comma-separated NAME=VALUE pairs. It returns nil for an invalid list.
func convertSysctls(text string) any {
	var sysctls []any
	for pair := range strings.SplitSeq(text, ",") {
		name, value, isValid := strings.Cut(pair, "=")
		if !isValid {
			return nil
		}
		sysctls = append(sysctls, map[string]any{"name": name, "value": value})
	}
	return sysctls
}
