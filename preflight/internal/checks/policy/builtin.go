package policy

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	standards "k8s.io/pod-security-admission/policy"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
)

var getPodEvaluator = sync.OnceValue(func() standards.Evaluator {
	evaluator, err := standards.NewEvaluator(standards.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The library's own checks are valid.
	}
	return evaluator
})

// checkPodSecurity evaluates a Pod, or a workload's template, against the level that the labels of its namespace enforce.
func checkPodSecurity(r *request) []model.Finding {
	object := r.write.Object
	pointer, hasPods := policy.FindPodTemplate(object.Ref)
	if !hasPods {
		return nil
	}
	namespace := r.getNamespace(object.Namespace)
	if missing := namespace.Missing(); missing != nil && missing.Inapplicable {
		return nil
	}
	enforced, isLevelKnown := getEnforcedLevel(namespace, r.pass.KubeVersion().Minor)
	if enforced.Level == podsecurity.LevelPrivileged {
		return nil
	}
	r.builtInCount.Add(1)
	r.pass.Get(input.Live, object)
	stored, err := r.getObject()
	template := policy.Decode[corev1.PodTemplateSpec](jsontree.Encode(getSubtree(stored, pointer)))
	if pointer == "" && r.isUpdate() && hasSameImages(template.Spec, policy.Decode[corev1.Pod](r.write.Live.Value).Spec) {
		return nil // The server does not evaluate such an update.
	}
	result := standards.AggregateCheckResults(getPodEvaluator().EvaluatePod(enforced, &template.ObjectMeta, &template.Spec))
	if result.Allowed && err == nil || r.pass.RecordMissing(input.LiveObjects, namespace.Missing()) {
		return nil
	}
	// ForbiddenDetails quote the pod's values, so only the reasons are reported.
	violation := podSecurityViolation{object.Namespace, string(enforced.Level), result.ForbiddenReasons, pointer != ""}
	finding := r.newFinding(model.Fail, pointer+"/spec", podSecurityViolated.With(violation), satisfyPodSecurity.With(violation))
	if err != nil || !isLevelKnown || placeholder.In(result.ForbiddenDetail()) {
		finding = r.newFinding(model.Unknown, "", podSecurityUndecided.With(violation), supplyValues)
	}
	if pointer == "" && len(r.findChanged(model.NamespaceRef(object.Namespace))) == 0 {
		return r.reconcileWithDryRun(finding)
	}
	return []model.Finding{finding}
}

// getEnforcedLevel returns the strictest level if the level is not known, since a pod that satisfies it satisfies all.
func getEnforcedLevel(namespace model.Fact[*corev1.Namespace], serverMinor int) (enforced podsecurity.LevelVersion, isKnown bool) {
	labels, serverVersion := namespace.Value.Labels, podsecurity.MajorMinorVersion(1, serverMinor)
	if !namespace.Complete || placeholder.In(labels[podsecurity.EnforceLevelLabel]) {
		return podsecurity.LevelVersion{Level: podsecurity.LevelRestricted, Version: serverVersion}, false
	}
	defaults := podsecurity.Policy{Enforce: podsecurity.LevelVersion{Level: podsecurity.LevelPrivileged, Version: serverVersion}}
	levels, _ := podsecurity.PolicyToEvaluate(labels, defaults) // An invalid level is evaluated as restricted, as on the server.
	if serverVersion.Older(levels.Enforce.Version) {
		levels.Enforce.Version = serverVersion
	}
	return levels.Enforce, true
}

func getSubtree(object map[string]any, pointer string) any {
	if pointer == "" {
		return object
	}
	return jsontree.At(object, pointer)
}

func hasSameImages(a, b corev1.PodSpec) bool {
	isEqual := func(a, b corev1.Container) bool { return a.Image == b.Image }
	return slices.EqualFunc(a.Containers, b.Containers, isEqual) && slices.EqualFunc(a.InitContainers, b.InitContainers, isEqual)
}

// systemPriorityClasses are created by every API server.
var systemPriorityClasses = []string{"system-cluster-critical", "system-node-critical"}

// checkPriorityClass reports pods whose PriorityClass is in neither the cluster nor the change.
func checkPriorityClass(r *request) []model.Finding {
	object := r.write.Object
	name := policy.GetPriorityClassName(object)
	if name == "" || r.pass.Cluster.APIsOnly || slices.Contains(systemPriorityClasses, name) {
		return nil
	}
	r.builtInCount.Add(1)
	pointer, _ := policy.FindPodTemplate(object.Ref)
	path := pointer + "/spec/priorityClassName"
	if placeholder.In(name) {
		return []model.Finding{r.newFinding(model.Unknown, path, priorityClassUndecided, supplyValues)}
	}
	classes, isComplete := r.requireObjects(policy.PriorityClassRef(name))
	if len(classes) > 0 || !isComplete || r.isPartial {
		return nil
	}
	finding := r.newFinding(model.Fail, path, priorityClassMissing.With(name), createPriorityClass.With(name))
	finding.Cause = model.Cause{Kind: "PriorityClass", Name: name}
	if pointer != "" {
		return []model.Finding{finding}
	}
	if r.pass.Get(input.Live, object); r.isUpdate() {
		return nil // The server resolves the class only when it creates a pod.
	}
	return r.reconcileWithDryRun(finding)
}

// checkClaimExpansion predicts the admission plugin PersistentVolumeClaimResize. apply.immutable reports a claim that is not bound.
func checkClaimExpansion(r *request) []model.Finding {
	const path = "/spec/resources/requests/storage"
	if !r.write.Object.Is("", "PersistentVolumeClaim") {
		return nil
	}
	r.pass.Get(input.Live, r.write.Object)
	if !r.isUpdate() {
		return nil
	}
	old := policy.Decode[corev1.PersistentVolumeClaim](r.write.Live.Value)
	updated := policy.Decode[corev1.PersistentVolumeClaim](r.write.Object.JSON)
	grows := updated.Spec.Resources.Requests.Storage().Cmp(*old.Spec.Resources.Requests.Storage()) > 0
	ref := policy.StorageClassRef(old)
	// The current manifest does not show the default StorageClass that the server assigned.
	if !grows || old.Status.Phase != corev1.ClaimBound || ref.Name == "" && r.write.Assumed {
		return nil
	}
	finding := r.newFinding(model.Fail, path, claimNotExpandable.With(ref.Name), allowExpansion.With(ref.Name))
	if ref.Name == "" {
		return r.reconcileWithDryRun(finding)
	}
	classes, isComplete := r.requireObjects(ref)
	if !isComplete || len(classes) == 0 && r.isPartial {
		return nil
	}
	r.builtInCount.Add(1)
	if len(classes) == 0 {
		return r.reconcileWithDryRun(finding)
	}
	class := classes[0]
	allowsExpansion := policy.Decode[storagev1.StorageClass](class.JSON).AllowVolumeExpansion
	switch {
	case allowsExpansion != nil && *allowsExpansion:
		return nil
	case allowsExpansion == nil && r.isRedacted(class):
		// An earlier release stored no allowVolumeExpansion.
		finding = analysis.NewUndecidedFinding(r.write.Object, path, inventory.Withheld("allowVolumeExpansion of "+ref.Describe()))
	}
	return r.reconcileWithDryRun(finding)
}
