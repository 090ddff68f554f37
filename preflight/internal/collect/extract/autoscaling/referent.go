package autoscaling

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/model"
)

// The kinds that supply an authentication's keys.
const (
	SecretKind    = "Secret"
	configMapKind = "ConfigMap"
)

// placeholder is what Flux, Argo CD's Vault plugin, a template, SOPS or the kubelet fills in later.
var placeholder = regexp.MustCompile(`\$[{(]|<path:|\{\{|^ENC\[|^\$[A-Z_]+$`)

// IsPlaceholder reports whether a tool replaces text later. It is false for a live object, which KEDA reads literally.
func IsPlaceholder(inChange bool, text string) bool { return inChange && placeholder.MatchString(text) }

// podTemplate decodes, of a workload's spec, what Container declares of each container.
type podTemplate[Container any] struct {
	Template struct {
		Spec struct {
			Containers []Container `json:"containers"`
		} `json:"spec"`
	} `json:"template"`
}

// ReadReferent reads a Secret, a ConfigMap, or a workload of any kind that has its pods in spec.template.
func ReadReferent(kind string, data []byte) *model.Referent {
	var err error
	referent := &model.Referent{}
	switch kind {
	case SecretKind:
		var secret struct {
			Data       map[string][]byte `json:"data"`
			StringData map[string]string `json:"stringData"`
		}
		err, referent.Data = kjson.UnmarshalCaseSensitivePreserveInts(data, &secret), map[string]string{}
		for key, value := range secret.Data {
			referent.Data[key] = string(value)
		}
		maps.Copy(referent.Data, secret.StringData)
	case configMapKind:
		err = kjson.UnmarshalCaseSensitivePreserveInts(data, &struct {
			Data *map[string]string `json:"data"`
		}{&referent.Data})
	default:
		var workload struct {
			Spec podTemplate[model.Environment] `json:"spec"`
		}
		err = kjson.UnmarshalCaseSensitivePreserveInts(data, &workload)
		referent.Environments = workload.Spec.Template.Spec.Containers
	}
	// An encrypted Secret does not decode, and still shows its keys.
	referent.Redacted = err != nil
	return referent
}

func readJobTemplate(data []byte) *model.Referent {
	var job struct {
		Spec struct {
			Job podTemplate[model.Environment] `json:"jobTargetRef"`
		} `json:"spec"`
	}
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, &job)
	return &model.Referent{Environments: job.Spec.Job.Template.Spec.Containers, Redacted: err != nil}
}

var keyRefKinds = map[string]string{"secretTargetRef": SecretKind, "secretKeyRef": SecretKind, "configMapTargetRef": configMapKind}

// findKeyRefs finds an authentication's references: those of its parameters, and those of each vault's credentials.
func findKeyRefs(tree map[string]any, path string) []model.KeyRef {
	var refs []model.KeyRef
	add := func(kind, path string, value any) {
		fields, _ := value.(map[string]any)
		refs = append(refs, model.KeyRef{
			Path:      path,
			Parameter: getString(fields, "parameter"),
			Kind:      kind,
			Name:      getString(fields, "name"),
			Key:       getString(fields, "key"),
		})
	}
	for _, field := range slices.Sorted(maps.Keys(tree)) {
		kind, path := keyRefKinds[field], path+"/"+field
		switch value := tree[field].(type) {
		case []any:
			for i := 0; kind != "" && i < len(value); i++ {
				add(kind, path+"/"+strconv.Itoa(i), value[i])
			}
		case map[string]any:
			if kind != "" {
				add(kind, path, value)
			} else {
				refs = append(refs, findKeyRefs(value, path)...)
			}
		}
	}
	return refs
}
