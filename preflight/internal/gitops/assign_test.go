package gitops

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/model"
)

func TestWhoOwnsLiveObjects(t *testing.T) {
	const (
		isNew     = "new"
		tracked   = `annotations: {argocd.argoproj.io/tracking-id: 'shop:/Service:default/web'}`
		fluxLabel = `labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux}`
	)
	for name, c := range map[string]struct {
		named model.Tool
		live  []string
		want  string
	}{
		"a new object joins the only owner": {live: []string{tracked, isNew}, want: "2 argocd Application argocd/shop"},
		"and none of several":               {live: []string{tracked, fluxLabel, isNew}, want: "1 argocd Application argocd/shop; 1 flux Kustomization flux/apps server-side; 1 kubectl"},
		"an annotation that was copied":     {live: []string{strings.Replace(tracked, "/web", "/other", 1)}, want: "1 kubectl"},
		"Helm's own instance label":         {live: []string{`labels: {app.kubernetes.io/instance: shop}, annotations: {meta.helm.sh/release-name: shop}`}, want: "1 kubectl"},
		"a custom label":                    {live: []string{`labels: {example.test/app: shop}`}, want: "1 argocd Application argocd/shop"},
		"in another namespace":              {live: []string{`labels: {argocd.argoproj.io/instance: team_shop}`}, want: "1 argocd Application team/shop"},
		"only the manager":                  {live: []string{`managedFields: [{manager: argocd-controller, operation: Apply}]`}, want: "1 argocd server-side"},
		"the flag beats another tool":       {named: model.Flux, live: []string{tracked}, want: "1 flux"},
	} {
		unit := &model.Unit{Applier: model.Applier{Tool: cmp.Or(c.named, model.Kubectl)}}
		state := liveObjects{}
		for _, metadata := range c.live {
			service := object(t, `{apiVersion: v1, kind: Service, metadata: {name: web}}`)
			if metadata != isNew {
				state[service] = model.Known(object(t, `{metadata: {`+metadata+`}}`).JSON)
			}
			unit.Objects = append(unit.Objects, service)
		}
		assigner := &Assigner{
			LiveState: fakeReader{objects: state},
			Named:     c.named,
			Owners:    model.Known([]model.Sync{{Owner: model.Ref{Kind: "Application", Namespace: "argocd", Name: "shop"}}}),
			Settings:  []model.ArgoCDSettings{{InstanceLabelKey: "example.test/app"}},
		}
		var parts []string
		for _, part := range assigner.Assign(unit, assigner.Markers(unit)) {
			words := strings.Fields(fmt.Sprint(len(part.Objects), " ", part.Applier.Tool, " ", part.Sync.Owner.Describe()))
			if part.Applier.ServerSide {
				words = append(words, "server-side")
			}
			parts = append(parts, strings.Join(words, " "))
		}
		if got := strings.Join(parts, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

type liveObjects = map[*model.Object]model.Fact[[]byte]

// fakeReader lets objects with the same Ref have different live objects.
type fakeReader struct {
	model.LiveReader
	objects liveObjects
}

func (r fakeReader) Live(object *model.Object) model.Fact[[]byte] {
	return model.LookupFact(r.objects, object)
}
