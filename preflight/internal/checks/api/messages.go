package api

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type kindCounts struct {
	Kinds, Objects int
	Target         matrix.Version
}

// apiParameters has only those fields of a matrix.API that identify a problem.
type apiParameters struct {
	APIVersion, Kind                string
	Introduced, Deprecated, Removed matrix.Version
}

func describeAPI(api matrix.API) apiParameters {
	return apiParameters{api.APIVersion, api.Kind, api.Introduced, api.Deprecated, api.Removed}
}

type apiOnVersion struct {
	APIVersion string
	Version    matrix.Version
}

type stepOnVersion struct {
	Step    message.Message
	Version matrix.Version
}

type fieldChanges struct {
	Rewrite            message.Message
	Decisions, Changes []message.Message
}

const objectsOfKinds = `{{with .Objects}}{{count . "object"}} of {{end}}{{count .Kinds "kind"}}`

// Reasons of api.served and api.deprecated.
var (
	apiRemoved       = message.Reason[apiParameters]("api-removed", "uses {{.APIVersion}}, which Kubernetes {{.Removed}} removed")
	apiNotIntroduced = message.Reason[apiParameters]("api-not-introduced",
		"uses {{.APIVersion}}, which serves {{.Kind}} only from Kubernetes {{.Introduced}}")
	apiDisabled          = message.Reason[string]("api-disabled", "uses {{.}}, which is disabled on this cluster")
	apiDisabledByDefault = message.Reason[apiOnVersion]("api-disabled-by-default",
		"uses {{.APIVersion}}, which Kubernetes {{.Version}} does not serve by default")
	kindNotServed = message.Reason[matrix.Kind]("kind-not-served", "{{.}} is not served")
	crdUnknown    = message.Reason[int]("crd-needs-cluster",
		`{{count . "object"}} not checked: only a cluster shows whether the CRD is installed`)
	apisServed = message.Reason[kindCounts]("apis-served", "Kubernetes {{.Target}} serves "+objectsOfKinds)

	apiDeprecated = message.Reason[apiParameters]("api-deprecated", "uses {{.APIVersion}}"+
		"{{if set .Removed}}, deprecated since Kubernetes {{.Deprecated}} and removed in {{.Removed}}"+
		"{{else}} {{.Kind}}, deprecated since Kubernetes {{.Deprecated}} with no removal planned{{end}}")
	noneDeprecated   = message.Reason[kindCounts]("no-api-deprecated", "no deprecated API in "+objectsOfKinds)
	noBuiltInObjects = message.FixedReason("no-built-in-objects", "the change has no object of a built-in API")
	noObjects        = message.FixedReason("change-without-objects", "the change has no objects")
)

// Remediations.
var (
	upgradeKubernetes = message.Define[matrix.Version]("upgrade Kubernetes to ≥{{.}}")
	enableWithGate    = message.Define[stepOnVersion]("on Kubernetes ≥{{.Version}}, {{.Step}} and the API's feature gate")
	enableOnVersion   = message.Define[stepOnVersion]("on Kubernetes ≥{{.Version}} {{.Step}}")
	afterUpgrade      = message.Define[stepOnVersion]("{{.Step}}, once the cluster is on Kubernetes ≥{{.Version}}")
	migrateKind       = message.Define[matrix.API]("migrate from {{.Kind}} to {{.Replacement}} {{.ReplacementKind}}")
	stopUsingKind     = message.Define[string]("stop using {{.}}: no apiVersion replaces it")
	changeChart       = message.Define[matrix.Kind](
		"use a version of the chart that renders {{.Kind}} as {{.APIVersion}}, or change its template")
	rewriteObject      = message.Define[matrix.Kind]("rewrite {{.Kind}} as {{.APIVersion}}")
	rewriteWithChanges = message.Define[fieldChanges](`{{.Rewrite}}: {{join .Decisions "; "}}` +
		`{{if and .Decisions .Changes}}; then {{end}}{{join .Changes ", "}}`)
	correctKind     = message.Define[matrix.Kind]("set apiVersion to {{.APIVersion}} and kind to {{.Kind}}")
	installKEDA     = message.Define[matrix.Version]("install KEDA ≥{{.}} first, or specify it with --keda to check both together")
	installCRD      = message.Define[matrix.Kind]("install the CRD for {{.}} first, or add it to the change")
	listServedKinds = message.Fixed("correct the apiVersion or the kind: kubectl api-resources lists those that are served")
)
