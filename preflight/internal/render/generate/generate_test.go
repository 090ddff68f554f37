package generate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

func documents(t testing.TB, text string) (all []*model.Object) {
	for document := range strings.SplitSeq(text, "\n---\n") {
		converted, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		object := &model.Object{JSON: converted}
		object.Kind, _ = object.Map()["kind"].(string)
		object.Name, _ = jsontree.At(object.Map(), "/metadata/name").(string)
		all = append(all, object)
	}
	return all
}

// cases returns the sets, a request with all that they read, and what Argo CD makes of them.
func cases(t testing.TB) (sets []*model.Object, request Request, want string) {
	archive, err := txtar.ParseFile("testdata/applicationsets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	directory := t.TempDir()
	if files, err := txtar.FS(archive); err != nil || os.CopyFS(directory, files) != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(directory, name))
		return string(text)
	}
	request = Request{ClustersKnown: true, Repositories: []Repository{{Revision{"REPO", "HEAD"}, filepath.Join(directory, "repo")}}}
	for _, secret := range documents(t, read("clusters.yaml")) {
		var fields struct{ Metadata, StringData json.RawMessage }
		var cluster Cluster
		if json.Unmarshal(secret.JSON, &fields) != nil || json.Unmarshal(fields.Metadata, &cluster) != nil || json.Unmarshal(fields.StringData, &cluster) != nil {
			t.Fatal(secret.Name)
		}
		request.Clusters = append(request.Clusters, cluster)
	}
	return documents(t, read("sets.yaml")), request, read("want.txt")
}

func TestApplicationSetsGiveWhatArgoCDDoes(t *testing.T) {
	sets, request, want := cases(t)
	var got []string
	for _, request.Set = range sets {
		result := expand(request)
		if result.Fault+result.Unknown != "" {
			got = append(got, request.Set.Name+" has an error")
			continue
		}
		for _, object := range result.Objects {
			metadata := jsontree.Map(jsontree.Decode(object), "metadata")
			annotations, _ := yaml.Marshal(metadata["annotations"])
			var pairs map[string]string
			_ = yaml.Unmarshal(annotations, &pairs)
			got = append(got, fmt.Sprint(request.Set.Name, " ", metadata["name"], " ", pairs))
		}
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(want), "\n"), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("-Argo CD +ours:\n%s", diff)
	}
}

func TestWhatCannotBeKnownIsNoFaultOfTheSet(t *testing.T) {
	for generator, want := range map[string]string{
		"{pullRequest: {}}": "its pullRequest generator asks an outside service",
		"{matrix: {generators: [{scmProvider: {}}, {clusters: {}}]}}":         "its scmProvider generator asks an outside service",
		"{git: {repoURL: other, revision: HEAD, directories: [{path: '*'}]}}": "its repository was not read",
		`{list: {elements: [{id: "x"}]}}`:                                     "it expands past the limit",
	} {
		set := documents(t, `{spec: {goTemplate: true, generators: [`+generator+`], template: {metadata: {name: '{{range until 9999}}{{repeat 9999 "a"}}{{end}}'}}}}`)[0]
		if result := expand(Request{Set: set}); result.Fault != "" || !strings.HasPrefix(result.Unknown, want) {
			t.Errorf("%s: got %q and %q", generator, result.Fault, result.Unknown)
		}
	}
}

func TestResourceSets(t *testing.T) {
	const resources = `resources: [{apiVersion: v1, kind: Namespace, metadata: {name: '<< NAME >>'}}]`
	providers := documents(t, `{kind: ResourceSetInputProvider, metadata: {name: fixed-one, labels: {a: b}}, spec: {type: Static, defaultValues: {team: c}}}
---
{kind: ResourceSetInputProvider, metadata: {name: reviews}, spec: {type: GitHubPullRequest}}`)
	for _, c := range []struct{ spec, name, want string }{
		{`inputs: [{team: a}, {team: b}, {team: a}]`, "inputs.team", "a b"},
		{`inputs: [{team: a}], inputsFrom: [{selector: {matchLabels: {a: b}}}]`, "inputs.team", "a c"},
		{`inputs: [{team: a}, {team: b}], inputsFrom: [{name: fixed-one}], inputStrategy: {name: Permute}`, "print inputs.set.team inputs.fixed_one.team", "ac bc"},
		{`wait: true`, `"plain"`, "plain"},
		{`inputs: [{team: a}]`, "inputs.taem", "fault"},
		{`inputs: [{team: A}]`, "inputs.team | lower | slugify", "a"},
		{`inputs: [{team: A}]`, "inputs.team | kebabcase", "fault"},
		{`inputs: [{team: a}]`, "randAlphaNum 5", "fault"},
		{`inputs: [{team: a}]`, "now", "fault"},
		{`inputs: [{team: a}]`, `semverCompare "1" "1"`, "fault"},
		{`steps: [{name: a, resources: [{apiVersion: v1, kind: Namespace, metadata: {name: b}}]}]`, `"a"`, "fault"},
		{`inputsFrom: [{name: reviews}]`, "inputs.id", "unknown"},
		{`inputsFrom: [{name: absent}]`, "inputs.id", "unknown"},
	} {
		set := documents(t, "{kind: ResourceSet, metadata: {name: set}, spec: {"+c.spec+", "+strings.Replace(resources, "NAME", c.name, 1)+"}}")[0]
		result := expand(Request{Set: set, Providers: providers})
		var got []string
		for _, object := range result.Objects {
			got = append(got, fmt.Sprint(jsontree.At(jsontree.Decode(object), "/metadata/name")))
		}
		for word, problem := range map[string]string{"fault": result.Fault, "unknown": result.Unknown} {
			if problem != "" {
				got = append(got, word)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q (%s%s), want %s", c.spec, got, result.Fault, result.Unknown, c.want)
		}
	}
}

func TestResourceSetStepsCannotShareAnObject(t *testing.T) {
	const step = `{name: %s, resources: [{apiVersion: v1, kind: Namespace, metadata: {name: %s}}]}`
	for secondName, wantFault := range map[string]string{"b": "", "a": "spec.steps[0] and spec.steps[1] both define Namespace a"} {
		steps := fmt.Sprintf(step+", "+step, "first", "a", "second", secondName)
		set := documents(t, "{kind: ResourceSet, metadata: {name: set}, spec: {steps: ["+steps+"]}}")[0]
		if got := expand(Request{Set: set}).Fault; got != wantFault {
			t.Errorf("second Namespace %s: got fault %q, want %q", secondName, got, wantFault)
		}
	}
}

func FuzzExpand(f *testing.F) {
	sets, request, _ := cases(f)
	for _, set := range sets {
		f.Add(set.JSON, false)
	}
	f.Add([]byte(`{"spec": {"inputs": [{"a": 1}], "resourcesTemplate": "{apiVersion: v1, kind: A, metadata: {name: a<< inputs.a >>}}"}}`), true)
	f.Fuzz(func(t *testing.T, text []byte, isResourceSet bool) {
		request := request
		if request.Set = (&model.Object{JSON: text}); isResourceSet {
			request.Set.Kind = "ResourceSet"
		}
		for _, object := range expand(request).Objects {
			if !json.Valid(object) {
				t.Errorf("not JSON: %s", object)
			}
		}
	})
}
