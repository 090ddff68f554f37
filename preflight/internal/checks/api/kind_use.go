package api

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/conversion"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// kindUse is the objects of one apiVersion and kind in one unit. They all have the same result.
type kindUse struct {
	kind        matrix.Kind
	isFromChart bool
	// owner is the GitOps object that deploys the unit, or nil.
	owner *model.Object
	// objects is empty for a chart that is known only from the matrix. That chart is then the subject.
	objects []*model.Object
	subject model.Subject
}

// listKindUses groups the change's objects, in the order in which their kinds first appear.
func listKindUses(p *analysis.Pass) []kindUse {
	var uses []kindUse
	for _, unit := range p.Change().Units {
		for _, objects := range lists.GroupBy(unit.Objects, getKind) {
			uses = append(uses, kindUse{kind: getKind(objects[0]), isFromChart: unit.Chart != nil, owner: unit.Owner, objects: objects})
		}
	}
	chart, subject, missing := chartmeta.FindUnrenderedKEDAChart(p)
	for _, kind := range chart.Renders {
		uses = append(uses, kindUse{kind: kind, isFromChart: true, subject: subject})
	}
	p.RecordMissing(input.Name(subject.Name), missing)
	return uses
}

func getKind(object *model.Object) matrix.Kind {
	return matrix.Kind{APIVersion: object.APIVersion, Kind: object.Kind}
}

// repeatFinding returns a copy of finding for each object.
func (use kindUse) repeatFinding(finding model.Finding) []model.Finding {
	if len(use.objects) == 0 {
		finding.Subject, finding.Object = use.subject, model.Ref{APIVersion: use.kind.APIVersion, Kind: use.kind.Kind}
		return []model.Finding{finding}
	}
	findings := slices.Repeat([]model.Finding{finding}, len(use.objects))
	for i, object := range use.objects {
		findings[i].Object, findings[i].Source, findings[i].Path = object.Ref, object.Source, "/apiVersion"
	}
	return findings
}

// repeatWithFix returns a copy of finding for each object, with the object's fix.
func (use kindUse) repeatWithFix(finding model.Finding, getFix fixFunc) []model.Finding {
	findings := use.repeatFinding(finding)
	for i := range findings {
		var object *model.Object
		if len(use.objects) > 0 {
			object = use.objects[i]
		}
		fix := getFix(object)
		findings[i].Remediation, findings[i].Edits = fix.remediation, fix.edits
	}
	return findings
}

// suggestAPIVersion returns the remediation that changes the apiVersion of the objects.
func (use kindUse) suggestAPIVersion(apiVersion string) message.Message {
	replacement := matrix.Kind{APIVersion: apiVersion, Kind: use.kind.Kind}
	if use.isFromChart {
		return changeChart.With(replacement)
	}
	return rewriteObject.With(replacement)
}

// suggestMigration returns the remediation for an API that is removed or deprecated, without the field changes of an object.
func (use kindUse) suggestMigration(p *analysis.Pass, api matrix.API) message.Message {
	return use.migrateFrom(p, api)(nil).remediation
}

// migrateFrom returns the fix for an API that is removed or deprecated.
func (use kindUse) migrateFrom(p *analysis.Pass, api matrix.API) fixFunc {
	if api.ReplacementKind != "" {
		return fixManually(migrateKind.With(api))
	}
	successor, found := p.Matrix.Successor(api, p.KubeVersion())
	if !found {
		successor, found = p.Matrix.API(api.Replacement, api.Kind)
	}
	if !found || successor.RemovedBy(p.KubeVersion()) {
		return fixManually(stopUsingKind.With(api.Kind))
	}
	rewrite := use.rewriteAs(successor.APIVersion, conversion.ConvertBuiltIn)
	switch {
	case successor.OffByDefault:
		enable := enableOnVersion.With(stepOnVersion{target.EnableAPIRemediation(successor), successor.Introduced})
		return fixLater(rewrite, func(step message.Message) message.Message { return message.Join(", and ", step, enable) })
	case successor.Introduced.CompareMinor(p.Cluster.Version) > 0:
		return fixLater(rewrite, func(step message.Message) message.Message {
			return afterUpgrade.With(stepOnVersion{step, successor.Introduced})
		})
	default:
		return rewrite
	}
}
