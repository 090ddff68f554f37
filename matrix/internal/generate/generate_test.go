package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/matrix"
)

// release makes a k8s.io/api of the group "toys" from the source of each version's types.
func release(t *testing.T, minor int, sources map[string]string) apiRelease {
	module := fstest.MapFS{}
	for version, source := range sources {
		module["toys/"+version+"/register.go"] = &fstest.MapFile{Data: []byte(`const GroupName = "toys"`)}
		module["toys/"+version+"/types.go"] = &fstest.MapFile{Data: []byte(source)}
	}
	types, err := readTypes(module)
	if err != nil {
		t.Fatal(err)
	}
	return apiRelease{kubernetes: kubernetes(minor), types: types}
}

func resource(kind, introduced string) string {
	return "// +genclient\n// +k8s:prerelease-lifecycle-gen:introduced=" + introduced + "\n\n// A toy.\ntype " + kind + " struct {\n}\n"
}

func TestCodeOverrulesLifecycleTags(t *testing.T) {
	const subresource = "// +genclient\n// +genclient:noVerbs\ntype Scale struct {\n}\ntype Spec struct {\n}\n"
	var got []string
	for _, api := range deriveAPIs([]apiRelease{
		release(t, 23, map[string]string{"v1beta1": resource("Ball", "1.22") + resource("Kite", "1.22") + subresource}),
		release(t, 24, map[string]string{"v1beta1": resource("Ball", "1.22"), "v1beta2": resource("Ball", "1.22")}),
		release(t, 25, map[string]string{"v1beta1": resource("Ball", "1.22"), "v1": resource("Ball", "1.25")}),
	}) {
		if strings.HasPrefix(api.APIVersion, "toys/") {
			got = append(got, fmt.Sprintf("%s %s from=%s deprecated=%s removed=%s to=%s off=%t",
				api.APIVersion, api.Resource, api.Introduced, api.Deprecated, api.Removed, api.Replacement, api.OffByDefault))
		}
	}
	want := []string{
		"toys/v1 balls from=1.25 deprecated= removed= to= off=false",
		"toys/v1beta1 balls from=1.22 deprecated=1.25 removed=1.28 to=toys/v1 off=false",
		"toys/v1beta1 kites from=1.22 deprecated= removed=1.24 to= off=false",
		"toys/v1beta2 balls from=1.24 deprecated= removed=1.25 to=toys/v1 off=true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestChartWithConditionalAPIVersionIsRejected(t *testing.T) {
	choosy := &chart.Chart{
		Metadata: &chart.Metadata{Name: "keda"},
		Templates: []*chart.File{{Name: "templates/budget.yaml", Data: []byte(`kind: PodDisruptionBudget
apiVersion: policy/{{ .Capabilities.APIVersions.Has "policy/v1" | ternary "v1" "v1beta1" }}`)}},
	}
	on := func(first, second int) ([]matrix.Kind, error) {
		apis := matrix.Default().APIs()
		return listCommonKinds([]*chartutil.Capabilities{newDefaultCapabilities(kubernetes(first), apis), newDefaultCapabilities(kubernetes(second), apis)}, choosy)
	}
	if kinds, err := on(21, 30); err != nil || fmt.Sprint(kinds) != "[policy/v1 PodDisruptionBudget]" {
		t.Errorf("where the servers agree: got %v, %v", kinds, err)
	}
	if _, err := on(20, 30); err == nil || !strings.Contains(err.Error(), "depend on the server") {
		t.Errorf("where they differ: got %v", err)
	}
}
