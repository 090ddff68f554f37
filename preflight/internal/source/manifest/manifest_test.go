package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

const service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n"

const pod = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"spec":{"a":"\",]"}}`

func summary(t *testing.T, text string) []string {
	t.Helper()
	objects, err := Parse([]byte(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, object := range objects {
		lines = append(lines, fmt.Sprintf("%s %s %s/%s", object.Source, object.Kind, object.Namespace, object.Name))
	}
	return lines
}

func TestEachFormGivesItsObjectsAndLines(t *testing.T) {
	second := strings.Replace(service, "name: a", "name: b", 1)
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"CRLF":                     {strings.ReplaceAll(service+"---\n"+second, "\n", "\r\n"), []string{"f:1 Service /a", "f:6 Service /b"}},
		"comments and empty":       {"# a\n---\n---\n# b\n\n" + service + "---\n\n---\nnull\n", []string{"f:6 Service /a"}},
		"comment on the separator": {service + "--- # next\n" + second, []string{"f:1 Service /a", "f:6 Service /b"}},
		"end marker":               {service + "...\n" + second + "...\n", []string{"f:1 Service /a", "f:6 Service /b"}},
		"directive":                {"%YAML 1.1\n---\n" + service, []string{"f:3 Service /a"}},
		"separator in a string":    {service + "data:\n  x: |\n    ---\n    kind: Pod\n    ...\n", []string{"f:1 Service /a"}},
		"anchors and merges":       {"x: &m {name: a}\napiVersion: v1\nkind: Service\nmetadata: {<<: *m, namespace: shop}\n", []string{"f:1 Service shop/a"}},
		"kind first":               {"metadata: {name: a}\nkind: Service\napiVersion: v1", []string{"f:1 Service /a"}},
		"null namespace":           {service + "  namespace:\n", []string{"f:1 Service /a"}},
		"last duplicate wins":      {service + "kind: Secret\n", []string{"f:1 Secret /a"}},
		"generated name":           {"{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-}}", []string{"f:1 Job /"}},
		"long line":                {service + "data:\n  x: " + strings.Repeat("QUJD", 400_000), []string{"f:1 Service /a"}},
		"kind that ends in List":   {"{apiVersion: a.test/v1, kind: AllowList, metadata: {name: a}, spec: {}}", []string{"f:1 AllowList /a"}},
		"empty list":               {"apiVersion: v1\nkind: List\nitems: []\n", nil},
		"list": {
			"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n\n- {apiVersion: v1, kind: Pod, metadata: {name: b}}\n",
			[]string{"f:4 Pod /a", "f:6 Pod /b"},
		},
		"array":       {"[\n\t" + pod + ",\n\n\t" + pod + "\n]", []string{"f:2 Pod /a", "f:4 Pod /a"}},
		"JSON list":   {"{\n\"items\":[\n" + pod + ",\n" + pod + "],\"kind\":\"List\"}", []string{"f:3 Pod /a", "f:4 Pod /a"}},
		"sequence":    {"# a\n- " + pod + "\n# b\n- " + pod + "\n", []string{"f:2 Pod /a", "f:4 Pod /a"}},
		"typed list":  {"apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n", []string{"f:4 Pod /a"}},
		"nested list": {"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {name: a}}]}]}", []string{"f:1 Pod /a"}},
		"JSON stream": {
			"{\"apiVersion\":\"v1\",\n\t\"kind\":\"Pod\",\"metadata\":{\"name\":\"a\"}}\n\n{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"b\\/c\"}}",
			[]string{"f:1 Pod /a", "f:4 Pod /b/c"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, summary(t, c.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestErrorsContainTheLineAndNoContent(t *testing.T) {
	const moreFollows = "broken YAML: " + textAfterDocument
	for text, want := range map[string]string{
		service + "---\n" + service + "data:\n\tx: MARKER\n":              "f:11: broken YAML: this line is indented with a tab, and YAML allows only spaces",
		service + "data: {x: !!int MARKER}\n":                             "f:1: broken YAML: cannot decode !!str as a !!int",
		service + "data: {x: *MARKER}\n":                                  "f:5: broken YAML: an alias has no anchor: put a value that starts with * in quotes",
		service + "data: {x: {{ MARKER }} }\n":                            "f:1: broken YAML: a mapping key is not text, as in an unrendered {{ template }}",
		pod + ",\n" + pod:                                                 "f:1: " + moreFollows,
		pod + "\n" + pod + "\n]":                                          "f:2: " + moreFollows,
		"{apiVersion: v1, kind: Pod, metadata: {name: a}}\n{MARKER: 1}":   "f:2: " + moreFollows,
		" apiVersion: v1\n kind: Pod\n metadata: {name: a}\nspec: MARKER": "f:4: " + moreFollows,
		"Release \"a\" has been upgraded.\nNAME: a\r\nLAST DEPLOYED: today\nMANIFEST:\n---\n" + service + "\nNOTES:\nMARKER\n": "f:2: " + helmHeaders[0].problem,
		"Pulled: example.com/a:1\nDigest: sha256:1\n---\n" + service:                                                           "f:1: " + helmHeaders[1].problem,
		service + "--- MARKER\n":                                  "f:5: only a comment may follow the document separator ---",
		"kind: Service\nmetadata: {name: a}\n":                    "f:1: the object has no apiVersion",
		"apiVersion: v1\nmetadata: {name: a}\n":                   "f:1: the object has no kind",
		"apiversion: v1\nKind: Pod\nmetadata: {}\nspec: {}\n":     "f:1: the object has no apiVersion",
		"apiVersion: v1\nkind: Service\nspec: {}\n":               "f:1: the object has no metadata.name",
		"apiVersion: v1\nkind: Service\nmetadata: MARKER\n":       "f:1: the object's metadata is not a mapping",
		"apiVersion: v1\nkind: Service\nmetadata: {name: 1234}\n": "f:1: metadata.name must be text that is not empty: quote it",
		service + "  namespace: no\n":                             "f:1: metadata.namespace must be text: quote it",
		service + "---\nMARKER\n":                                 "f:6: not a Kubernetes object: it needs apiVersion, kind and metadata.name",
	} {
		_, err := Parse([]byte(text), "f")
		parseErr, _ := errors.AsType[*Error](err)
		if parseErr == nil || err.Error() != want || parseErr.NotAnObject {
			t.Errorf("%q: got %#v, want %s", text, err, want)
		}
	}
}

func TestOtherYAMLIsNotAnObject(t *testing.T) {
	for _, text := range []string{
		"replicas: 1\n", "- a\n- b\n", "kind: Deployment\nimage: a\n", "apiVersion: v2\nname: chart\n",
		"kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes: []\n", "metadata: {owner: a}\n", `[{"op":"add"}]`,
	} {
		_, err := Parse([]byte(text), "f")
		if parseErr, ok := errors.AsType[*Error](err); !ok || !parseErr.NotAnObject {
			t.Errorf("%q: got %#v", text, err)
		}
	}
}

func TestValuesAreOneDocument(t *testing.T) {
	if got, err := ToJSON([]byte("# a\n---\n---\non: yes\n---\n# b\n"), "f"); err != nil || string(got) != `{"true":true}` {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := ToJSON([]byte("a: 1\n---\nb: 2\n"), "f"); err == nil || !strings.HasPrefix(err.Error(), "f:3: a second document") {
		t.Errorf("got %v", err)
	}
}

func FuzzConversionMatchesKubectl(f *testing.F) {
	for _, seed := range []string{
		service, "a: [1, -2.5, 1e3, 1e-9, 1e30, 0x10, 010, 18446744073709551615, ~, yes, 2024-01-01, '<&>', \"\\t\\u2028é\"]",
		"{b: 1, a: {on: 1, 2: 2, 2.5: 3}, b: 2}", "a: &a {x: 1}\nb: {<<: *a, z: []}", "a: !!binary /w==", "a: .nan", "~: 1", "2.: a\n2: bb",
		service + "b: 1\nb: {}\na: &a {on: 1, x: [{}], x: 2}\nc: *a", service + "? [a]\n: b",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		want, wantErr := yaml.YAMLToJSON(text)
		got, parseErr := document{text: text}.toJSON(new(Budget))
		// kubectl drops what follows the first value.
		if decoder := yamlv2.NewDecoder(bytes.NewReader(text)); decoder.Decode(new(any)) == nil && !errors.Is(decoder.Decode(new(any)), io.EOF) {
			return
		}
		if (wantErr != nil) != (parseErr != nil) {
			t.Fatalf("%q: got %v, want %v", text, parseErr, wantErr)
		}
		var gotTree, wantTree any
		_, _ = json.Unmarshal(got, &gotTree), json.Unmarshal(want, &wantTree)
		if diff := cmp.Diff(wantTree, gotTree); diff != "" && !hasKeysThatMerge(text) {
			t.Errorf("%q: %s", text, diff)
		}
	})
}

// hasKeysThatMerge finds two keys such as 1 and "1", which become one. kubectl too leaves to chance which wins.
func hasKeysThatMerge(text []byte) bool {
	var merges func(node any) bool
	merges = func(node any) bool {
		children, _ := node.([]any)
		seen := map[string]bool{}
		for _, pair := range listPairs(node) {
			key, _ := encodeJSON(yamlv2.MapSlice{{Key: pair.Key}}, math.MaxInt32)
			if seen[string(key)] {
				return true
			}
			seen[string(key)], children = true, append(children, pair.Value)
		}
		return slices.ContainsFunc(children, merges)
	}
	var tree any
	return yamlv2.Unmarshal(text, &tree) == nil && merges(tree)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{service, service + "...\n---\n{}", `{"kind":"List","items":[null,1]}`, "a: &a [*a]", "? [a]\n: b", "1: .nan"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		objects, err := Parse(text, "f")
		if parseErr, ok := errors.AsType[*Error](err); err != nil && (!ok || parseErr.Line < 1) {
			t.Errorf("an error without a line: %v", err)
		}
		for _, object := range objects {
			if object.APIVersion == "" || object.Kind == "" || !json.Valid(object.JSON) || object.Map() == nil {
				t.Errorf("an unusable object: %+v", object)
			}
		}
	})
}
