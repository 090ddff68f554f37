package gitops

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

func object(t testing.TB, text string) *model.Object {
	t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var head struct {
		APIVersion, Kind string
		Metadata         struct{ Name, Namespace string }
	}
	if err := json.Unmarshal(encoded, &head); err != nil {
		t.Fatal(err)
	}
	ref := model.Ref{APIVersion: head.APIVersion, Kind: head.Kind, Name: head.Metadata.Name, Namespace: head.Metadata.Namespace}
	return &model.Object{Ref: ref, JSON: encoded}
}

func unitOf(t testing.TB, ownerText string) *model.Unit {
	t.Helper()
	owner := object(t, ownerText)
	sync, err := SyncOf(owner)
	if err != nil {
		t.Fatal(err)
	}
	serverSide := sync.ServerSideApply != nil && *sync.ServerSideApply
	return &model.Unit{Applier: model.Applier{Tool: ToolOf(owner.Ref), ServerSide: serverSide}, Sync: sync}
}

func argoCD(t testing.TB, rule string) *model.Unit {
	return unitOf(t, `{kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [`+rule+`]}}`)
}

func flux(t testing.TB, rule string) *model.Unit {
	return unitOf(t, `{kind: HelmRelease, metadata: {name: shop}, spec: {driftDetection: {mode: warn, ignore: [`+rule+`]}}}`)
}

func jqUnit(expression string) *model.Unit {
	rule := model.IgnoreRule{Group: "*", Kind: "*", JQPathExpressions: []string{expression}}
	return &model.Unit{Applier: model.Applier{Tool: model.ArgoCD}, Sync: model.Sync{Ignore: []model.IgnoreRule{rule}}}
}

const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {tier: front}},
  spec: {replicas: 2, a/b: 9007199254740993, list: [x, z, w]}}`

func TestWhichObjectsARuleSelects(t *testing.T) {
	const pointer, paths = `jsonPointers: [/spec/replicas]}`, `{paths: [/spec/replicas], target: `
	for name, c := range map[string]struct {
		unit *model.Unit
		want bool
	}{
		"Argo CD group and kind":       {argoCD(t, `{group: apps, kind: Deployment, `+pointer), true},
		"Argo CD globs":                {argoCD(t, `{group: '*', kind: '{Deploy,Stateful}*', `+pointer), true},
		"Argo CD no group is core":     {argoCD(t, `{kind: Deployment, `+pointer), false},
		"Argo CD no kind":              {argoCD(t, `{group: apps, `+pointer), false},
		"Argo CD name is not a glob":   {argoCD(t, `{group: apps, kind: Deployment, name: 'w*', `+pointer), false},
		"Argo CD name and namespace":   {argoCD(t, `{group: apps, kind: Deployment, name: web, namespace: shop, `+pointer), true},
		"Argo CD another namespace":    {argoCD(t, `{group: apps, kind: Deployment, namespace: other, `+pointer), false},
		"Argo CD malformed glob":       {argoCD(t, `{group: apps, kind: '[', `+pointer), false},
		"Flux no target":               {flux(t, `{paths: [/spec/replicas]}`), true},
		"Flux no group is any":         {flux(t, paths+`{kind: Deployment}}`), true},
		"Flux alternatives":            {flux(t, paths+`{kind: Deployment|StatefulSet, version: v1, name: 'w.*'}}`), true},
		"Flux expressions are whole":   {flux(t, paths+`{name: we}}`), false},
		"Flux another version":         {flux(t, paths+`{version: v2}}`), false},
		"Flux labels":                  {flux(t, paths+`{labelSelector: 'tier in (front)'}}`), true},
		"Flux other labels":            {flux(t, paths+`{labelSelector: tier=back}}`), false},
		"Flux labels as annotations":   {flux(t, paths+`{annotationSelector: tier=front}}`), false},
		"Flux has no wildcard pointer": {flux(t, `{paths: ['/spec/*']}`), false},
	} {
		deployment := object(t, web)
		_, kept := For(c.unit, noCluster).Strip(deployment, deployment.Map())["spec"].(map[string]any)["replicas"]
		if kept == c.want {
			t.Errorf("%s: ignored = %v, want %v", name, !kept, c.want)
		}
	}
}

func TestWhatARuleRemoves(t *testing.T) {
	const big = `a/b: 9007199254740993`
	for lists, want := range map[string]string{
		`jsonPointers: [/spec/a~1b, /spec/absent/deeper]`:        `{replicas: 2, list: [x, z, w]}`,
		`jsonPointers: [/spec/list/0, /spec/list/1]`:             `{replicas: 2, ` + big + `, list: [z]}`,
		`jqPathExpressions: ['.spec.list[] | select(. == "z")']`: `{replicas: 2, ` + big + `, list: [x, w]}`,
		`jqPathExpressions: ['.spec.absent[], .spec.list']`:      `{replicas: 2, ` + big + `, list: [x, z, w]}`,
		`jqPathExpressions: ['.spec.absent[]?, .spec.list']`:     `{replicas: 2, ` + big + `}`,
		`jqPathExpressions: ['.spec.list), (.']`:                 `{replicas: 2, ` + big + `, list: [x, z, w]}`,
	} {
		deployment := object(t, web)
		rules, fields := For(argoCD(t, `{group: apps, kind: Deployment, `+lists+`}`), noCluster), deployment.Map()
		if diff := cmp.Diff(object(t, want).Map(), rules.Strip(deployment, fields)["spec"]); diff != "" || rules.MissingData() != nil {
			t.Errorf("%s: gap %v\n%s", lists, rules.MissingData(), diff)
		}
		if !reflect.DeepEqual(fields, deployment.Map()) {
			t.Errorf("%s changed its input", lists)
		}
	}
}

func TestARuleThatCannotBeUsedIsAMissingData(t *testing.T) {
	for want, unit := range map[string]*model.Unit{
		"does not parse":         jqUnit(".spec["),
		"does not compile":       jqUnit("nothing_by_this_name"),
		"time limit of 1s":       jqUnit("def again: again; again"),
		"limit of":               jqUnit(`.[reduce range(40) as $i ("x"; . + .)]`),
		"multiplies or assigns":  jqUnit(`.["x" * 2000000000]`),
		"limit of 4096 bytes":    jqUnit(strings.Repeat("(", 5000)),
		"error parsing regexp":   flux(t, `{paths: [/spec], target: {name: '('}}`),
		"unable to parse requir": flux(t, `{paths: [/spec], target: {labelSelector: 'a in'}}`),
	} {
		deployment, rules := object(t, web), For(unit, noCluster)
		for range 3 {
			if !reflect.DeepEqual(rules.Strip(deployment, deployment.Map()), deployment.Map()) {
				t.Errorf("%s: the rule took effect", want)
			}
		}
		if missing := rules.MissingData(); missing == nil || !strings.Contains(missing.Reason, want) {
			t.Errorf("gap is %v, want %q", missing, want)
		}
	}
}

func TestMode(t *testing.T) {
	const (
		plain   = `{kind: Application}`
		applies = `{kind: Application, spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}}`
		diffs   = `{kind: Application, metadata: {annotations: {argocd.argoproj.io/compare-options: 'IncludeMutationWebhook=true, ServerSideDiff=true'}}}`
		detects = `{kind: HelmRelease, spec: {driftDetection: {mode: enabled}}}`
	)
	for _, c := range []struct {
		owner, annotations string
		want               Mode
		serverSide         bool
	}{
		{plain, ``, ThreeWay, false},
		{plain, `argocd.argoproj.io/sync-options: 'Prune=false,ServerSideApply=true'`, ThreeWay, true},
		{plain, `argocd.argoproj.io/hook: PreSync`, NotCompared, false},
		{plain, `helm.sh/hook: pre-install`, NotCompared, false},
		{plain, `helm.sh/hook: crd-install`, ThreeWay, false},
		{applies, ``, ServerSideDiff, true},
		{applies, `argocd.argoproj.io/sync-options: ServerSideApply=false`, ServerSideDiff, false},
		{diffs, ``, ServerSideDiff, false},
		{`{kind: HelmRelease}`, ``, NotCompared, false},
		{detects, ``, FluxDryRun, false},
		{detects, `helm.toolkit.fluxcd.io/driftDetection: Disabled`, NotCompared, false},
		{detects, `kustomize.toolkit.fluxcd.io/reconcile: disabled`, FluxDryRun, false},
		{`{kind: HelmRelease, spec: {driftDetection: {mode: warn, ignore: [{paths: ['']}]}}}`, ``, NotCompared, false},
		{`{kind: Kustomization}`, ``, FluxDryRun, true},
		{`{kind: Kustomization}`, `kustomize.toolkit.fluxcd.io/ssa: IfNotPresent`, NotCompared, true},
	} {
		unit, o := unitOf(t, c.owner), object(t, `{kind: Service, metadata: {annotations: {`+c.annotations+`}}}`)
		if mode, serverSide := For(unit, noCluster).Mode(o), AppliesServerSide(unit, o); mode != c.want || serverSide != c.serverSide {
			t.Errorf("%s with {%s}: %v, server-side %v; want %v, %v", c.owner, c.annotations, mode, serverSide, c.want, c.serverSide)
		}
	}
}

func TestArgoCDModeDependsOnTheRelease(t *testing.T) {
	const (
		applies = `{kind: Application, spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}}`
		optsOut = `{kind: Application, metadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=false}},
  spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}}`
		optsIn = `{kind: Application, metadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}}`
	)
	for _, c := range []struct {
		major, minor       int
		owner, annotations string
		want               Mode
	}{
		{3, 5, applies, ``, StructuredMerge},
		{3, 6, applies, ``, ServerSideDiff},
		{3, 5, optsOut, ``, StructuredMerge},
		{3, 6, optsOut, ``, ThreeWay},
		{3, 5, applies, `argocd.argoproj.io/sync-options: ServerSideApply=false`, StructuredMerge},
		{3, 5, `{kind: Application}`, `argocd.argoproj.io/sync-options: ServerSideApply=true`, StructuredMerge},
		{2, 9, optsIn, ``, ThreeWay},
		{2, 10, optsIn, ``, ServerSideDiff},
	} {
		unit := unitOf(t, c.owner)
		unit.Controllers.Detected = []model.Controller{{Name: model.ArgoCDController, Release: matrix.Version{Major: c.major, Minor: c.minor}}}
		if got := For(unit, noCluster).Mode(object(t, `{kind: Service, metadata: {annotations: {`+c.annotations+`}}}`)); got != c.want {
			t.Errorf("Argo CD %d.%d, %s with {%s}: got %v, want %v", c.major, c.minor, c.owner, c.annotations, got, c.want)
		}
	}
}

var noCluster = new(model.LiveState)

func TestTrustedManagersOwnOnlyTheirFields(t *testing.T) {
	deployment := object(t, web)
	live := model.Known(object(t, `
metadata:
  managedFields:
    - {manager: tuner, fieldsV1: {f:spec: {f:selector: {}, f:containers: {'k:{"name":"b"}': {f:image: {}}}}}}
    - {manager: other, fieldsV1: {f:spec: {f:replicas: {}}}}
spec: {replicas: 3, selector: {app: a}, containers: [{name: a, image: a}, {name: b, image: b}]}`).JSON)
	state := &model.LiveState{Objects: map[model.Ref]model.Fact[[]byte]{deployment.Ref: live}}
	rules := For(argoCD(t, `{group: apps, kind: Deployment, managedFieldsManagers: [tuner]}`), state)
	for pointer, want := range map[string]bool{
		"/spec/containers/1/image": true, "/spec/selector/app": true,
		"/spec/containers/0/image": false, "/spec/containers/7/image": false, "/spec/replicas": false,
	} {
		if got := rules.TrustsOwnerOf(deployment, pointer); got != want {
			t.Errorf("%s: trusted = %v, want %v", pointer, got, want)
		}
	}
}

func TestSettingsReadBothStylesOfKey(t *testing.T) {
	var settings model.ArgoCDSettings
	err := ApplySettings(&settings, object(t, `
metadata: {name: argocd-cm}
data:
  resource.customizations: |
    apps/Deployment: {ignoreDifferences: "jsonPointers: [/replaced]"}
    apps/StatefulSet: {ignoreDifferences: "managedFieldsManagers: [keda]"}
    batch/Job: {health.lua: "return {}"}
  resource.customizations.ignoreDifferences.apps_Deployment: "jsonPointers: [/spec/replicas]"
  resource.customizations.ignoreDifferences.Service: "{jqPathExpressions: [.spec.ports], managedFieldsManagers: [unread]}"
  resource.customizations.ignoreDifferences.all: "managedFieldsManagers: [kube-controller-manager]"
  resource.customizations.ignoreResourceUpdates.all: "jsonPointers: [/spec]"`))
	want := []model.IgnoreRule{
		{Group: "*", Kind: "*", ManagedFieldsManagers: []string{"kube-controller-manager"}},
		{Kind: "Service", JQPathExpressions: []string{".spec.ports"}},
		{Group: "apps", Kind: "Deployment", JSONPointers: []string{"/spec/replicas"}},
		{Group: "apps", Kind: "StatefulSet", ManagedFieldsManagers: []string{"keda"}},
	}
	if diff := cmp.Diff(want, settings.Ignore); err != nil || diff != "" {
		t.Errorf("error %v\n%s", err, diff)
	}
}

func FuzzIgnoreRules(f *testing.F) {
	f.Add("apps", "Deployment", "/spec/replicas", ".spec.list[]?", "tier=front")
	f.Add("*", "{a,", "spec/~", "..", "!")
	f.Add("(", "Deployment{", "/spec/list/-9", ".", "a in (b")
	f.Add("", "*{}", "", "error", "")
	f.Add("*", "*", "/spec/list/-", "input, halt, $ENV", "")
	f.Add("*", "*", "/spec/list/0/x", ".spec.list[1:]", "")
	f.Fuzz(func(t *testing.T, group, kind, pointer, expression, selector string) {
		rule := model.IgnoreRule{Group: group, Kind: kind, LabelSelector: selector,
			JSONPointers: []string{pointer}, JQPathExpressions: []string{expression}}
		for _, tool := range []model.Tool{model.ArgoCD, model.Flux} {
			deployment := object(t, web)
			rules := For(&model.Unit{Applier: model.Applier{Tool: tool}, Sync: model.Sync{Ignore: []model.IgnoreRule{rule}}}, noCluster)
			fields := deployment.Map()
			if rules.Strip(deployment, fields) == nil || !reflect.DeepEqual(fields, deployment.Map()) {
				t.Errorf("%s lost the object or changed its input", tool)
			}
		}
		configMap, _ := json.Marshal(map[string]any{"data": map[string]string{legacyCustomizationsKey: pointer, ignoreKeyPrefix + kind: expression}})
		_ = ApplySettings(&model.ArgoCDSettings{}, &model.Object{JSON: configMap})
	})
}
