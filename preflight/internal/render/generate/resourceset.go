package generate

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/adler32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	slimsprig "github.com/go-task/slim-sprig/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/source/manifest"
)

type resourceTemplates struct {
	Resources         []json.RawMessage
	ResourcesTemplate string
}

type resourceSet struct {
	Spec struct {
		resourceTemplates
		Steps      []resourceTemplates
		Inputs     []parameters
		InputsFrom []struct {
			Name     string
			Selector *metav1.LabelSelector
		}
		InputStrategy struct {
			Name                  string
			IncludeEmptyProviders bool
		}
	}
}

type inputProvider struct {
	Metadata struct{ Labels map[string]string }
	Spec     struct {
		Type          string
		DefaultValues parameters
	}
}

func expandResourceSet(object *model.Object, providers []*model.Object) ([][]byte, error) {
	var set resourceSet
	if err := json.Unmarshal(object.JSON, &set); err != nil {
		return nil, err
	}
	inputs, err := set.inputs(object, providers)
	if err != nil || len(inputs) == 0 && len(set.Spec.InputsFrom) > 0 {
		return nil, err
	}
	if len(inputs) == 0 {
		inputs = []parameters{nil}
	}
	if len(set.Spec.Steps) > 0 && (len(set.Spec.Resources) > 0 || set.Spec.ResourcesTemplate != "") {
		return nil, errors.New("spec.steps cannot be combined with spec.resources or spec.resourcesTemplate")
	}
	var objects [][]byte
	stepIndexes := map[model.Ref]int{}
	for stepIndex, step := range append(set.Spec.Steps, set.Spec.resourceTemplates) {
		var texts []string
		for _, resource := range step.Resources {
			text, _ := yaml.JSONToYAML(resource) // It was decoded from JSON.
			texts = append(texts, string(text))
		}
		for _, text := range append(texts, step.ResourcesTemplate) {
			rendered, err := renderResources(text, inputs)
			if err != nil {
				return nil, err
			}
			for _, each := range rendered {
				switch firstIndex, isDuplicate := stepIndexes[each.Identity()]; {
				case isDisabled(each):
				case !isDuplicate:
					objects, stepIndexes[each.Identity()] = append(objects, each.JSON), stepIndex
				case firstIndex != stepIndex:
					return nil, fmt.Errorf("spec.steps[%d] and spec.steps[%d] both define %s %s", firstIndex, stepIndex, each.Kind, each.Name)
				}
			}
		}
	}
	return objects, nil
}

func isDisabled(object *model.Object) bool {
	var fields struct {
		Metadata struct{ Annotations map[string]any }
	}
	return json.Unmarshal(object.JSON, &fields) == nil && fields.Metadata.Annotations["fluxcd.controlplane.io/reconcile"] == "disabled"
}

func renderResources(text string, inputs []parameters) ([]*model.Object, error) {
	var current parameters
	parsed, err := template.New("").Delims("<<", ">>").Option("missingkey=error").Funcs(slimsprig.HermeticTxtFuncMap()).Funcs(template.FuncMap{
		"inputs": func() any { return current }, "toYaml": toYAML, "mustToYaml": toYAML,
		"slugify": func(text string) string { return slug(text, 63, true) },
	}).Parse(text)
	if err != nil {
		return nil, err
	}
	var all []*model.Object
	for _, current = range inputs {
		output, err := execute(parsed, nil)
		if err != nil {
			return nil, err
		}
		objects, err := manifest.Parse([]byte(output), "its output")
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// provided is the inputs of the set itself, or of one provider.
type provided struct {
	model.Ref
	inputs []parameters
}

func (s resourceSet) inputs(object *model.Object, providers []*model.Object) ([]parameters, error) {
	chosen := map[string]provided{}
	for _, from := range s.Spec.InputsFrom {
		found := false
		for _, each := range providers {
			var provider inputProvider
			if err := json.Unmarshal(each.JSON, &provider); err != nil {
				return nil, err
			}
			if each.Name != from.Name && (from.Selector == nil || !selects(*from.Selector, provider.Metadata.Labels)) {
				continue
			}
			if provider.Spec.Type != "Static" {
				return nil, unknowable("its " + provider.Spec.Type + " input provider asks an outside service")
			}
			// Its id comes from the UID that a server gives it.
			input := merge(provider.Spec.DefaultValues, parameters{"id": placeholder.For(each.Name)}, true)
			chosen[each.Name], found = provided{each.Ref, []parameters{input}}, true
		}
		if !found {
			return nil, unknowable(strings.TrimSpace("its input provider "+from.Name) + " is not among the files")
		}
	}
	all := []provided{{object.Ref, s.Spec.Inputs}}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		all = append(all, chosen[name])
	}
	var flat []parameters
	for _, each := range all {
		for i, input := range each.inputs {
			each.inputs[i] = merge(input, parameters{"provider": parameters{
				"apiVersion": each.APIVersion, "kind": each.Kind, "name": each.Name, "namespace": each.Namespace,
			}}, true)
		}
		flat = append(flat, each.inputs...)
	}
	switch s.Spec.InputStrategy.Name {
	case "", "Flatten":
		return flat, nil
	case "Permute":
		return permute(all, s.Spec.InputStrategy.IncludeEmptyProviders)
	}
	return nil, errors.New("inputStrategy must be Flatten or Permute")
}

var notInAKey = regexp.MustCompile(`[^a-z0-9]+`)

// permute gives every combination of one input from each provider, under the provider's name.
func permute(all []provided, includeEmpty bool) ([]parameters, error) {
	combinations := []parameters{{"id": ""}}
	for _, provider := range all {
		if len(provider.inputs) == 0 && !includeEmpty {
			continue
		}
		if len(combinations)*len(provider.inputs) > maxParameters {
			return nil, errLimit
		}
		key := strings.Trim(notInAKey.ReplaceAllString(strings.ToLower(provider.Name), "_"), "_")
		var longer []parameters
		for _, combination := range combinations {
			for i, input := range provider.inputs {
				longer = append(longer, merge(combination, parameters{key: input, "id": fmt.Sprintf("%s/%s=%d", combination["id"], key, i)}, true))
			}
		}
		combinations = longer
	}
	for _, combination := range combinations {
		combination["id"] = fmt.Sprint(adler32.Checksum([]byte(strings.TrimPrefix(fmt.Sprint(combination["id"]), "/"))))
	}
	return combinations, nil
}
