package apply

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
)

// immutableFieldsByKind has, for each kind, the fields that an update may not change.
// It follows the Validate*Update functions of k8s.io/kubernetes.
var immutableFieldsByKind = map[string]func(update) []immutableField{
	"ConfigMap.":             listImmutableConfigMapFields,
	"Secret.":                listImmutableSecretFields,
	"Service.":               listImmutableServiceFields,
	"Pod.":                   listImmutablePodFields,
	"PersistentVolume.":      listImmutableVolumeFields,
	"PersistentVolumeClaim.": listImmutableClaimFields,
	"ResourceQuota.":         newFixedRule("/spec/scopes"),

	"Deployment.apps":  newFixedRule("/spec/selector"),
	"DaemonSet.apps":   newFixedRule("/spec/selector"),
	"ReplicaSet.apps":  newFixedRule("/spec/selector"),
	"StatefulSet.apps": listImmutableStatefulSetFields,
	"Job.batch":        listImmutableJobFields,

	"RoleBinding.rbac.authorization.k8s.io":         newFixedRule("/roleRef"),
	"ClusterRoleBinding.rbac.authorization.k8s.io":  newFixedRule("/roleRef"),
	"StorageClass.storage.k8s.io":                   newFixedRule("/parameters", "/provisioner", "/reclaimPolicy", "/volumeBindingMode"),
	"CSIDriver.storage.k8s.io":                      listImmutableCSIDriverFields,
	"PriorityClass.scheduling.k8s.io":               newFixedRule("/value", "/preemptionPolicy"),
	"RuntimeClass.node.k8s.io":                      newFixedRule("/handler"),
	"IngressClass.networking.k8s.io":                newFixedRule("/spec/controller"),
	"EndpointSlice.discovery.k8s.io":                newFixedRule("/addressType"),
	"CustomResourceDefinition.apiextensions.k8s.io": newFixedRule("/spec/scope", "/spec/names/kind"),
}

func newFixedRule(paths ...string) func(update) []immutableField {
	return func(update) []immutableField { return newImmutableFields(paths...) }
}

func newImmutableFields(paths ...string) []immutableField {
	return lists.Map(paths, func(path string) immutableField { return immutableField{path: path} })
}

func listImmutableConfigMapFields(u update) []immutableField {
	if u.before["immutable"] != true {
		return nil
	}
	return newImmutableFields("/immutable", "/data", "/binaryData")
}

func listImmutableSecretFields(u update) []immutableField {
	if u.before["immutable"] != true {
		return newImmutableFields("/type")
	}
	return append(newImmutableFields("/type", "/immutable"), immutableField{path: "/data", isRedacted: true})
}

// listImmutableServiceFields omits what the update omits, since the server then keeps what it allocated.
func listImmutableServiceFields(u update) []immutableField {
	if jsontree.At(u.before, "/spec/type") == "ExternalName" || jsontree.At(u.after, "/spec/type") == "ExternalName" {
		return nil
	}
	var fields []immutableField
	if u.isSetInBoth("/spec/clusterIP") {
		fields = newImmutableFields("/spec/clusterIP")
	}
	before, _ := jsontree.At(u.before, "/spec/ipFamilies").([]any)
	after, _ := jsontree.At(u.after, "/spec/ipFamilies").([]any)
	if len(before) > 0 && len(after) > 0 && before[0] != after[0] && jsontree.At(u.before, "/spec/clusterIP") != "None" {
		fields = append(fields, immutableField{path: "/spec/ipFamilies"})
	}
	if jsontree.At(u.before, "/spec/type") == "LoadBalancer" && u.same("/spec/type") {
		fields = append(fields, immutableField{path: "/spec/loadBalancerClass"})
		if u.isSetInBoth("/spec/healthCheckNodePort") {
			fields = append(fields, immutableField{path: "/spec/healthCheckNodePort"})
		}
	}
	return fields
}

func listImmutablePodFields(update) []immutableField {
	return []immutableField{{path: "/spec", isRedacted: true, except: []string{
		"containers/image", "initContainers/image", "activeDeadlineSeconds", "tolerations", "schedulingGates",
	}}}
}

func listImmutableVolumeFields(update) []immutableField {
	return []immutableField{{path: "/spec", isRedacted: true, except: []string{
		"capacity", "accessModes", "claimRef", "persistentVolumeReclaimPolicy", "storageClassName", "mountOptions",
		"volumeAttributesClassName", "nodeAffinity", "csi/controllerExpandSecretRef",
	}}}
}

const claimSize = "/spec/resources/requests/storage"

func listImmutableClaimFields(u update) []immutableField {
	spec := immutableField{path: "/spec", except: []string{"resources/requests/storage"}}
	if jsontree.At(u.before, "/spec/volumeName") == nil {
		spec.except = append(spec.except, "volumeName")
	}
	if jsontree.At(u.before, "/spec/storageClassName") == nil && u.behaves("RetroactiveDefaultStorageClass") {
		spec.except = append(spec.except, "storageClassName")
	}
	if jsontree.At(u.before, "/status/phase") != "Bound" {
		return []immutableField{spec, {path: claimSize}}
	}
	spec.except = append(spec.except, "volumeAttributesClassName")
	size, capacity := u.size(u.after), quantity(jsontree.At(u.before, "/status/capacity/storage"))
	if size.Cmp(*u.size(u.before)) >= 0 || u.behaves("RecoverVolumeExpansionFailure") && size.Cmp(*capacity) > 0 {
		return []immutableField{spec}
	}
	return []immutableField{spec, {path: claimSize}}
}

func (update) size(claim map[string]any) *resource.Quantity {
	return quantity(jsontree.At(claim, claimSize))
}

// quantity reads a value that has passed through its Go type. It is zero for one that is absent.
func quantity(value any) *resource.Quantity {
	text, _ := value.(string)
	parsed, _ := resource.ParseQuantity(text)
	return &parsed
}

func listImmutableStatefulSetFields(u update) []immutableField {
	fields := newImmutableFields("/spec/selector", "/spec/serviceName", "/spec/podManagementPolicy", "/spec/volumeClaimTemplates")
	if !u.behaves("MutableRevisionHistoryLimit") {
		fields = append(fields, immutableField{path: "/spec/revisionHistoryLimit"})
	}
	return fields
}

func listImmutableJobFields(u update) []immutableField {
	template := immutableField{path: "/spec/template", isRedacted: true}
	if jsontree.At(u.before, "/spec/suspend") == true && jsontree.At(u.before, "/status/startTime") == nil {
		template.except = []string{
			"metadata/labels", "metadata/annotations", "spec/nodeSelector", "spec/tolerations",
			"spec/affinity/nodeAffinity", "spec/schedulingGates",
		}
		if u.behaves("MutablePodResourcesForSuspendedJobs") {
			template.except = append(template.except, "spec/containers/resources", "spec/initContainers/resources")
		}
	}
	fields := newImmutableFields("/spec/selector", "/spec/completionMode", "/spec/podFailurePolicy", "/spec/successPolicy",
		"/spec/backoffLimitPerIndex", "/spec/managedBy")
	elastic := jsontree.At(u.before, "/spec/completionMode") == "Indexed" && u.behaves("ElasticIndexedJob") &&
		jsontree.At(u.after, "/spec/completions") == jsontree.At(u.after, "/spec/parallelism")
	if !elastic {
		fields = append(fields, immutableField{path: "/spec/completions"})
	}
	return append(fields, template)
}

func listImmutableCSIDriverFields(u update) []immutableField {
	fields := newImmutableFields("/spec/attachRequired", "/spec/volumeLifecycleModes")
	if !u.behaves("MutableCSIDriver") {
		fields = append(fields, newImmutableFields("/spec/fsGroupPolicy", "/spec/podInfoOnMount")...)
	}
	return fields
}
