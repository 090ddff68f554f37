// Package helm renders a chart as Helm 3 or Helm 4 does. This directory tree is the only importer of Helm's SDKs.
package helm

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"

	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/helm/storage"
)

// Target is the release and the cluster that a chart is rendered for.
type Target struct {
	Release, Namespace string
	Values             map[string]any
	// GitVersion and APIVersions are the exact capabilities, which Capabilities returns for a cluster. MinorSuffix is the suffix of the
	// server's minor version, such as the + of 31+.
	GitVersion, MinorSuffix string
	APIVersions             []string
	// Installed is the release to upgrade. Its value is nil for a first install.
	Installed model.Fact[*storage.Record]
	// Current is the chart as rendered at CurrentOrigin. It represents the installed release if there is no record.
	Current       *model.Unit
	CurrentOrigin string
	Reuse         model.Reuse
	// Template renders as `helm template` does, which never upgrades.
	Template bool
	// Renderer is the Helm that renders the chart.
	Renderer model.Renderer
	// CompareHelm4 also renders with Helm 4 a chart that Helm 3 accepts, and fills Chart.Helm4Rejection.
	CompareHelm4 bool
	// AllowOtherMajor returns the other major version's result if only that renders the chart. It suits a chart that is installed already.
	AllowOtherMajor bool
	// AnyAPIVersion accepts every apiVersion in Chart.yaml, as Flux does and the helm command does not.
	AnyAPIVersion bool
	// ValidateName rejects an invalid Release. It is false for a name that is only assumed.
	ValidateName bool
	// Lookup serves the lookup function. When nil, it finds nothing.
	Lookup Lookup
	// LookupUnavailable is true if the real tool can query a cluster and this run cannot, so that an error after a lookup is
	// inconclusive.
	LookupUnavailable bool
	// SkipCRDs omits crds/.
	SkipCRDs bool
	NoFetch  bool

	errorsOnly bool
}

// ValidateReleaseName returns Helm's error for an invalid release name.
func ValidateReleaseName(name string) error { return chartutil.ValidateReleaseName(name) }

// Describe returns the chart's unit without rendering it, which suffices for the Target.Current of another chart.
func Describe(c *charts.Chart, target Target) *model.Unit {
	files, renderErrors := convertChart(newEngine(target.Renderer), c.SDKChart(), c.HasReplacedDefaults())
	job := &Job{
		Chart: files, Values: target.Values, SkipCRDs: target.SkipCRDs, NoFetch: target.NoFetch, ErrorsOnly: target.errorsOnly,
		Renderer: target.Renderer, Capabilities: newCapabilities(target),
		Release: chartutil.ReleaseOptions{Name: target.Release, Namespace: target.Namespace, Revision: 1, IsInstall: true},
	}
	unit := &model.Unit{Name: "chart " + c.Name() + " " + c.Version(), Namespace: target.Namespace, Chart: job.describe()}
	unit.Chart.RenderErrors = append(renderErrors, validateTarget(c, target)...)
	return unit
}

// validateTarget returns the errors that Helm reports before it reads a template.
func validateTarget(c *charts.Chart, target Target) (renderErrors []model.RenderError) {
	err := newEngine(target.Renderer).validateAPIVersion(c.SDKChart().Metadata.APIVersion)
	if err != nil && !target.AnyAPIVersion {
		source := path.Join(c.Name(), chartutil.ChartfileName)
		renderErrors = append(renderErrors, model.RenderError{
			Source: model.Location{File: source}, Message: err.Error(), Stage: model.ChartAPIVersion,
		})
	}
	// Both SDKs have the same rule.
	if target.ValidateName && ValidateReleaseName(target.Release) != nil {
		message := fmt.Sprintf("Helm rejects the release name %q (%d characters): "+
			"a name has at most 53 lower-case letters, digits, hyphens and dots",
			target.Release, len(target.Release))
		renderErrors = append(renderErrors, model.RenderError{Message: message, Stage: model.ReleaseName})
	}
	return renderErrors
}

// Render returns the chart's unit with its current state. Helm's errors are in Chart.RenderErrors; the returned error is for an exceeded
// limit. A separate check evaluates kubeVersion, so that one run reports the other errors too.
func Render(ctx context.Context, c *charts.Chart, target Target) (*model.Unit, error) {
	unit, err := renderUnit(ctx, c, target, nil)
	if err != nil {
		return nil, err
	}
	isRejected := len(unit.Chart.RenderErrors) > 0
	if !isRejected && (!target.CompareHelm4 || unit.MissingData != nil) {
		return unit, nil
	}
	target.Renderer = target.Renderer.OtherMajor()
	// A comparison needs no objects, and repeats no request for an external $ref.
	target.errorsOnly, target.NoFetch = !target.AllowOtherMajor, target.NoFetch || !target.AllowOtherMajor
	other, err := renderUnit(ctx, c, target, GetJob(unit.Chart).LookupResults)
	switch {
	case err != nil || other.MissingData != nil:
		// The comparison only adds advice, so the first result stands.
	case !isRejected && len(other.Chart.RenderErrors) > 0:
		unit.Chart.Helm4Error = &other.Chart.RenderErrors[0]
	case isRejected && len(other.Chart.RenderErrors) == 0:
		if target.AllowOtherMajor {
			return other, nil
		}
		unit.Chart.OtherMajorRenders = true
	}
	return unit, nil
}

// renderUnit renders the chart with target.Renderer. lookupResults are the results of lookup that are already known.
func renderUnit(ctx context.Context, c *charts.Chart, target Target, lookupResults []LookupResult) (*model.Unit, error) {
	unit := Describe(c, target)
	job := GetJob(unit.Chart)
	job.LookupResults = slices.Clone(lookupResults)
	unit.Chart.Installed = model.Fact[*model.Release]{Complete: target.Installed.Complete, MissingData: target.Installed.MissingData}
	unit.MissingData = job.configureUpgrade(unit, target)
	if unit.MissingData != nil || len(unit.Chart.RenderErrors) > 0 {
		return unit, nil
	}
	out, missing, err := job.runWithLookups(ctx, target.Lookup)
	if err != nil {
		return nil, err
	}
	chart := unit.Chart
	if job.KeepsDefaults {
		withNewDefaults := *job
		withNewDefaults.KeepsDefaults = false
		second, err := runJob(ctx, &withNewDefaults)
		switch {
		case len(out.Errors) > 0:
			chart.NeedsDefaults = err == nil && len(second.Errors) == 0
		case err != nil:
			return nil, err
		default:
			chart.SuppressedObjects = findMissingObjects(second.Objects, out.Objects)
		}
	}
	chart.Job, chart.Values, chart.Redactor = job, job.WithWrapperValues().Values, *job.NewRedactor()
	job.addLookupSecrets(&chart.Secrets)
	chart.Defaults, chart.Subcharts, chart.StoredSize = out.Defaults, out.Subcharts, out.StoredSize
	if keda, found := chart.KEDA(); found {
		supplied := *job
		supplied.Values = target.Values
		chart.ValuePaths, chart.BlankValuePaths = helmvalues.ListPaths(model.Values(supplied.WithWrapperValues().Values).Below(keda.Key))
	}
	job.rendered = model.CopyObjects(out.Objects)
	job.addCRDs(&out)
	switch {
	case missing != nil:
		unit.MissingData = missing
	case len(out.Errors) > 0 && len(out.PendingLookups) > 0 && target.LookupUnavailable:
		unit.MissingData = &model.MissingData{
			Reason: "does not render without the cluster that it looks objects up in: " + out.Errors[0].Message,
			Kind:   model.NeedsLive,
		}
	default:
		unit.Objects, chart.RenderErrors, chart.Fetched, unit.MissingData = out.Objects, out.Errors, out.Fetched, out.MissingData
		chart.ExternalRefs = out.ExternalRefs
	}
	return unit, nil
}

// findMissingObjects returns the references of the objects that are not in others, except hooks.
func findMissingObjects(objects, others []*model.Object) (refs []model.Ref) {
	exists := map[[2]string]bool{}
	for _, object := range others {
		exists[[2]string{NormalizeKind(object.Kind), object.Name}] = true
	}
	for _, object := range objects {
		if !exists[[2]string{NormalizeKind(object.Kind), object.Name}] && object.Hook == "" {
			refs = append(refs, object.Ref)
		}
	}
	return refs
}

// NormalizeKind maps the workload kinds to one name, since a new chart version may deploy the same workload as another kind.
func NormalizeKind(kind string) string {
	if slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, kind) {
		return "workload"
	}
	return kind
}

// describe returns the facts about the job's chart that require no render.
func (j *Job) describe() *model.Chart {
	metadata := j.Chart.Root.Metadata
	return &model.Chart{
		Name: metadata.Name, Version: metadata.Version, AppVersion: metadata.AppVersion, Deprecated: metadata.Deprecated,
		IsKEDA:  metadata.Name == charts.KEDAChartName,
		Release: j.Release.Name, KubeVersion: metadata.KubeVersion, RenderedFor: j.Capabilities.KubeVersion.Version,
		Renderer: j.Renderer, Job: j, Values: j.Values, Defaults: j.Chart.Root.Values,
	}
}

// newCapabilities does not use Helm's helpers, which add every API that client-go knows and remove the vendor suffix.
func newCapabilities(target Target) chartutil.Capabilities {
	version, _ := matrix.ParseVersion(target.GitVersion) // It was parsed when it was read.
	return chartutil.Capabilities{
		KubeVersion: chartutil.KubeVersion{
			Version: target.GitVersion, Major: strconv.Itoa(version.Major), Minor: strconv.Itoa(version.Minor) + target.MinorSuffix,
		},
		APIVersions: target.APIVersions,
	}
}
