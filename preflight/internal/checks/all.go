// Package checks lists every check. Each subpackage has the checks of one area.
package checks

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/addon"
	"keda-preflight/preflight/internal/checks/api"
	"keda-preflight/preflight/internal/checks/apply"
	"keda-preflight/preflight/internal/checks/chart"
	"keda-preflight/preflight/internal/checks/coverage"
	"keda-preflight/preflight/internal/checks/drift"
	"keda-preflight/preflight/internal/checks/keda"
	"keda-preflight/preflight/internal/checks/platform"
	"keda-preflight/preflight/internal/checks/policy"
	"keda-preflight/preflight/internal/checks/release"
)

// All returns every check.
func All() []analysis.Check {
	return []analysis.Check{
		coverage.CoverageCheck,
		platform.ClusterDiscoveryCheck,
		platform.KubernetesEndOfLifeCheck,

		keda.RequiredAPICheck,
		keda.SupportWindowCheck,
		keda.KnownIssueCheck,
		keda.ObjectsCheck,
		keda.ReferencesCheck,
		keda.HealthCheck,
		keda.MetricsAPICheck,
		keda.ManagedCheck,

		chart.KubeVersionCheck,
		chart.RenderCheck,
		chart.ValuesCheck,
		chart.ImagesCheck,

		api.ServedCheck,
		api.DeprecatedCheck,
		api.SchemaCheck,
		release.StoredAPICheck,
		release.PendingCheck,
		release.FailedCheck,
		release.KubeVersionCheck,
		api.LiveAPIClientsCheck,

		platform.NodeSkewCheck,
		platform.NodeRuntimeCheck,
		platform.NodeDrainCheck,
		platform.WebhookBackendCheck,
		platform.WebhookDeadlockCheck,
		platform.WorkloadRemovedFeatureCheck,
		platform.WorkloadRegistryCheck,
		platform.ClusterSettingsCheck,
		addon.SupportWindowCheck,
		addon.UpgradeCheck,

		apply.OwnershipCheck,
		apply.ImmutableCheck,
		apply.AnnotationSizeCheck,
		apply.CRDVersionsCheck,
		apply.DeletesCheck,
		apply.PermissionsCheck,
		policy.Check,
		apply.DryRunCheck,

		drift.FieldCheck,
		drift.WebhookSelectorCheck,
		drift.HPADryRunCheck,
		drift.ReplicasCheck,
		drift.RenderCheck,
	}
}
