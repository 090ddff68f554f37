package preflight_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/report"
)

const (
	kedaRuntimeDirectory = "../fixtures/keda-runtime"
	scenarioKEDA         = "2.21.2"
)

type kedaScenarios struct {
	Defaults  struct{ Deployment map[string]any }
	Operators map[string]map[string]any
	Scenarios map[string][]map[string]any
}

func readKEDAFixture[T any](t *testing.T, name string) (fixture T) {
	t.Helper()
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(kedaRuntimeDirectory, name))), &fixture); err != nil {
		t.Fatal(err)
	}
	return fixture
}

// listObjects returns the objects of all scenarios, each in the namespace of its scenario.
func (s kedaScenarios) listObjects() (objects []map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(s.Scenarios)) {
		scenario := s.Scenarios[name]
		if !slices.ContainsFunc(scenario, func(object map[string]any) bool { return object["kind"] == "Deployment" }) {
			scenario = append(scenario, s.Defaults.Deployment)
		}
		for _, fields := range scenario {
			object := (&unstructured.Unstructured{Object: fields}).DeepCopy()
			if object.GetNamespace() == "" && !strings.HasPrefix(object.GetKind(), "Cluster") {
				object.SetNamespace(name)
			}
			isSame := func(other map[string]any) bool {
				return string(must(json.Marshal(other))) == string(must(json.Marshal(object.Object)))
			}
			if object.GetNamespace() != "keda" || !slices.ContainsFunc(objects, isSame) {
				objects = append(objects, object.Object)
			}
		}
	}
	return objects
}

func newOperatorDeployment(pod map[string]any) map[string]any {
	return map[string]any{
		"apiVersion": "apps/v1", "kind": "Deployment",
		"metadata": map[string]any{"name": "keda-operator", "namespace": "keda"},
		"spec":     map[string]any{"template": map[string]any{"spec": pod}},
	}
}

// findKEDAFindings runs keda.objects, and returns its findings of one status by scenario.
func findKEDAFindings(t *testing.T, objects []map[string]any, status report.Status) map[string][]report.Finding {
	t.Helper()
	path := filepath.Join(t.TempDir(), "objects.json")
	writeFile(t, path, string(must(json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects}))))
	result := must(preflight.Check(t.Context(), preflight.Options{
		Offline: true, KubeVersion: "1.34", KEDA: scenarioKEDA, Manifests: []string{path}, Only: []string{"keda.objects"},
	}))
	byScenario := map[string][]report.Finding{}
	for _, finding := range result.Findings {
		scenario := finding.Object.Namespace
		if finding.Object.Kind == "ClusterTriggerAuthentication" {
			scenario = "cluster-" + finding.Object.Name
		}
		switch finding.Status {
		case status:
			byScenario[scenario] = append(byScenario[scenario], finding)
		case report.Unknown:
			t.Errorf("unexpected unknown: %+v", finding)
		}
	}
	return byScenario
}

func TestAudienceMappingFixForManifestsClearsItsFinding(t *testing.T) {
	scenarios := readKEDAFixture[kedaScenarios](t, "tokens.yaml")
	pod := scenarios.Operators["unconfigured"]
	objects := append(scenarios.listObjects(), newOperatorDeployment(pod))
	entriesByScenario := map[string]string{}
	for name, findings := range findKEDAFindings(t, objects, report.Fail) {
		if entry := regexp.MustCompile(`\{"namespace".*?\}`).FindString(findings[0].Remediation); entry != "" {
			entriesByScenario[name] = entry
		}
	}
	if len(entriesByScenario) != 9 {
		t.Fatalf("want a mapping for each of the 9 scenarios that name a ServiceAccount, got %v", entriesByScenario)
	}
	value := "[" + strings.Join(slices.Collect(maps.Values(entriesByScenario)), ",") + "]"
	container := pod["containers"].([]any)[0].(map[string]any)
	container["env"] = []any{map[string]any{"name": "KEDA_SERVICE_ACCOUNT_TOKEN_AUDIENCES", "value": value}}
	for name, findings := range findKEDAFindings(t, objects, report.Fail) {
		if entriesByScenario[name] != "" {
			t.Errorf("%s still fails after its fix: %+v", name, findings)
		}
	}
}

const upgradeWithBoundToken = `
gitVersion: v1.34.0
keda: {complete: true, value: [{version: 2.20.2, namespace: keda, name: keda-operator, chart: 2.20.2, installer: helm, owner: keda, tokens: {}}]}
releases: {complete: true, value: [{name: keda, namespace: keda, chart: platform, kedaKey: keda, tokens: %s}]}
autoscaling:
  hpas: {complete: true}
  objects:
    complete: true
    value:
      - {apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, namespace: shop, name: a, tokenUses: [{path: /a, serviceAccount: "123"}]}
      - {apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, namespace: shop, name: b, tokenUses: [{path: /b, usesDefaultFile: true}]}
`

func TestTokenFixesForChartValuesClearTheirFindings(t *testing.T) {
	listPatches := func(values model.Values) (patches []string) {
		policy := operator.DeriveChartTokenPolicy(values.Below(model.Key{"keda"}))
		snapshot := filepath.Join(t.TempDir(), "snapshot")
		writeFile(t, snapshot, string(buildSnapshot(t, fmt.Appendf(nil, upgradeWithBoundToken, must(json.Marshal(policy))))))
		result := must(preflight.Check(t.Context(), preflight.Options{Snapshot: snapshot, KEDA: scenarioKEDA, Only: []string{"keda.objects"}}))
		for _, finding := range result.Findings {
			if finding.Patch != "" {
				patches = append(patches, finding.Patch)
			} else if !strings.Contains(finding.Message, "whose audience changes with the upgrade") {
				t.Errorf("unexpected finding: %+v", finding)
			}
		}
		return patches
	}
	parseValues := func(text string) (values model.Values) {
		if err := yaml.Unmarshal([]byte(text), &values); err != nil {
			t.Fatal(err)
		}
		return values
	}
	values := parseValues(`keda: {hashiCorpVault: {kubernetesAuth: {audience: ""}}}`)
	patches := listPatches(values)
	if len(patches) != 2 {
		t.Fatalf("want a patch for each authentication, got %q", patches)
	}
	for _, patch := range patches {
		values = helmvalues.Merge(values, parseValues(patch))
	}
	if remaining := listPatches(values); len(remaining) > 0 {
		t.Errorf("the patches %q leave %q", patches, remaining)
	}
}
