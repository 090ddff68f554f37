package argocd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/generate"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
)

// application has the fields of an Application that determine what it renders.
type application struct {
	Spec struct {
		Project     string              `json:"project"`
		Source      *applicationSource  `json:"source"`
		Sources     []applicationSource `json:"sources"`
		Hydrator    map[string]any      `json:"sourceHydrator"`
		Destination struct {
			Server    string `json:"server"`
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"destination"`
	} `json:"spec"`
}

type applicationSource struct {
	RepoURL        string `json:"repoURL"`
	TargetRevision string `json:"targetRevision"`
	TagPrefix      string `json:"tagPrefix"`
	Chart          string `json:"chart"`
	Path           string `json:"path"`
	Ref            string `json:"ref"`

	Helm      *argoCDHelm      `json:"helm,omitempty"`
	Kustomize *argoCDKustomize `json:"kustomize,omitempty"`
	Directory *argoCDDirectory `json:"directory,omitempty"`
	Plugin    *map[string]any  `json:"plugin,omitempty"`
}

func (a application) sources() []applicationSource {
	switch {
	case a.Spec.Hydrator != nil:
		return []applicationSource{{}}
	case len(a.Spec.Sources) == 0 && a.Spec.Source != nil:
		return []applicationSource{*a.Spec.Source}
	default:
		return a.Spec.Sources
	}
}

func (s applicationSource) isChart() bool {
	return s.Chart != "" || strings.HasPrefix(s.RepoURL, renderer.OCIScheme)
}

// chartSource reads Argo CD's two ways to name a chart in a registry: no scheme, or the artifact's whole address.
func (s applicationSource) chartSource() charts.Source {
	address := strings.TrimSuffix(s.RepoURL, "/")
	switch {
	case strings.HasPrefix(address, renderer.OCIScheme) && (s.Chart == "" || path.Base(address) == s.Chart):
		return charts.Source{Ref: address, Version: s.TargetRevision}
	case !strings.Contains(address, "://") && address != "":
		address = renderer.OCIScheme + address
	}
	return charts.Source{Ref: s.Chart, Repo: address, Version: s.TargetRevision}
}

// getDestination returns the cluster that an owner deploys to, or "" for the one that its tool runs in.
func getDestination(owner *model.Object) string {
	app := renderer.Decode[application](owner)
	destination := cmp.Or(strings.TrimSuffix(app.Spec.Destination.Server, "/"), app.Spec.Destination.Name)
	if destination == "in-cluster" || strings.HasPrefix(destination, "https://kubernetes.default.svc") {
		return ""
	}
	return redact.URLCredentials(destination)
}

// resolveDestination returns the name of the Application's destination cluster, whether it specifies a name or a server.
func (t *argoJob) resolveDestination(ctx context.Context) string {
	destination := getDestination(t.Owner)
	if destination == "" {
		return t.ClusterName
	}
	for _, cluster := range t.listClusters(ctx, false).Value {
		server := strings.TrimSuffix(cluster.Server, "/")
		switch {
		case destination != cluster.Name && destination != server:
		case strings.HasPrefix(server, generate.Local.Server):
			return t.ClusterName
		default:
			return cmp.Or(cluster.Name, destination)
		}
	}
	return strings.TrimPrefix(strings.Replace(destination, generate.StandInName, "a stand-in cluster", 1), "https://")
}

func (t *argoJob) renderApplication(ctx context.Context) error {
	var app application
	if err := t.Owner.Decode(&app); err != nil {
		return err
	}
	destination, namespace := t.resolveDestination(ctx), cmp.Or(app.Spec.Destination.Namespace, "default")
	if len(app.sources()) == 0 {
		t.AddUnit(nil, destination, namespace, errors.New("spec.source and spec.sources are not set"))
	}
	for _, appSource := range app.sources() {
		if appSource.Ref != "" && appSource.Path == "" && !appSource.isChart() {
			continue // It only lends its files to the others.
		}
		t.ChartDirectory, t.ValueFiles = "", nil
		unit, err := t.renderSource(ctx, app, appSource)
		t.AddUnit(unit, destination, namespace, err)
	}
	dropOverridden(t.Units, namespace)
	t.setCurrentState(ctx, app, destination)
	return nil
}

// dropOverridden keeps only the last of the objects that several sources define.
func dropOverridden(units []*model.Unit, namespace string) {
	later := map[model.Ref]bool{}
	for _, unit := range slices.Backward(units) {
		unit.Objects = slices.DeleteFunc(
			unit.Objects, func(o *model.Object) bool { return o.Name != "" && later[model.IdentityIn(namespace, o)] },
		)
		for _, object := range unit.Objects {
			later[model.IdentityIn(namespace, object)] = true
		}
	}
}

func (t *argoJob) renderSource(ctx context.Context, app application, appSource applicationSource) (*model.Unit, error) {
	switch {
	case app.Spec.Hydrator != nil:
		return nil, renderer.NewUnsupportedError("a sourceHydrator")
	case appSource.isChart() && (appSource.Plugin == nil || t.findPluginType(appSource) == model.HelmSource):
		appSource = t.replacePlugin(appSource)
		chart, err := t.PullChart(ctx, appSource.chartSource())
		if err != nil {
			t.recordValueFiles(ctx, app, appSource)
			return nil, err
		}
		return t.templateChart(ctx, app, appSource, chart, gitrepo.Tree{})
	case appSource.Plugin != nil && (appSource.isChart() || t.findPluginType(appSource) == ""):
		if tree, isLocal := t.FindWorkingTree(appSource.Path); isLocal && !vfs.IsRoot(appSource.Path) {
			t.RecordDirectory(filepath.Join(tree.Root, appSource.Path))
		} else if isLocal {
			t.AssumedDirectory = tree.Root
		}
		return nil, newPluginError(appSource)
	}
	if placeholder.In(appSource.Path) {
		appSource.Path = strings.ReplaceAll(appSource.Path, generate.Unfilled, "")
		if vfs.IsRoot(appSource.Path) || placeholder.In(appSource.Path) {
			return nil, fetch.NewUnresolvedValueError("the source's path")
		}
	}
	revision := appSource.TargetRevision
	if appSource.TagPrefix != "" && t.HasBehaviour("TagPrefix") {
		revision = gitrepo.AddTagPrefix(appSource.TagPrefix, revision)
	}
	tree, err := t.ResolveTree(ctx, fetch.GitSource{URL: appSource.RepoURL, Revision: revision, Path: appSource.Path})
	if err != nil {
		return nil, err
	}
	return t.renderPath(ctx, app, appSource, tree)
}

func (t *argoJob) renderPath(ctx context.Context, app application, appSource applicationSource, tree gitrepo.Tree) (*model.Unit, error) {
	directory, err := t.ResolveDirectory(tree, appSource.Path)
	if err != nil {
		return nil, err
	}
	appSource.Helm, appSource.Kustomize, appSource.Directory = omitIfZero(appSource.Helm), appSource.Kustomize.normalize(), omitIfZero(appSource.Directory)
	if appSource, err = withOverrideFiles(appSource, t.NewTreeReader(tree, appSource.Path), t.Owner.Name); err != nil {
		return nil, err
	}
	appSource = t.replacePlugin(appSource)
	detect := appSource.Helm == nil && appSource.Kustomize == nil && appSource.Directory == nil
	var objects []*model.Object
	switch {
	case appSource.Plugin != nil:
		t.RecordDirectory(directory)
		return nil, newPluginError(appSource)
	case lists.CountTrue(appSource.Helm != nil)+lists.CountTrue(appSource.Kustomize != nil)+lists.CountTrue(appSource.Directory != nil) > 1:
		return nil, renderer.InvalidSourceError("its source has more than one of helm, kustomize and directory")
	case appSource.Kustomize != nil, detect && kustomize.FindKustomization(directory) != "":
		objects, err = t.buildKustomization(ctx, tree.Root, directory, appSource.Kustomize, t.buildEnvironment(app, appSource, tree))
	case appSource.Helm != nil, detect && source.IsChart(directory):
		chart, err := t.LoadChart(ctx, tree, appSource.Path)
		if err != nil {
			t.recordValueFiles(ctx, app, appSource)
			return nil, err
		}
		return t.templateChart(ctx, app, appSource, chart, tree)
	default:
		objects, err = t.readDirectory(ctx, cmp.Or(appSource.Directory, &argoCDDirectory{}), tree, directory)
	}
	for i, object := range objects {
		objects[i] = renderer.WithJSON(object, placeholder.MaskObject(object.JSON))
		gitops.MarkHook(objects[i])
	}
	return &model.Unit{Name: "path " + cmp.Or(appSource.Path, "."), Objects: objects}, err
}

// omitIfZero returns nil for a block with only zero values, as Argo CD does before it detects a source's type.
func omitIfZero[T any](block *T) *T {
	for _, value := range jsontree.Decode(jsontree.Encode(block)) {
		if !jsontree.IsZero(value) {
			return block
		}
	}
	return nil
}

// withOverrideFiles applies the .argocd-source files of a source's directory to its settings.
func withOverrideFiles(appSource applicationSource, read renderer.ReadFileFunc, application string) (applicationSource, error) {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + application + ".yaml"} {
		text, err := read(name)
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err == nil {
			text, err = manifest.ToJSON(text, name)
		}
		if err != nil {
			return appSource, err
		}
		if string(text) == "null" {
			continue
		}
		var merged applicationSource
		if patched, err := jsonpatch.MergePatch(jsontree.Encode(appSource), text); err != nil || json.Unmarshal(patched, &merged) != nil {
			return appSource, fmt.Errorf("%s is not a valid Application source", name)
		}
		appSource.Helm, appSource.Kustomize, appSource.Directory, appSource.Plugin = merged.Helm, merged.Kustomize, merged.Directory, merged.Plugin
	}
	return appSource, nil
}
