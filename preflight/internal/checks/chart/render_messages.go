package chart

import "keda-preflight/preflight/internal/message"

type bundledHelm struct {
	Controller        string
	Major, OtherMajor int
}

var (
	renderFailed      = message.Reason[message.External]("chart-render-failed", "{{.}}")
	rejectedByHelm4   = message.Reason[message.External]("chart-rejected-by-helm-4", "Helm 3 renders it, but Helm 4 rejects it: {{.}}")
	externalSchemaRef = message.Reason[string]("schema-ref-external",
		"values.schema.json has a $ref to the external URL {{.}}, which the latest releases of Helm 3 and Helm 4 reject")
	chartDeprecated = message.FixedReason("chart-deprecated", "is marked deprecated by its maintainers")
	chartRenders    = message.Reason[int]("chart-renders", `renders {{count . "object"}}`)
	chartsRender    = message.Reason[int]("charts-render", `all {{count . "chart"}} render`)
)

// Remediations for a chart that only one major version of Helm renders.
var (
	selectHelm3    = message.Fixed("if only Helm 3 applies it, pass --helm-version 3")
	selectHelm4    = message.Fixed("apply it with Helm 4, which renders it, and pass --helm-version 4")
	helm4IsAssumed = message.Fixed("Helm 4 is assumed, and Helm 3 renders the chart: if that applies it, pass --helm-version 3")
	helm4IsUsed    = message.Fixed("Helm 3 renders the chart, but Helm 4 applies it")
	helmIsBundled  = message.Define[bundledHelm]("{{.Controller}} bundles Helm {{.Major}}, and Helm {{.OtherMajor}} renders the chart")
)

const inlineDefinitions = "use a chart version whose values.schema.json contains the definitions, or "

// Remediations for each stage of rendering.
var (
	skipSchemaInArgoCD = message.Fixed(inlineDefinitions + "set helm.skipSchemaValidation: true in the Application's source")
	skipSchemaInFlux   = message.Fixed(inlineDefinitions +
		"set disableSchemaValidation: true in spec.install and spec.upgrade of the HelmRelease")
	skipSchemaInHelm = message.Fixed(inlineDefinitions + "run helm with --skip-schema-validation")

	upgradeController = message.Define[string](
		"upgrade {{.}}, whose Helm is older than this function, or use a chart version that does not call it")
	correctAPIVersion   = message.Fixed("set apiVersion in Chart.yaml to v2, or to v1 for a chart with a requirements.yaml")
	correctDefaults     = message.Fixed("correct or remove the extra documents in the chart's values.yaml")
	renameFluxRelease   = message.Fixed("set spec.releaseName in the HelmRelease to a valid name")
	renameArgoCDRelease = message.Fixed(
		"set helm.releaseName in the Application's source to a valid name; it defaults to the Application's name")
	buildDependencies = message.Fixed("run `helm dependency build` in the chart's directory")
	conformToSchema   = message.Define[string](
		"change {{if .}}{{.}} in{{else}}the top-level keys of{{end}} the values to what the chart's values.schema.json allows")
	correctPatch    = message.Fixed("correct the patch, so that its target and its paths exist in what this version of the chart renders")
	correctTemplate = message.Fixed("set the value that the template needs, or correct the template; `helm template --debug` shows its output")

	removePreserveValues = message.Fixed("remove spec.upgrade.preserveValues from the HelmRelease, and set all the values that it needs")
	replaceReuseValues   = message.Fixed(
		"upgrade with --reset-then-reuse-values instead of --reuse-values, which omits the new chart's defaults")
)
