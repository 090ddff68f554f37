package platform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/model"
)

const versionLabel = "app.kubernetes.io/version"

// templatePaths say where each kind of controller keeps its pod, by "Kind.group".
var templatePaths = map[string]string{
	"Deployment.apps": "/spec/template", "StatefulSet.apps": "/spec/template",
	"DaemonSet.apps": "/spec/template", "ReplicaSet.apps": "/spec/template",
	"Deployment.extensions": "/spec/template", "DaemonSet.extensions": "/spec/template", "ReplicaSet.extensions": "/spec/template",
	"ReplicationController.": "/spec/template", "Job.batch": "/spec/template", "Rollout.argoproj.io": "/spec/template",
	"CronJob.batch": "/spec/jobTemplate/spec/template", "ScaledJob.keda.sh": "/spec/jobTargetRef/template",
}

// FindPodTemplate returns the JSON pointer of the pod in any object that OfChange treats as a workload, including a custom resource.
func FindPodTemplate(ref model.Ref) (pointer string, hasPods bool) {
	pointer, hasPods = templatePaths[formatGroupKind(ref)]
	return pointer, hasPods || ref.Is("", "Pod")
}

func formatGroupKind(ref model.Ref) string { return ref.Kind + "." + ref.Group() }

// Template reads the pod that a controller would make.
func Template(origin model.Origin, controller *metav1.ObjectMeta, replicas *int32, template *corev1.PodTemplateSpec) model.PodSet {
	set := newPodSet(origin, &template.ObjectMeta, &template.Spec)
	set.Replicas, set.Manager = replicas, detectManager(origin.Ref, controller)
	set.Version = cmp.Or(controller.Labels[versionLabel], set.Version)
	return set
}

// Pod reads one pod as a set of one, under its controller's name. It is false for a pod that has ended or is ending.
func Pod(pod *corev1.Pod) (model.PodSet, bool) {
	phase := pod.Status.Phase
	if phase == corev1.PodSucceeded || phase == corev1.PodFailed || pod.DeletionTimestamp != nil {
		return model.PodSet{}, false
	}
	set := newPodSet(model.Origin{Ref: getController(pod)}, &pod.ObjectMeta, &pod.Spec)
	_, set.Static = pod.Annotations[corev1.MirrorPodAnnotationKey]
	if set.Count = 1; phase != corev1.PodPending && pod.Spec.NodeName != "" {
		set.Running = 1
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			set.Ready = 1
		}
	}
	return set, true
}

// getController derives the owner of a ReplicaSet from its name, which is its owner's and a hash, so that ReplicaSets need not be listed.
func getController(pod *corev1.Pod) model.Ref {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind == "Node" {
		return model.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
	}
	ref := model.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: pod.Namespace, Name: owner.Name}
	if name, ok := strings.CutSuffix(owner.Name, "-"+pod.Labels["pod-template-hash"]); ok && owner.Kind == "ReplicaSet" {
		ref.Kind, ref.Name = "Deployment", name
	} else if name, ok := strings.CutSuffix(owner.Name, "-"+pod.Labels["rollouts-pod-template-hash"]); ok && owner.Kind == "ReplicaSet" {
		ref.APIVersion, ref.Kind, ref.Name = "argoproj.io/v1alpha1", "Rollout", name
	}
	return ref
}

func newPodSet(origin model.Origin, meta *metav1.ObjectMeta, spec *corev1.PodSpec) model.PodSet {
	set := model.PodSet{
		Origin: origin, Path: templatePaths[formatGroupKind(origin.Ref)], Labels: meta.Labels,
		Version: meta.Labels[versionLabel], NodeLabels: listRequiredNodeLabels(spec),
	}
	hasSeccomp := spec.SecurityContext != nil && spec.SecurityContext.SeccompProfile != nil
	for _, containers := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
		for i := range containers {
			container := &containers[i]
			set.Images = appendUnique(set.Images, container.Image)
			hasSeccomp = hasSeccomp || container.SecurityContext != nil && container.SecurityContext.SeccompProfile != nil
			// Elsewhere such a program belongs to a hosted cluster, which has a version of its own.
			if set.Program == "" && (origin.Namespace == metav1.NamespaceSystem || origin.InChange && origin.Kind == "Pod") {
				set.Program, set.Tag, set.Settings = detectComponent(container)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(meta.Annotations)) {
		// If seccompProfile is set, the annotation is redundant.
		if !hasSeccomp || !strings.Contains(key, "seccomp.security.alpha.kubernetes.io/") {
			set.Annotations = append(set.Annotations, key)
		}
	}
	for i := range spec.Volumes {
		volume := &spec.Volumes[i].VolumeSource
		set.Volumes = appendUnique(set.Volumes, getPluginName(volume))
		if volume.HostPath != nil && strings.HasSuffix(volume.HostPath.Path, ".sock") {
			set.Sockets = appendUnique(set.Sockets, volume.HostPath.Path)
		}
	}
	for _, toleration := range spec.Tolerations {
		if toleration.Effect == "" || toleration.Effect == corev1.TaintEffectNoSchedule {
			set.Tolerates = append(set.Tolerates, toleration.Key)
		}
	}
	return set
}

func appendUnique(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// listRequiredNodeLabels omits a key that only some terms of an affinity require, since any one term is enough.
func listRequiredNodeLabels(spec *corev1.PodSpec) []string {
	keys := slices.Sorted(maps.Keys(spec.NodeSelector))
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return keys
	}
	terms, askedBy := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, map[string]int{}
	for i, term := range terms {
		for _, e := range term.MatchExpressions {
			if askedBy[e.Key] == i && (e.Operator == corev1.NodeSelectorOpIn || e.Operator == corev1.NodeSelectorOpExists) {
				if askedBy[e.Key]++; askedBy[e.Key] == len(terms) {
					keys = appendUnique(keys, e.Key)
				}
			}
		}
	}
	return keys
}

// platformLabels mark what a distribution installs and upgrades by itself.
var platformLabels = []string{"kubernetes.azure.com/managedby", "objectset.rio.cattle.io/hash"}

func detectManager(ref model.Ref, meta *metav1.ObjectMeta) model.Manager {
	isMarked := slices.ContainsFunc(platformLabels, func(key string) bool { return meta.Labels[key] != "" })
	isShipped := isMarked || meta.Labels["addonmanager.kubernetes.io/mode"] == "Reconcile" ||
		strings.HasPrefix(meta.Annotations["meta.helm.sh/release-name"], "rke2-")
	if isShipped && strings.HasSuffix(meta.Namespace, "-system") {
		return model.Manager{Installer: model.ByPlatform}
	}
	installer, name := operator.InstallerOf(ref, meta)
	manager := model.Manager{Installer: installer, Name: name}
	if installer == model.ByHelm {
		manager.Namespace = cmp.Or(meta.Annotations["meta.helm.sh/release-namespace"], meta.Namespace)
	}
	return manager
}
