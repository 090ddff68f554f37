package apply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
)

func TestWriteFollowsTheTool(t *testing.T) {
	helm3, helm4 := model.Applier{Tool: model.Helm}, model.Applier{Tool: model.Helm, ServerSide: true}
	argoCD, flux := model.Applier{Tool: model.ArgoCD}, model.Applier{Tool: model.Flux}
	for _, c := range []struct {
		name                                   string
		applier                                model.Applier
		annotation, hook, option               string
		chart, upgrade, inCRDDirectory, exists bool
		method                                 Method
		verbs                                  string
	}{
		{name: "kubectl creates", applier: model.Applier{Tool: model.Kubectl}, method: ClientSide, verbs: "create get"},
		{name: "kubectl server-side", applier: model.Applier{Tool: model.Kubectl, ServerSide: true}, exists: true, method: ServerSide, verbs: "patch"},
		{name: "Helm 3 patches", applier: helm3, chart: true, exists: true, method: HelmPatch, verbs: "get patch"},
		{name: "Helm 4 creates", applier: helm4, chart: true, method: ServerSide, verbs: "create get patch"},
		{name: "install hook", applier: helm3, chart: true, hook: "pre-install", exists: true, method: Create, verbs: "create delete"},
		{name: "install hook on an upgrade", applier: helm3, chart: true, upgrade: true, hook: "pre-install", method: Skip},
		{name: "crds/ that exists, Helm 3", applier: helm3, chart: true, inCRDDirectory: true, exists: true, method: Skip, verbs: "create"},
		{name: "crds/ that exists, Helm 4", applier: helm4, chart: true, inCRDDirectory: true, exists: true, method: ServerSide, verbs: "patch"},
		{name: "crds/ on an upgrade", applier: helm4, chart: true, upgrade: true, inCRDDirectory: true, method: Skip},
		{name: "crds/ under Argo CD", applier: argoCD, chart: true, inCRDDirectory: true, method: ClientSide, verbs: "create get"},
		{name: "Argo CD replaces", applier: argoCD, annotation: "argocd.argoproj.io/sync-options=Replace=true", exists: true, method: Replace, verbs: "get update"},
		{name: "Argo CD skips", applier: argoCD, annotation: "argocd.argoproj.io/hook=Skip", method: Skip},
		{name: "Argo CD hook", applier: argoCD, hook: "post-upgrade", exists: true, method: ClientSide, verbs: "create delete get"},
		{name: "Argo CD hook that is kept", applier: argoCD, hook: "post-upgrade", annotation: "helm.sh/hook-delete-policy=hook-failed", exists: true, method: ClientSide, verbs: "get patch"},
		{name: "Argo CD forces an object", applier: argoCD, annotation: "argocd.argoproj.io/sync-options=Force=true", exists: true, method: ClientSide, verbs: "create delete get"},
		{name: "Argo CD forces no Application", applier: argoCD, annotation: "argocd.argoproj.io/sync-options=Replace=true", option: "Force=true", exists: true, method: Replace, verbs: "get update"},
		{name: "Flux forces", applier: flux, option: gitops.ForceRecreate, exists: true, method: ServerSide, verbs: "create delete patch"},
		{name: "Flux creates new crds/", applier: flux, option: gitops.CreateCRDs, chart: true, upgrade: true, inCRDDirectory: true, method: Create, verbs: "create"},
		{name: "Flux keeps old crds/", applier: flux, option: gitops.CreateCRDs, chart: true, upgrade: true, inCRDDirectory: true, exists: true, method: Skip},
		{name: "Flux upgrades by force", applier: flux, option: gitops.ForceReplace, chart: true, upgrade: true, exists: true, method: Replace, verbs: "get update"},
		{name: "Flux leaves it", applier: flux, annotation: "kustomize.toolkit.fluxcd.io/ssa=IfNotPresent", exists: true, method: Skip},
		{name: "Flux applies", applier: flux, exists: true, method: ServerSide, verbs: "patch"},
	} {
		key, value, _ := strings.Cut(cmp.Or(c.annotation, "a=b"), "=")
		object := &model.Object{
			Ref:  model.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: "x"},
			JSON: fmt.Appendf(nil, `{"metadata":{"name":"x","annotations":{%q:%q}}}`, key, value),
			Hook: c.hook, FromCRDDirectory: c.inCRDDirectory,
		}
		state := new(model.LiveState)
		if c.exists {
			state.Objects = map[model.Ref]model.Fact[[]byte]{object.Ref: model.Known([]byte(`{"metadata":{"name":"x"}}`))}
		}
		unit := &model.Unit{Applier: c.applier, Sync: model.Sync{Options: []string{c.option}}}
		if c.chart {
			unit.Chart = &model.Chart{}
		}
		if c.upgrade {
			unit.Chart.Installed = model.Known(&model.Release{Objects: []model.Ref{object.Ref}})
			unit.Current = &model.CurrentState{}
		}
		write := NewPlan(unit, state).Write(object)
		if verbs := strings.Join(slices.Sorted(slices.Values(write.Verbs())), " "); write.Method != c.method || verbs != c.verbs {
			t.Errorf("%s: method %d with %q, want %d with %q", c.name, write.Method, verbs, c.method, c.verbs)
		}
	}
}

func TestOversizeIsExactToTheByte(t *testing.T) {
	const copied = `kubectl.kubernetes.io/last-applied-configuration` +
		`{"apiVersion":"v1","data":{"a":""},"kind":"ConfigMap","metadata":{"annotations":{},"name":"x","namespace":"ns"}}` + "\n"
	for excess, want := range []int{0, AnnotationLimit + 1} {
		object := &model.Object{
			Ref: model.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "ns", Name: "x"},
			JSON: fmt.Appendf(nil, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"x"},"data":{"a":%q}}`,
				strings.Repeat("x", AnnotationLimit-len(copied)+excess)),
		}
		if total, _ := NewPlan(&model.Unit{}, new(model.LiveState)).Write(object).MeasureOversizedAnnotations(); total != want {
			t.Errorf("%d bytes past the limit: got %d, want %d", excess, total, want)
		}
	}
}
