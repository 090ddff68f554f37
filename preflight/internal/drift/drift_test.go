package drift

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"keda-preflight/fixtures/drift/verdicts"
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
)

func server(t testing.TB, version string) apiserver.Server {
	t.Helper()
	parsed, err := matrix.ParseVersion(version)
	if err != nil {
		t.Fatal(err)
	}
	return apiserver.Server{Matrix: matrix.Default(), Version: parsed}
}

func parse(t testing.TB, text string) []byte {
	t.Helper()
	if text == "" {
		return nil
	}
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func deployment(container, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: "a:1", %s}], %s}}}}`, container, pod)
}

const podSpec = "/spec/template/spec"

// eachRecorded calls judge for each recorded case in each Argo CD mode that gave it a plain verdict.
func eachRecorded(t *testing.T, judge func(name string, s apiserver.Server, sync Sync, drifts bool)) {
	files, _ := filepath.Glob("../../../fixtures/drift/*.yaml")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	modes := map[string]Sync{"argocd": {Mode: ThreeWay}, "argocd-ssa": {Mode: StructuredMerge, ServerSide: true}}
	for _, file := range files {
		for _, c := range verdicts.Load(t, strings.TrimSuffix(file, ".yaml")) {
			s := server(t, c.Kubernetes)
			for mode, sync := range modes {
				if c.CRD != nil {
					sync.Schema = crd.Parse(jsontree.Encode(c.CRD)).Versions[0].Schema
				}
				if sync.Desired = jsontree.Encode(c.Subject); c.Verdicts[mode] == verdicts.Synced || c.Verdicts[mode] == verdicts.Drifts {
					judge(c.Name+" on "+c.Kubernetes+" with "+mode, s, sync, c.Verdicts[mode] == verdicts.Drifts)
				}
			}
		}
	}
}

func TestAgreesWithArgoCD(t *testing.T) {
	eachRecorded(t, func(name string, s apiserver.Server, sync Sync, drifts bool) {
		got, err := Compare(s, sync)
		if err != nil || len(got) > 0 != drifts {
			t.Errorf("%s: Argo CD shows drift: %v; we found %+v, %v", name, drifts, got, err)
		}
		sync.alwaysMerge = true
		if merged, _ := Compare(s, sync); !reflect.DeepEqual(merged, got) {
			t.Errorf("%s: the merge finds %+v, and with the shortcut %+v", name, merged, got)
		}
	})
}

func TestIgnoringADifferenceClearsItAndNoOther(t *testing.T) {
	eachRecorded(t, func(name string, s apiserver.Server, sync Sync, drifts bool) {
		if !drifts {
			return
		}
		all, _ := Compare(s, sync)
		for i, ignored := range all {
			if !ignored.Ignorable() {
				continue
			}
			sync.Ignore = func(object map[string]any) map[string]any {
				jsontree.Remove(object, ignored.Path)
				return object
			}
			got, _ := Compare(s, sync)
			if want := append(all[:i:i], all[i+1:]...); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: ignoring %s leaves %+v, want %+v", name, ignored.Path, got, want)
			}
		}
	})
}

func TestNamesTheCause(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80, nodePort: null}]}}`
	const fieldRef = `env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]`
	tests := []struct {
		name, desired, answer string
		mode                  Mode
		want                  []Difference
	}{
		{name: "a misspelt field, and not the quantity that it exposes", desired: deployment("imagePullPolicyy: Never, resources: {limits: {cpu: 1000m}}", ""),
			want: []Difference{{Path: podSpec + "/containers/0/imagePullPolicyy", Cause: Unknown, Hint: "imagePullPolicy"}}},
		{name: "a field too new", desired: deployment("", "hostnameOverride: a"),
			want: []Difference{{Path: podSpec + "/hostnameOverride", Cause: Unsupported}}},
		{name: "a gate that is off", desired: deployment("", "hostUsers: false"),
			want: []Difference{{Path: podSpec + "/hostUsers", Cause: Gated}}},
		{name: "a gate that this cluster has on", desired: deployment("", "hostUsers: false"), answer: deployment("", "hostUsers: false")},
		{name: "a gate that only this cluster has off", desired: deployment("", "os: {name: linux}"), answer: deployment("", ""),
			want: []Difference{{Path: podSpec + "/os", Cause: Dropped}}},
		{name: "a field that only the server knows", desired: deployment("", "future: 1"), answer: deployment("", "future: 1")},
		{name: "an allocated port", desired: service,
			want: []Difference{{Path: "/spec/ports/0/nodePort", Cause: ZeroReplaced, Value: "null"}}},
		{name: "a key filled in an atomic map", desired: deployment(fieldRef, ""), mode: StructuredMerge,
			want: []Difference{{Path: podSpec + "/containers/0/env/0/valueFrom/resourceFieldRef/divisor", Cause: Filled, Value: `"0"`}}},
		{name: "a webhook's change, without its value", desired: deployment("env: [{name: A, value: b}]", ""), answer: deployment("env: [{name: A, value: secret}]", ""),
			want: []Difference{{Path: podSpec + "/containers/0/env/0/value", Cause: Rewritten}}},
		{name: "a webhook's key in an atomic list, without its value", desired: deployment("", "tolerations: [{key: a}]"), answer: deployment("", "tolerations: [{key: a, value: secret}]"),
			want: []Difference{{Path: podSpec + "/tolerations/0/value", Cause: Filled}}},
		{name: "a webhook's item in a merged list", desired: deployment("env: [{name: A}]", ""), answer: deployment("env: [{name: A}, {name: B}]", "")},
		{name: "a null in a list", desired: deployment("env: [null]", ""),
			want: []Difference{{Path: podSpec + "/containers/0/env/0", Cause: BadListKey, Hint: "name"}}},
		{name: "a null in a Secret, and none of its values", desired: `{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: hunter2, b: null}}`,
			want: []Difference{{Path: "/data/b", Cause: ZeroDropped, Value: "null"}}},
		{name: "a repeated key under server-side diff", desired: deployment("env: [{name: A}, {name: A}]", ""), mode: DryRun,
			want: []Difference{{Path: podSpec + "/containers/0/env/1", Cause: BadListKey, Hint: "name"}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			sync := Sync{Desired: parse(t, test.desired), Mode: test.mode, DryRunResponse: parse(t, test.answer)}
			got, err := Compare(server(t, "1.25"), sync)
			for i := range got {
				got[i].Field = matrix.Field{}
			}
			if diff := cmp.Diff(test.want, got, cmpopts.IgnoreUnexported(Difference{})); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestRejectedObjectsDoNotDrift(t *testing.T) {
	for name, sync := range map[string]Sync{
		"a wrong type":                 {Desired: parse(t, deployment("args: 1", ""))},
		"an unknown field server-side": {Desired: parse(t, deployment("colour: red", "")), Mode: StructuredMerge, ServerSide: true},
	} {
		if _, err := Compare(server(t, "1.34"), sync); !errors.Is(err, ErrRejected) {
			t.Errorf("%s: got %v, want ErrRefused", name, err)
		}
	}
}

func TestACorruptDryRunIsNotDrift(t *testing.T) {
	hpa := parse(t, `{apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 2, metrics: [
		{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}},
		{type: Pods, pods: {metric: {name: rate}, target: {type: AverageValue, averageValue: 1k}}}]}}`)
	answer, added := apiserver.CorruptDryRun(jsontree.Decode(hpa))
	if want := []string{"/spec/metrics/2", "/spec/metrics/3"}; !cmp.Equal(added, want) {
		t.Errorf("added %v, want %v", added, want)
	}
	if got, err := Compare(server(t, "1.25"), Sync{Desired: hpa, DryRunResponse: jsontree.Encode(answer)}); len(got) > 0 || err != nil {
		t.Errorf("on 1.25 the corruption was taken for drift: %+v, %v", got, err)
	}
	if got, _ := Compare(server(t, "1.27"), Sync{Desired: hpa, DryRunResponse: jsontree.Encode(answer)}); len(got) != 1 {
		t.Errorf("on 1.27 the same answer is a real change: got %+v", got)
	}
}

// Whatever stands in a field, the comparison ends without a panic and quotes none of it, and its shortcut misses nothing.
func TestSurvivesAnyValueAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []any{nil, "hunter2", int64(-1), 0.5, true, []any{}, []any{nil}, []any{"hunter2"}, []any{[]any{}},
		map[string]any{}, map[string]any{"-1": "hunter2"}, map[string]any{"$patch": "delete"}, []any{map[string]any{}}}
	eachRecorded(t, func(name string, s apiserver.Server, sync Sync, _ bool) {
		desired := jsontree.Decode(sync.Desired)
		fields := desired
		for {
			keys := slices.Sorted(maps.Keys(fields))
			key := keys[len(keys)-1-random.IntN(min(2, len(keys)))]
			next, _ := fields[key].(map[string]any)
			for entry := range jsontree.Maps(fields, key) {
				next = entry
			}
			if len(next) == 0 || random.IntN(4) == 0 {
				fields[key] = odd[random.IntN(len(odd))]
				break
			}
			fields = next
		}
		if sync.Desired = jsontree.Encode(desired); random.IntN(4) == 0 {
			sync.Mode = DryRun
		}
		got, err := Compare(s, sync)
		if strings.Contains(fmt.Sprint(got, err), "hunter2") {
			t.Errorf("%s: a value reached the result: %+v, %v", name, got, err)
		}
		if sync.alwaysMerge = true; len(got) == 0 {
			if merged, _ := Compare(s, sync); len(merged) > 0 {
				t.Errorf("%s: the shortcut misses %+v in %s", name, merged, sync.Desired)
			}
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	desired := parse(b, deployment(`env: [{name: A, value: a}], ports: [{containerPort: 80}], resources: {limits: {cpu: "1"}}`, ""))
	for name, mode := range map[string]Mode{"three-way": ThreeWay, "structured": StructuredMerge} {
		b.Run(name, func(b *testing.B) {
			s := server(b, "1.34")
			for b.Loop() {
				if _, err := Compare(s, Sync{Desired: desired, Mode: mode}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
