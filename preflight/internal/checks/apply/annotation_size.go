package apply

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

const annotationSizeID = "apply.annotation-size"

// AnnotationSizeCheck reports objects, annotations and release records that exceed a size limit.
var AnnotationSizeCheck = analysis.Check{
	ID:           annotationSizeID,
	Title:        "Are the last-applied annotations and Helm release records within their size limits?",
	Reads:        writes.Inputs,
	NeedsObjects: true,
	Run: func(p *analysis.Pass) []model.Finding {
		findings, objectCount := evaluateWrites(p, writes.IsSent, checkObjectSize)
		for _, unit := range p.Change().Units {
			findings = append(findings, checkReleaseSize(writes.NewPlan(p, unit))...)
		}
		return analysis.PassIfEmpty(findings, analysis.ChangeSubject, sizesWithinLimits.With(objectCount))
	},
}

type sizeParameters struct {
	Size, Limit int
	Tool, Kind  string
}

var (
	sizesWithinLimits = message.Reason[int]("sizes-within-limits", `no size limit is exceeded by {{count . "object"}}`)
	requestTooLarge   = message.Reason[sizeParameters]("request-too-large",
		"is {{.Size}} bytes as JSON, and the API server accepts at most {{.Limit}} in one request")
	annotationsTooLarge = message.Reason[sizeParameters]("annotations-too-large",
		"has {{.Size}} bytes of annotations, and the limit is {{.Limit}}")
	lastAppliedTooLarge = message.Reason[sizeParameters]("last-applied-too-large",
		"is too large for client-side apply: with {{.Tool}}'s last-applied annotation it has {{.Size}} bytes of annotations, "+
			"and the limit is {{.Limit}}")
	releaseTooLarge = message.Reason[sizeParameters]("release-too-large",
		"creates a release record of {{.Size}} bytes, and the limit of its {{.Kind}} is {{.Limit}}")

	splitObject           = message.Fixed("split it into several objects, or move the data to an image or a volume")
	moveAnnotation        = message.Fixed("move the large annotation's content into a ConfigMap")
	applyServerSide       = message.Fixed("apply it server-side: kubectl apply --server-side")
	syncServerSide        = message.Fixed("apply it server-side: add ServerSideApply=true to the Application's syncOptions")
	reduceReleaseContents = message.Fixed(
		"Helm stores every file of the chart: list the unused files in .helmignore, or move the CRDs to a separate release")
)

func checkObjectSize(write apply.Write) []model.Finding {
	object := write.Object
	if apiserver.IsTooLarge(object.JSON) {
		reason := requestTooLarge.With(sizeParameters{Size: len(object.JSON), Limit: apiserver.RequestLimit})
		return []model.Finding{newFailure(object, "", reason, splitObject)}
	}
	totalSize, lastAppliedSize := write.MeasureOversizedAnnotations()
	if totalSize == 0 {
		return nil
	}
	size := sizeParameters{Size: totalSize, Limit: apply.AnnotationLimit, Tool: getToolName(write.Plan())}
	finding := newFailure(object, "/metadata/annotations", lastAppliedTooLarge.With(size), applyServerSide)
	switch {
	case totalSize-lastAppliedSize > apply.AnnotationLimit:
		finding.Reason, finding.Remediation = annotationsTooLarge.With(size), moveAnnotation
	case write.Plan().Unit.Applier.Tool == model.ArgoCD:
		finding.Remediation = syncServerSide
		finding.Patch = "spec:\n  syncPolicy:\n    syncOptions:\n      - ServerSideApply=true\n"
	}
	return []model.Finding{finding}
}

func checkReleaseSize(plan *apply.Plan) []model.Finding {
	if !plan.KeepsRelease() || plan.Unit.Chart.StoredSize <= apply.ReleaseLimit {
		return nil
	}
	return []model.Finding{{
		Status:      model.Fail,
		Subject:     plan.Unit.Subject(),
		Reason:      releaseTooLarge.With(sizeParameters{Size: plan.Unit.Chart.StoredSize, Limit: apply.ReleaseLimit, Kind: plan.RecordKind()}),
		Remediation: reduceReleaseContents,
	}}
}
