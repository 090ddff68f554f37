package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch"
)

// helmRelease has the fields of a HelmRelease that determine what it renders.
type helmRelease struct {
	Spec struct {
		Chart            chartTemplate   `json:"chart"`
		ChartRef         fluxReference   `json:"chartRef"`
		ReleaseName      string          `json:"releaseName"`
		TargetNamespace  string          `json:"targetNamespace"`
		StorageNamespace string          `json:"storageNamespace"`
		KubeConfig       *fluxKubeConfig `json:"kubeConfig"`

		Values     json.RawMessage   `json:"values"`
		ValuesFrom []valuesReference `json:"valuesFrom"`
		Install    fluxAction        `json:"install"`
		Upgrade    fluxAction        `json:"upgrade"`

		PostRenderers      []postRenderer `json:"postRenderers"`
		PostRenderStrategy string         `json:"postRenderStrategy"`
		CommonMetadata     commonMetadata `json:"commonMetadata"`
	} `json:"spec"`
}

type fluxAction struct {
	CRDs                    string `json:"crds"`
	SkipCRDs                bool   `json:"skipCRDs"`
	DisableSchemaValidation bool   `json:"disableSchemaValidation"`
	PreserveValues          bool   `json:"preserveValues"`
	DisableHooks            bool   `json:"disableHooks"`
	DisableTakeOwnership    bool   `json:"disableTakeOwnership"`
	Force                   bool   `json:"force"`
	// ServerSideApply is a boolean on an install, and text on an upgrade.
	ServerSideApply any `json:"serverSideApply"`
}

// releaseName is Helm's name for the release, shortened as Flux does.
func (r helmRelease) releaseName(objectName string) string {
	const longest, kept = 53, 40
	name := cmp.Or(r.Spec.ReleaseName, strings.TrimPrefix(r.Spec.TargetNamespace+"-"+objectName, "-"))
	if len(name) > longest {
		return name[:kept] + "-" + fetch.ShortHash(name)
	}
	return name
}

// classifyBuildMetadata takes the build metadata that loadReleaseChart returned.
func (r helmRelease) classifyBuildMetadata(build string) model.BuildMetadata {
	switch {
	case build == "":
		return model.NoBuildMetadata
	case r.Spec.ChartRef.Kind == ociRepositoryKind || r.Spec.Chart.Kind == ociRepositoryKind:
		return model.DigestMetadata
	case strings.HasPrefix(build, placeholderRevision):
		return model.RevisionMetadata
	default:
		return model.GenerationMetadata
	}
}

func (t *fluxJob) renderHelmRelease(ctx context.Context) error {
	var release helmRelease
	if err := t.Owner.Decode(&release); err != nil {
		return err
	}
	namespace := cmp.Or(release.Spec.TargetNamespace, t.Owner.Namespace)
	unit, err := t.renderRelease(ctx, release, namespace)
	t.AddUnit(unit, release.Spec.KubeConfig.destination(t.ClusterName), namespace, err)
	return nil
}

func (t *fluxJob) renderRelease(ctx context.Context, release helmRelease, namespace string) (*model.Unit, error) {
	var secrets redact.Redactor
	values, valuesMissingData, err := t.mergeValues(ctx, release, &secrets)
	chart, build, chartErr := t.loadReleaseChart(ctx, release)
	if err := cmp.Or(err, chartErr); err != nil {
		return nil, err
	}
	version := chart.Version()
	if t.ChartRevision = version; strings.HasPrefix(build, placeholderRevision) && t.HasBaseline() {
		t.ChartRevision = fmt.Sprint(chart.Digest())
	}
	target := t.Cluster.ReleaseTarget(
		release.releaseName(t.Owner.Name), namespace, cmp.Or(release.Spec.StorageNamespace, t.Owner.Namespace),
	)
	target.Values, target.Reuse = values, model.ResetValues
	target.Current, target.CurrentOrigin = t.findBaselineRelease(), model.BaselineOrigin
	if target.Current == nil && t.GetVersionOverride() != "" && !target.Installed.Complete {
		target.Current, target.CurrentOrigin = t.AcceptCurrentState(
			(&fluxJob{t.NewCurrentStateJob(t.Owner)}).renderRelease(ctx, release, namespace),
		), "the chart that it names"
	}
	action, options := t.selectAction(release, chart, &target)
	target.SkipCRDs = action.CRDs == "Skip" || action.SkipCRDs
	if action.DisableSchemaValidation {
		chart.SkipSchemas()
	}
	chart.SetBuildMetadata(build)
	unit, err := t.RenderChart(ctx, chart, target)
	if err != nil {
		return nil, err
	}
	unit.Chart.Secrets.Merge(secrets)
	unit.Name, unit.Chart.Version = "chart "+chart.Name()+" "+version, version
	unit.Chart.BuildMetadata = release.classifyBuildMetadata(build)
	if action.DisableHooks {
		unit.Objects = slices.DeleteFunc(unit.Objects, func(object *model.Object) bool { return object.Hook != "" })
	}
	unit.MissingData, unit.Sync.Options = cmp.Or(unit.MissingData, valuesMissingData), options
	gateProblems := t.checkExternalArtifactGate(release.Spec.ChartRef, "/spec/chartRef", model.HelmController, behaviourExternalChart)
	unit.Problems = slices.Concat(unit.Problems, gateProblems)
	return unit, t.postRender(ctx, unit, release)
}
