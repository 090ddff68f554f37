// Package checkid has the IDs of the checks that other packages refer to. An ID is public and permanent.
package checkid

// The IDs that findings of other checks are explained by, or that the runner refers to.
const (
	APIServed            = "api.served"
	ApplyDeletes         = "apply.deletes"
	ApplyDryRun          = "apply.dry-run"
	ApplyImmutable       = "apply.immutable"
	ApplyPermissions     = "apply.permissions"
	ChangeCoverage       = "change.coverage"
	ChartRender          = "chart.render"
	DriftField           = "drift.field"
	DriftWebhookSelector = "drift.webhook-selector"
	KEDAMetricsAPI       = "keda.metrics-api"
	KEDAObjects          = "keda.objects"
	KEDAReferences       = "keda.references"
	KEDARequiredAPI      = "keda.required-api"
	KubernetesEndOfLife  = "kubernetes.end-of-life"
)
