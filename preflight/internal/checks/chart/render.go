package chart

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/helmvalues"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// RenderCheck reports the charts that Helm does not render, or that are deprecated.
var RenderCheck = analysis.Check{
	ID:    checkid.ChartRender,
	Title: "Does Helm render the chart with these values on this cluster?",
	Reads: kedastate.ValueInputs,
	Run:   checkRendering,
}

func checkRendering(p *analysis.Pass) []model.Finding {
	charts := lists.Filter(p.Change().Units, func(unit *model.Unit) bool { return unit.Chart != nil })
	var findings []model.Finding
	for _, unit := range charts {
		findings = slices.Concat(findings, reportRenderErrors(p, unit), reportRenderWarnings(unit))
	}
	switch len(charts) {
	case 0:
		return analysis.Skip(noChart)
	case 1:
		return analysis.PassIfEmpty(findings, charts[0].Subject(), chartRenders.With(len(charts[0].Objects)))
	default:
		return analysis.PassIfEmpty(findings, model.Topic("charts"), chartsRender.With(len(charts)))
	}
}

func reportRenderErrors(p *analysis.Pass, unit *model.Unit) (findings []model.Finding) {
	for _, renderError := range unit.Chart.RenderErrors {
		findings = append(findings, model.Finding{
			Status:      model.Fail,
			Subject:     unit.Subject(),
			Source:      cmp.Or(renderError.Source, unit.Source),
			Path:        renderError.Path,
			ValueKeys:   findValueKeys(renderError),
			Reason:      renderFailed.With(message.External(renderError.Message)),
			Remediation: suggestRenderFix(unit, renderError),
		})
	}
	if len(findings) > 0 && unit == kedastate.FindChartUnit(p) {
		if defect, isKnown := kedastate.FindRenderingDefect(p.Unrecorded()); isKnown {
			findings[0].Evidence, findings[0].Remediation = []message.Message{defect.Reason}, defect.Remediation
		}
	}
	return findings
}

func reportRenderWarnings(unit *model.Unit) (findings []model.Finding) {
	if renderError := unit.Chart.Helm4Error; renderError != nil {
		findings = append(findings, model.Finding{
			Status:      model.Warn,
			Subject:     unit.Subject(),
			Source:      renderError.Source,
			Path:        renderError.Path,
			ValueKeys:   findValueKeys(*renderError),
			Reason:      rejectedByHelm4.With(message.External(renderError.Message)),
			Remediation: message.Join("; ", suggestStageFix(unit, *renderError), selectHelm3),
		})
	}
	// With an exact Helm version, an external $ref either works or is a render error.
	if len(unit.Chart.ExternalRefs) > 0 && unit.Chart.Renderer.ExternalRefs == model.MayRejectExternalRefs {
		finding := analysis.NewUnitFinding(unit, model.Warn, externalSchemaRef.With(unit.Chart.ExternalRefs[0]))
		finding.Remediation = suggestSkippingSchema(unit)
		findings = append(findings, finding)
	}
	if unit.Chart.Deprecated {
		findings = append(findings, model.Finding{
			Status: model.Warn, Subject: unit.Subject(), Reason: chartDeprecated, Remediation: chartmeta.UseSuccessor,
		})
	}
	return findings
}

// findValueKeys returns the dotted words of an error of Helm or of a template, such as image.tag. Any of them may be a value's key.
func findValueKeys(renderError model.RenderError) (keys []model.Key) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" ,;:`\"()", r) }
	for word := range strings.FieldsFuncSeq(renderError.Message, isSeparator) {
		if strings.Contains(word, ".") {
			keys = append(keys, strings.Split(word, "."))
		}
	}
	return keys
}

func suggestRenderFix(unit *model.Unit, renderError model.RenderError) message.Message {
	remediation := suggestStageFix(unit, renderError)
	typeChanges, _ := helmvalues.SuggestTypeChanges(unit)
	switch {
	case unit.Chart.NeedsDefaults:
		remediation = suggestNewDefaults(unit)
	case !typeChanges.IsZero() && renderError.Stage == model.Templates:
		remediation = typeChanges
	}
	renderer := unit.Chart.Renderer
	otherMajor := renderer.OtherMajor().Major
	switch {
	case !unit.Chart.OtherMajorRenders:
		return remediation
	case renderer.Evidence == model.FromController:
		return message.Join("; ", remediation, helmIsBundled.With(bundledHelm{renderer.Controller, renderer.Major, otherMajor}))
	case otherMajor == 4:
		return selectHelm4
	case renderer.Evidence == model.NoEvidence:
		return message.Join("; ", remediation, helm4IsAssumed)
	default:
		return message.Join("; ", remediation, helm4IsUsed)
	}
}

// suggestStageFix returns the general remediation for the stage of renderError.
func suggestStageFix(unit *model.Unit, renderError model.RenderError) message.Message {
	switch renderError.Stage {
	case model.ExternalSchemaRef:
		return suggestSkippingSchema(unit)
	case model.MissingFunction:
		return upgradeController.With(unit.Chart.Renderer.Controller)
	case model.ChartAPIVersion:
		return correctAPIVersion
	case model.ChartDefaults:
		return correctDefaults
	case model.ReleaseName:
		if unit.Applier.Tool == model.Flux {
			return renameFluxRelease
		}
		return renameArgoCDRelease
	case model.Dependencies:
		return buildDependencies
	case model.ValuesSchema:
		return conformToSchema.With(strings.ReplaceAll(strings.TrimPrefix(renderError.Path, "/"), "/", "."))
	case model.PostRenderers:
		return correctPatch
	default:
		return correctTemplate
	}
}

func suggestSkippingSchema(unit *model.Unit) message.Message {
	switch unit.Applier.Tool {
	case model.ArgoCD:
		return skipSchemaInArgoCD
	case model.Flux:
		return skipSchemaInFlux
	default:
		return skipSchemaInHelm
	}
}

// suggestNewDefaults returns the remediation for an upgrade that renders the new chart with the old chart's defaults.
func suggestNewDefaults(unit *model.Unit) message.Message {
	if unit.Applier.Tool == model.Flux {
		return removePreserveValues
	}
	return replaceReuseValues
}
