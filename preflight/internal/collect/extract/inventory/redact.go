// Package inventory keeps in a snapshot what a later change needs to know of live objects, and no more.
package inventory

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
)

// A path names a field to keep, through any lists on the way. A last step of * keeps a map's keys and not its values.
var (
	keptOfAll = paths("apiVersion kind metadata.name metadata.namespace metadata.labels metadata.managedFields " +
		"metadata.deletionTimestamp metadata.ownerReferences")

	workload = "spec.selector spec.replicas "
	webhooks = "webhooks.name webhooks.namespaceSelector webhooks.objectSelector webhooks.rules webhooks.failurePolicy " +
		"webhooks.matchPolicy webhooks.sideEffects webhooks.timeoutSeconds webhooks.admissionReviewVersions webhooks.clientConfig.service"

	keptOfKind = map[string][][]string{
		"Namespace.":             paths("status.phase"),
		"ConfigMap.":             paths("immutable data.* binaryData.*"),
		"Secret.":                paths("immutable type data.* stringData.*"),
		"ResourceQuota.":         paths("spec.scopes"),
		"PersistentVolumeClaim.": paths("spec status.phase status.capacity"),
		"PersistentVolume.":      paths("spec.volumeMode"),
		"Service.": paths("spec.type spec.clusterIP spec.clusterIPs spec.ipFamilies spec.loadBalancerClass " +
			"spec.healthCheckNodePort spec.selector spec.ports"),

		"Deployment.apps": paths(workload + "spec.strategy"),
		"DaemonSet.apps":  paths(workload),
		"StatefulSet.apps": paths(workload + "spec.serviceName spec.podManagementPolicy spec.revisionHistoryLimit " +
			"spec.volumeClaimTemplates.spec spec.volumeClaimTemplates.metadata.name " +
			"spec.volumeClaimTemplates.metadata.labels spec.volumeClaimTemplates.metadata.annotations.*"),
		"Job.batch": paths("spec.selector spec.completions spec.parallelism spec.completionMode spec.suspend " +
			"spec.backoffLimitPerIndex spec.managedBy spec.podFailurePolicy spec.successPolicy status.startTime " +
			"spec.template.metadata.labels spec.template.spec.containers.name spec.template.spec.containers.image"),

		"HorizontalPodAutoscaler.autoscaling":          paths("spec.scaleTargetRef spec.minReplicas spec.maxReplicas"),
		"Role.rbac.authorization.k8s.io":               paths("rules"),
		"ClusterRole.rbac.authorization.k8s.io":        paths("rules aggregationRule"),
		"RoleBinding.rbac.authorization.k8s.io":        paths("roleRef"),
		"ClusterRoleBinding.rbac.authorization.k8s.io": paths("roleRef"),
		"StorageClass.storage.k8s.io":                  paths("provisioner reclaimPolicy volumeBindingMode allowVolumeExpansion parameters.*"),
		"CSIDriver.storage.k8s.io":                     paths("spec"),
		"PriorityClass.scheduling.k8s.io":              paths("value preemptionPolicy"),
		"RuntimeClass.node.k8s.io":                     paths("handler"),
		"IngressClass.networking.k8s.io":               paths("spec.controller"),
		"APIService.apiregistration.k8s.io":            paths("spec.service spec.group spec.version spec.groupPriorityMinimum spec.versionPriority"),

		"ValidatingWebhookConfiguration.admissionregistration.k8s.io": paths(webhooks),
		"MutatingWebhookConfiguration.admissionregistration.k8s.io":   paths(webhooks),

		// A policy's expressions, variables and messages are omitted: a chart can render values into them, and need not label its objects.
		"ValidatingAdmissionPolicy.admissionregistration.k8s.io":        paths("spec.matchConstraints spec.failurePolicy spec.paramKind"),
		"ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io": paths("spec.policyName spec.paramRef spec.matchResources spec.validationActions"),
		"AppProject.argoproj.io": paths("spec.sourceRepos spec.destinations spec.clusterResourceWhitelist spec.clusterResourceBlacklist " +
			"spec.namespaceResourceWhitelist spec.namespaceResourceBlacklist"),
		"CustomResourceDefinition.apiextensions.k8s.io": paths("spec.group spec.names spec.scope spec.versions spec.version " +
			"spec.validation spec.subresources spec.preserveUnknownFields status.storedVersions"),
	}

	// keptAnnotations identify the owner of an object, its apply options and its add-on's version.
	keptAnnotations = []string{
		"meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "helm.sh/resource-policy",
		"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options", "argocd.argoproj.io/compare-options",
		"helm.toolkit.fluxcd.io/driftDetection", "admissions.enforcer/disabled", "volume.beta.kubernetes.io/storage-class",
		"gateway.networking.k8s.io/bundle-version",
	}
)

func paths(list string) [][]string {
	var split [][]string
	for path := range strings.FieldsSeq(list) {
		split = append(split, strings.Split(path, "."))
	}
	return split
}

// Redact returns the fields of an object that a snapshot may contain. It uses an allowlist,
// so an unknown field is omitted. It may modify object, and shares its values.
func Redact(ref model.Ref, object map[string]any) map[string]any {
	allowed := slices.Concat(keptOfAll, keptOfKind[model.InventoryKey(ref)])
	for _, key := range keptAnnotations {
		allowed = append(allowed, []string{"metadata", "annotations", key})
	}
	kept := filterFields(object, allowed)
	if ref.Is(model.ArgoCDGroup, "AppProject") {
		repositories := jsontree.List(jsontree.Map(kept, "spec"), "sourceRepos")
		for i, repository := range repositories {
			repositories[i] = redact.URLCredentials(fmt.Sprint(repository))
		}
	}
	if crd.Is(ref) {
		dropDescriptions(kept["spec"])
	}
	return kept
}

// dropDescriptions removes the prose that is most of a schema. A property called description is a map, and stays.
func dropDescriptions(value any) {
	switch value := value.(type) {
	case map[string]any:
		if _, isProse := value["description"].(string); isProse {
			delete(value, "description")
		}
		for _, each := range value {
			dropDescriptions(each)
		}
	case []any:
		for _, each := range value {
			dropDescriptions(each)
		}
	}
}

func filterFields(fields map[string]any, allowed [][]string) map[string]any {
	kept := map[string]any{}
	for name, value := range fields {
		var below [][]string
		for _, path := range allowed {
			switch {
			case path[0] == "*":
				kept[name] = ""
			case path[0] == name && len(path) == 1:
				kept[name] = value
			case path[0] == name:
				below = append(below, path[1:])
			}
		}
		if len(below) > 0 {
			if part := filterValue(value, below); part != nil {
				kept[name] = part
			}
		}
	}
	return kept
}

// filterValue returns nil if no part of value is allowed.
func filterValue(value any, allowed [][]string) any {
	switch value := value.(type) {
	case map[string]any:
		if kept := filterFields(value, allowed); len(kept) > 0 {
			return kept
		}
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			fields, _ := item.(map[string]any)
			kept[i] = filterFields(fields, allowed)
		}
		return kept
	}
	return nil
}

// Withheld returns the missing data of a result that depends on the redacted part of a live object.
func Withheld(what string) *model.MissingData {
	return &model.MissingData{Reason: "a snapshot does not hold " + what, Kind: model.NeedsLive}
}

// Key identifies a kind in all its versions.
func Key(ref model.Ref) string { return model.InventoryKey(ref) }
