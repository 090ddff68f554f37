package coverage

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type renderedCounts struct{ Objects, UnaffectedUnits int }

var allRendered = message.Reason[renderedCounts]("all-rendered", `read {{count .Objects "object"}}, and `+
	`{{with .UnaffectedUnits}}left out only {{count . "unit"}} that the change cannot affect{{else}}nothing deployable was left out{{end}}`)

// problemParameters are the fields of a model.UnitProblem.
type problemParameters struct {
	Owner             string
	OwnerSource       model.Location
	Names             []string
	Field, Controller string
	IsRejected        bool
	Mutator           string
}

type problemTemplates struct {
	reason, remediation message.Template[problemParameters]
}

func defineProblem(code, reason, remediation string) problemTemplates {
	return problemTemplates{message.Reason[problemParameters](code, reason), message.Define[problemParameters](remediation)}
}

const (
	firstName        = "{{range .Names}}{{.}}{{end}}"
	inOwner          = "{{.Owner}}{{with .OwnerSource.File}} in {{.}}{{end}}"
	unlessMutated    = "{{with .Mutator}}, unless {{.}} changes the Kustomization at admission{{end}}"
	correctDependsOn = "correct spec.dependsOn; Flux does not reconcile this object until its dependencies are ready"
)

var templatesByKind = map[model.ProblemKind]problemTemplates{
	model.UndefinedVariables: defineProblem("variable-undefined",
		`uses {{range $i, $name := .Names}}{{if $i}}, {{end}}{{printf "${%s}" $name}}{{end}}, which {{.Owner}} does not define: `+
			"kustomize-controller {{if .IsRejected}}rejects that (feature gate StrictPostBuildSubstitutions)"+
			"{{else}}substitutes an empty string{{end}}"+unlessMutated,
		"define it in spec.postBuild of "+inOwner+", give it a default, or escape it as $${"),
	model.InvalidVariableName: defineProblem("variable-name-invalid",
		`variable name {{range .Names}}{{printf "%q" .}}{{end}} in {{.Field}} is not an identifier, so kustomize-controller applies nothing`,
		"remove that key from {{.Field}}, or rename it to match [A-Za-z_][A-Za-z0-9_]*"),
	model.MissingDecryption: defineProblem("decryption-missing",
		"is encrypted with SOPS, and {{.Owner}} has no decryption"+unlessMutated, "set spec.decryption of "+inOwner),
	model.MissingNamespace: defineProblem("target-namespace-missing",
		"has no namespace, and {{.Owner}} has no spec.targetNamespace"+unlessMutated,
		"set metadata.namespace, or spec.targetNamespace of "+inOwner),
	model.ExternalArtifactDisabled: defineProblem("external-artifact-disabled",
		"refers to ExternalArtifact "+firstName+", and the ExternalArtifact feature gate of {{.Controller}} is disabled",
		"add --feature-gates=ExternalArtifact=true to the args of Deployment {{.Controller}}"),
	model.DependencyCycle: defineProblem("depends-on-cycle",
		"spec.dependsOn forms a cycle: {{range $i, $name := .Names}}{{if $i}} depends on {{end}}{{$name}}{{end}}", correctDependsOn),
	model.DependencyNotInCluster: defineProblem("depends-on-not-found",
		"depends on "+firstName+", which is neither in the input nor in the cluster", correctDependsOn),
	model.DependencyNotDeployed: defineProblem("depends-on-not-deployed",
		"depends on "+firstName+", which nothing deploys", correctDependsOn),
	// These two are attached to missing data, which supplies the reason.
	model.KustomizeEditFailed: {remediation: message.Define[problemParameters]("correct kustomize.{{.Field}} in the Application's source")},
	model.KustomizeEditConflict: {remediation: message.Define[problemParameters](
		"remove the key from one of the two, or set kustomize.{{.Field}}: true in the Application's source")},
}
