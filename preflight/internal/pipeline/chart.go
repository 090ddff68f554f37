package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/helm/storage"
)

// flagCharts are what --chart and --from-chart name, with their values.
type flagCharts struct {
	next, current         *charts.Chart
	values, currentValues map[string]any
}

func (c *revision) readCharts() (flags flagCharts, err error) {
	if flags.values, err = c.Values.Read(c.ctx, c.Stdin); err != nil {
		return flags, err
	}
	if len(c.FromValues) > 0 {
		if flags.currentValues, err = (helmvalues.Flags{Files: c.FromValues, Overlay: c.Values.Overlay}).Read(c.ctx, c.Stdin); err != nil {
			return flags, errors.New(strings.Replace(err.Error(), "--values", "--from-values", 1))
		}
	}
	if c.FromChart.Ref == "" {
		flags.next, err = charts.Load(c.ctx, c.Chart)
		return flags, err
	}
	var currentErr error
	var loading sync.WaitGroup
	loading.Go(func() { flags.current, currentErr = charts.Load(c.ctx, c.FromChart) })
	flags.next, err = charts.Load(c.ctx, c.Chart)
	if loading.Wait(); err == nil && currentErr != nil {
		err = fmt.Errorf("--from-chart: %w", currentErr)
	}
	return flags, err
}

func (b *builder) renderChart(flags flagCharts) (*model.Unit, error) {
	b.reportProgress("rendering the chart")
	release, namespace := b.selectRelease(flags.next)
	applier := b.GetApplier(model.Helm)
	var target helm.Target
	if applier.Tool == model.ArgoCD {
		target = b.TemplateTarget(release, namespace)
	} else {
		target = b.ReleaseTarget(release, namespace, namespace)
	}
	target.Values, target.Reuse = flags.values, b.Reuse
	switch {
	case applier.Tool == model.ArgoCD || applier.Tool == model.Flux:
		controllers := model.Controllers{Matrix: b.Facts.Matrix, Detected: b.ListControllers()}
		target = target.WithController(applier.Tool, controllers, controllers.HasBehaviour)
	case target.Renderer.Evidence == model.NoEvidence:
		target.CompareHelm4 = true
	}
	if applier.Tool != model.Helm {
		target.Reuse = cmp.Or(b.Reuse, model.ResetValues)
	}
	unit, err := b.renderWithCurrent(flags, target)
	if err != nil {
		return nil, err
	}
	if applier.Tool == model.Helm && target.Renderer.Major == 4 {
		// Helm 4 installs server-side, and upgrades a release with the method of its last revision.
		installed := target.Installed.Value
		isInstall := installed == nil && (flags.current == nil || target.Installed.Complete)
		applier.ServerSide = applier.ServerSide || isInstall || installed != nil && installed.ServerSide
	}
	unit.Applier = applier
	resolveTemplatePaths(unit, b.Chart)
	return unit, nil
}

// renderWithCurrent renders --chart and, beside it, --from-chart.
func (b *builder) renderWithCurrent(flags flagCharts, target helm.Target) (*model.Unit, error) {
	if flags.current == nil {
		return helm.Render(b.ctx, flags.next, target)
	}
	var current *model.Unit
	var currentErr error
	var rendering sync.WaitGroup
	before := b.newCurrentTarget(flags, target)
	rendering.Go(func() { current, currentErr = helm.Render(b.ctx, flags.current, before) })
	target.Current = helm.Describe(flags.current, before)
	unit, err := helm.Render(b.ctx, flags.next, target)
	if rendering.Wait(); err != nil || currentErr != nil {
		return nil, cmp.Or(err, currentErr)
	}
	unit.SetCurrent(current, current.Name)
	return unit, nil
}

// newCurrentTarget renders --from-chart as a first install on the cluster as it is now.
func (b *builder) newCurrentTarget(flags flagCharts, target helm.Target) helm.Target {
	now := b.Facts
	now.Change.KubeVersion = matrix.Version{}
	if target.GitVersion, target.APIVersions = helm.Capabilities(&now); target.Template {
		target.GitVersion, target.APIVersions = helm.TemplateCapabilities(&now)
	}
	if installed := target.Installed.Value; flags.currentValues != nil {
		target.Values = flags.currentValues
	} else if installed != nil && b.IsLive() {
		target.Values = installed.Values
	}
	target.Installed, target.Reuse = model.Known[*storage.Record](nil), ""
	target.AllowOtherMajor, target.CompareHelm4 = true, false
	return target
}

// resolveTemplatePaths turns the template names of a chart that is a local directory into paths, which annotations need.
func resolveTemplatePaths(unit *model.Unit, chart charts.Source) {
	if info, err := os.Stat(chart.Ref); err != nil || !info.IsDir() || chart.Repo != "" {
		return
	}
	locate := func(source *string) {
		if template, ok := strings.CutPrefix(*source, unit.Chart.Name+"/"); ok {
			*source = filepath.Join(chart.Ref, template)
		}
	}
	for _, object := range unit.Objects {
		locate(&object.Source.File)
	}
	for i := range unit.Chart.RenderErrors {
		locate(&unit.Chart.RenderErrors[i].Source.File)
	}
	if renderError := unit.Chart.Helm4Error; renderError != nil {
		locate(&renderError.Source.File)
	}
}

// selectRelease names the release. Unless told otherwise, KEDA's chart upgrades the KEDA that Helm installed.
func (b *builder) selectRelease(chart *charts.Chart) (release, namespace string) {
	var installed []model.KEDA
	if chart.IsKEDA() {
		installed = b.ListKEDA()
	}
	for _, keda := range installed {
		if keda.Installer == model.ByHelm &&
			cmp.Or(b.Release, keda.Owner) == keda.Owner && cmp.Or(b.Namespace, keda.Namespace) == keda.Namespace {
			return keda.Owner, keda.Namespace
		}
	}
	return cmp.Or(b.Release, chart.Name()), b.GetDefaultNamespace()
}

// ReleaseTarget returns the target of `helm install` or `helm upgrade` for a release that is stored in storageNamespace.
func (b *builder) ReleaseTarget(release, namespace, storageNamespace string) helm.Target {
	target := helm.Target{
		Release: release, Namespace: namespace, MinorSuffix: helm.MinorSuffix(&b.Facts), NoFetch: b.NoFetch,
		Installed: b.FindRelease(b.ctx, storageNamespace, release), Lookup: b.NewHelmLookup(), LookupUnavailable: !b.IsLive(),
	}
	target.GitVersion, target.APIVersions = b.capabilities()
	target.Renderer = b.selectHelm(target.Installed.Value)
	return target
}

// selectHelm returns the Helm that the flags name, else the one that wrote installed, which may be nil.
func (b *builder) selectHelm(installed *storage.Record) model.Renderer {
	switch {
	case b.HelmVersion != 0:
		return model.Renderer{Major: b.HelmVersion, Evidence: model.FromFlag}
	case b.Applier.ServerSide && b.GetApplier(model.Helm).Tool == model.Helm:
		// Only Helm 4 applies server-side. The flag may also be meant for kubectl, so it does not override a controller's version.
		return model.Renderer{Major: 4, Evidence: model.FromApplyMethod}
	default:
		return installed.Renderer()
	}
}

// TemplateTarget renders as Argo CD does, with `helm template`: there is no release, and lookup finds nothing.
func (b *builder) TemplateTarget(release, namespace string) helm.Target {
	target := helm.Target{
		Release: release, Namespace: namespace, Installed: model.Known[*storage.Record](nil), Template: true, NoFetch: b.NoFetch,
	}
	target.Renderer = b.selectHelm(nil)
	target.GitVersion, target.APIVersions = helm.TemplateCapabilities(&b.Facts)
	return target
}

// needsFetch reports whether --no-fetch prevents reading --chart, --from-chart or their values.
func needsFetch(r *collect.Request) bool {
	isRemote := func(chart charts.Source) bool {
		_, err := os.Stat(chart.Ref)
		return chart.Ref != "" && (chart.Repo != "" || err != nil && strings.Contains(chart.Ref, "/") && !strings.HasPrefix(chart.Ref, "."))
	}
	isURL := func(path string) bool { return strings.Contains(path, "://") }
	return r.NoFetch && r.Chart.Ref != "" &&
		(isRemote(r.Chart) || isRemote(r.FromChart) || slices.ContainsFunc(slices.Concat(r.Values.Files, r.FromValues), isURL))
}
