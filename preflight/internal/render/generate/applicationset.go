package generate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/manifest"
)

type applicationSet struct {
	Spec struct {
		GoTemplate           bool
		GoTemplateOptions    []string
		ApplyNestedSelectors bool
		Generators           []map[string]any
		Template             map[string]any
		TemplatePatch        string
	}

	Request  `json:"-"`
	result   Result
	listings parallel.Memo[string, listing]
	// readsMetadata says that the set uses a cluster's labels or annotations, which the local cluster has only by a Secret.
	readsMetadata bool
	parsed        map[string]*template.Template
}

// expand adds the Applications of each generator that can be run here, and returns the first error of the others.
func (s *applicationSet) expand() error {
	if err := json.Unmarshal(s.Set.JSON, s); err != nil {
		return err
	}
	for _, option := range s.Spec.GoTemplateOptions {
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option) {
			return fmt.Errorf("goTemplateOptions has %q, which Go's templates do not know", option)
		}
	}
	s.readsMetadata, s.parsed = metadataTag.Match(s.Set.JSON), map[string]*template.Template{}
	var faults []error
	names := map[string]bool{}
	for _, generator := range s.Spec.Generators {
		all, own, err := s.generate(generator, nil, 0)
		faults = append(faults, err)
		for _, each := range all {
			name, application, err := s.application(merge(s.Spec.Template, own, false), each)
			if err == nil && names[name] {
				err = fmt.Errorf("it generates two Applications named %s", name)
			}
			if err != nil {
				faults = append(faults, err)
				break
			}
			s.result.Objects, names[name] = append(s.result.Objects, application), true
		}
	}
	return cmp.Or(faults...)
}

func (s *applicationSet) application(pattern map[string]any, given parameters) (name string, object []byte, err error) {
	tree, err := s.fillTree(pattern, given, nil)
	if err != nil {
		return "", nil, err
	}
	fields := tree.(map[string]any)
	if s.Spec.TemplatePatch != "" {
		if fields, err = s.patch(fields, given); err != nil {
			return "", nil, fmt.Errorf("templatePatch: %w", err)
		}
	}
	metadata, _ := fields["metadata"].(map[string]any)
	if name, _ = metadata["name"].(string); name == "" {
		return "", nil, errors.New("it generates an Application with no name")
	}
	if metadata["namespace"] = s.Set.Namespace; s.Set.Namespace == "" {
		delete(metadata, "namespace")
	}
	object, err = json.Marshal(map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": fields["spec"]})
	if s.result.UnknownClusters {
		object = unfilled.ReplaceAll(object, []byte(Unfilled))
	}
	return name, object, err
}

var metadataTag = regexp.MustCompile(`\{\{[^}]*metadata\.(labels|annotations)`)

// unfilled is what is left of a label or an annotation that the stand-in cluster lacks.
var unfilled = regexp.MustCompile(`\{\{ *metadata\.[^{}"]*\}\}|\\u003cno value\\u003e`)

func (s *applicationSet) patch(fields map[string]any, given parameters) (patched map[string]any, err error) {
	text, err := s.fill(s.Spec.TemplatePatch, given, "")
	if err != nil {
		return nil, err
	}
	patch, err := manifest.ToJSON([]byte(text), "its output")
	if err != nil || string(patch) == "null" {
		return fields, err
	}
	if merged, err := jsonpatch.MergePatch(jsontree.Encode(fields), patch); err != nil || json.Unmarshal(merged, &patched) != nil {
		return nil, errors.New("its output is not a mapping")
	}
	if spec := jsontree.Map(patched, "spec"); spec != nil {
		spec["project"] = jsontree.At(fields, "/spec/project")
	}
	return patched, nil
}

// fillTree fills in every key and string of a tree. The values of a generator, which is at path, may use
// its own parameters too, so one that cannot be filled yet is kept.
func (s *applicationSet) fillTree(tree any, given parameters, path []string) (any, error) {
	switch node := tree.(type) {
	case string:
		if n := len(path); n >= 3 && path[n-2] == "values" && (path[n-3] == "clusters" || path[n-3] == "git") {
			if filled, err := s.fill(node, given, "missingkey=error"); err == nil {
				return filled, nil
			}
			return node, nil
		}
		return s.fill(node, given, "")
	case []any:
		filled := make([]any, len(node))
		for i, item := range node {
			var err error
			if filled[i], err = s.fillTree(item, given, path); err != nil {
				return nil, err
			}
		}
		return filled, nil
	case map[string]any:
		filled := make(map[string]any, len(node))
		for key, value := range node {
			name, err := s.fill(key, given, "")
			if err == nil {
				filled[name], err = s.fillTree(value, given, append(slices.Clip(path), key))
			}
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return tree, nil
}

var plainTag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

func (s *applicationSet) fill(text string, given parameters, option string) (string, error) {
	if !strings.Contains(text, "{{") || len(given) == 0 {
		return text, nil
	}
	if !s.Spec.GoTemplate {
		return plainTag.ReplaceAllStringFunc(text, func(tag string) string {
			if value, isText := given[strings.TrimSpace(tag[2:len(tag)-2])].(string); isText {
				return value
			}
			return tag
		}), nil
	}
	options := s.Spec.GoTemplateOptions
	if option != "" {
		options = []string{option}
	} else if s.result.UnknownClusters {
		options = nil
	}
	key := strings.Join(options, " ") + "\n" + text
	if s.parsed[key] == nil {
		parsed, err := s.newTemplate(options).Parse(text)
		if err != nil {
			return "", err
		}
		s.parsed[key] = parsed
	}
	return execute(s.parsed[key], given)
}
