package api

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	scaleTargetRemoved = message.Reason[apiParameters]("scale-target-api-removed",
		"scales a {{.Kind}} through {{.APIVersion}}, which Kubernetes {{.Removed}} removed, so the controller cannot find its target")
	setScaleTargetVersion = message.Define[string]("set spec.scaleTargetRef.apiVersion to {{.}}")
)

// checkScaleTargets reports the HPAs whose target is in an API group that no longer has its kind.
// The server accepts them. The controller looks the target up by group and kind, so a removed version of a served group is harmless.
func checkScaleTargets(p *analysis.Pass, use kindUse) (findings []model.Finding) {
	for _, object := range use.objects {
		if !object.Is("autoscaling", "HorizontalPodAutoscaler") {
			continue
		}
		api, successor, isRemoved := findRemovedScaleTarget(p, jsontree.Map(object.Map(), "spec", "scaleTargetRef"))
		if !isRemoved {
			continue
		}
		finding := analysis.NewObjectFinding(object, model.Warn, scaleTargetRemoved.With(describeAPI(api)))
		finding.Path, finding.Remediation = apiserver.ScaleTargetVersionPath, setScaleTargetVersion.With(successor.APIVersion)
		if !use.isFromChart {
			finding.Edits = []model.Edit{{Operation: model.SetField, Path: finding.Path, Value: successor.APIVersion}}
		}
		findings = append(findings, finding)
	}
	return findings
}

func findRemovedScaleTarget(p *analysis.Pass, target map[string]any) (api, successor matrix.API, isRemoved bool) {
	apiVersion, _ := target["apiVersion"].(string)
	kind, _ := target["kind"].(string)
	api, isBuiltIn := p.Matrix.API(apiVersion, kind)
	if !isBuiltIn || !api.RemovedBy(p.KubeVersion()) {
		return api, successor, false
	}
	successor, hasSuccessor := p.Matrix.Successor(api, p.KubeVersion())
	return api, successor, hasSuccessor && model.GroupOf(successor.APIVersion) != model.GroupOf(apiVersion)
}
