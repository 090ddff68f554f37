package drift

import (
	"encoding/base64"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/units"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// RenderCheck reports the objects of a chart that differ between two renders with the same values.
var RenderCheck = analysis.Check{
	ID:           "drift.render",
	Placeholders: analysis.ComparesSubtrees,
	Title:        "Is the chart's output deterministic?",
	Reads:        input.Of(comparisonInputs, input.SecondRender),
	Run:          runRenderCheck,
}

var (
	noArgoCDChart = message.FixedReason("no-argocd-chart",
		"Argo CD renders no chart of the change; if it does, specify --apply-with argocd")
	rendersDeterministic = message.Reason[int]("renders-deterministic",
		`a second render of {{count . "chart"}} differs in nothing that Argo CD compares`)
	nameNondeterministic = message.FixedReason("name-nondeterministic",
		"has a different name in each render, so Argo CD creates it again with each sync")
	fieldNondeterministic = message.Reason[[]message.Message]("field-nondeterministic",
		`renders a different {{join . ", "}} each time, so it never stays in sync`)

	fieldName     = message.Define[message.Pointer]("{{.}}")
	setFixedName  = message.Fixed("give it a fixed name, or make it a hook")
	setFixedValue = message.Define[message.Message]("give the chart a fixed value or an existing Secret if it accepts one, or {{.}}")
)

func runRenderCheck(p *analysis.Pass) []model.Finding {
	var findings []model.Finding
	chartCount := 0
	for _, unit := range units.RenderedCharts(p) {
		p.Get(input.Owner, unit)
		// Flux compares with the manifest that it stored, and renders only to upgrade.
		if unit.Applier.Tool == model.ArgoCD {
			findings = append(findings, compareRenders(p, unit)...)
			chartCount++
		}
	}
	if chartCount == 0 {
		return analysis.Skip(noArgoCDChart)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, rendersDeterministic.With(chartCount))
}

func compareRenders(p *analysis.Pass, unit *model.Unit) []model.Finding {
	pairs := p.Get(input.SecondRender, unit.Chart).Value
	if len(pairs) == 0 {
		return nil
	}
	p.Get(input.ArgoCDSettings, unit)
	rules := gitops.For(unit, readOptionalState(p))
	var findings []model.Finding
	for _, pair := range pairs {
		object, found := lists.Find(unit.Objects, func(object *model.Object) bool { return isSameObject(object.Ref, pair.First.Ref) })
		if !found || rules.Mode(object) == gitops.NotCompared {
			continue
		}
		if pair.First.Name != pair.Second.Name {
			finding := newWarning(object, "/metadata/name", nameNondeterministic)
			finding.Object.Name = "" // The name would make the report differ between runs.
			finding.Remediation = setFixedName
			findings = append(findings, finding)
			continue
		}
		first, second := rules.Strip(object, normalizeSecret(pair.First)), rules.Strip(object, normalizeSecret(pair.Second))
		if pointers := apply.Differences("", first, second); len(pointers) > 0 {
			findings = append(findings, newNondeterministicFinding(unit, object, pointers))
		}
	}
	p.RecordMissing(input.GitOps, rules.MissingData())
	return findings
}

// isSameObject lets an empty namespace match any other, because a template may omit it.
func isSameObject(a, b model.Ref) bool {
	return a.Name == b.Name && a.Kind == b.Kind && (a.Namespace == "" || b.Namespace == "" || a.Namespace == b.Namespace)
}

// normalizeSecret decodes an object and moves a Secret's stringData to its data, as Argo CD does before it compares.
func normalizeSecret(object *model.Object) map[string]any {
	fields := object.Map()
	if object.Is("", "Secret") {
		for key, value := range jsontree.Map(fields, "stringData") {
			text, _ := value.(string)
			jsontree.Child(fields, "data")[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
		delete(fields, "stringData")
	}
	return fields
}

func newNondeterministicFinding(unit *model.Unit, object *model.Object, pointers []string) model.Finding {
	fields := lists.Map(pointers, func(pointer string) message.Message { return fieldName.With(message.Pointer(pointer)) })
	finding := newWarning(object, pointers[0], fieldNondeterministic.With(message.Truncate(fields)))
	finding.Cause = model.Cause{Kind: "second render of", Name: unit.Name}
	finding.Remediation = setFixedValue.With(suggestPatch(unit))
	finding.Patch = gitops.PatchAndKeep(unit, object, pointers...)
	return finding
}
