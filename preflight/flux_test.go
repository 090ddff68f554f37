package preflight

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/pipeline"
)

func TestHelmControllerDefaultsFollowItsRelease(t *testing.T) {
	const release = `{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: app, namespace: flux},
  spec: {chart: {spec: {chart: app, sourceRef: {kind: GitRepository, name: flux-system}}}}}
`
	for _, c := range []struct {
		flux, featureGates string
		// wantPostRendered has the objects that get Flux's labels, and wantUnchanged the others.
		wantPostRendered, wantUnchanged []string
	}{
		{"2.7.5", "", nil, []string{"in-crds", "hook"}},
		{"2.8.5", "UseHelm3Defaults=true", []string{"hook"}, []string{"in-crds"}},
		{"2.8.7", "", nil, []string{"in-crds", "hook"}},
		{"2.8.8", "UseHelm3Defaults=false", nil, []string{"hook"}},
		{"2.10.2", "", []string{"hook"}, nil},
		{"2.10.2", "UseHelm3Defaults=true", nil, []string{"hook"}},
	} {
		t.Chdir(t.TempDir())
		if err := os.CopyFS(".", fstest.MapFS{
			"release.yaml":    {Data: []byte(release + newFluxInstance(c.flux, c.featureGates))},
			"app/Chart.yaml":  {Data: []byte("{apiVersion: v2, name: app, version: 1.0.0}")},
			"app/crds/a.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: in-crds}}")},
			"app/templates/hook.yaml": {
				Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}}"),
			},
		}); err != nil {
			t.Fatal(err)
		}
		options := Options{Offline: true, NoFetch: true, KubeVersion: "1.35", Manifests: []string{"release.yaml"}}
		request, err := options.request(input.Of(input.Owner))
		if err != nil {
			t.Fatal(err)
		}
		collected, err := pipeline.Run(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		var postRendered, unchanged []string
		for _, object := range collected.Facts.Change.Objects() {
			if jsontree.At(object.Map(), "/metadata/labels") != nil {
				postRendered = append(postRendered, object.Name)
			} else {
				unchanged = append(unchanged, object.Name)
			}
		}
		if !slices.Equal(postRendered, c.wantPostRendered) || !slices.Equal(unchanged, c.wantUnchanged) {
			t.Errorf("%+v: got post-rendered %v and unchanged %v", c, postRendered, unchanged)
		}
	}
}
