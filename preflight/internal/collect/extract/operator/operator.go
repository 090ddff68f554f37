// Package operator recognises KEDA's operator Deployment, whoever installed it and whatever it is called.
package operator

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

const (
	versionLabel = "app.kubernetes.io/version"
	chartLabel   = "helm.sh/chart"
)

var (
	// Mirrors keep the last part of the repository, or flatten the whole path into it.
	operatorImage = regexp.MustCompile(`^(.*kedacore[-_.])?keda(-operator)?(-fips|-amd64|-arm64)?$|^custom-metrics-autoscaler(-rhel\d+)?$`)
	// The binaries that are installed beside the operator, often with its labels.
	otherComponent = regexp.MustCompile(`metrics-?(api)?-?server|adapter|webhook|http-add-?on|olm|autoscaler-operator|proxy`)
	// A rebuild may add a prefix or a suffix to the version, as in keda-2.8.0 or 2.8.0.1.
	releaseInTag = regexp.MustCompile(`(?:^|[-_])v?(2\.\d+\.\d+)`)
	// With a mutable tag, neither the tag nor the version label identifies the version.
	floatingTags = []string{"latest", "main", "master"}
)

// Recognise returns the installation that a Deployment is the operator of.
func Recognise(deployment *appsv1.Deployment) (model.KEDA, bool) {
	container, ok := findOperatorContainer(deployment)
	if !ok {
		return model.KEDA{}, false
	}
	keda := model.KEDA{
		Namespace:       deployment.Namespace,
		Name:            deployment.Name,
		Image:           container.Image,
		Version:         detectVersion(parseImage(container.Image), deployment),
		WatchNamespaces: listWatchedNamespaces(container, deployment.Namespace),
		Tokens:          readTokenPolicy(container, deployment.Spec.Template.Spec.Volumes),
		Health:          getHealth(deployment),
	}
	for _, variable := range container.Env {
		switch variable.Name {
		case "KEDA_CLUSTER_OBJECT_NAMESPACE":
			keda.ObjectNamespace = variable.Value
		case "KEDA_RESTRICT_SECRET_ACCESS":
			keda.RestrictsSecrets = strings.EqualFold(variable.Value, "true")
		}
	}
	if chart, ok := strings.CutPrefix(deployment.Labels[chartLabel], "keda-"); ok {
		keda.Chart, _ = matrix.ParseVersion(chart) // Another chart's label leaves it zero.
	}
	keda.Installer, keda.Owner = detectInstaller(deployment, container.Image)
	return keda, true
}

func getHealth(deployment *appsv1.Deployment) model.Health {
	status := deployment.Status
	switch {
	case deployment.Spec.Replicas != nil && *deployment.Spec.Replicas == 0:
		return model.ScaledToZero
	case status.ReadyReplicas > 0:
		return model.Running
	case status.ObservedGeneration > 0, status.Replicas > 0, status.UnavailableReplicas > 0, len(status.Conditions) > 0:
		return model.NotReady
	}
	return ""
}

func findOperatorContainer(deployment *appsv1.Deployment) (corev1.Container, bool) {
	containers := deployment.Spec.Template.Spec.Containers
	for _, container := range containers {
		binary := getBinaryName(container)
		if binary == "keda" || operatorImage.MatchString(parseImage(container.Image).name) && !otherComponent.MatchString(binary) {
			return container, true
		}
	}
	labelled := deployment.Labels["app"] == "keda-operator" || deployment.Labels["app.kubernetes.io/name"] == "keda-operator"
	if !labelled {
		return corev1.Container{}, false
	}
	candidates := slices.DeleteFunc(slices.Clone(containers), func(container corev1.Container) bool {
		return otherComponent.MatchString(container.Name + " " + getBinaryName(container) + " " + parseImage(container.Image).name)
	})
	if len(candidates) == 0 {
		return corev1.Container{}, false
	}
	// A sidecar may come first, and its tag is not KEDA's version.
	named := slices.IndexFunc(candidates, func(container corev1.Container) bool {
		return strings.Contains(container.Name, "keda") || strings.Contains(container.Name, "operator")
	})
	return candidates[max(0, named)], true
}

func getBinaryName(container corev1.Container) string {
	if len(container.Command) == 0 {
		return ""
	}
	return path.Base(container.Command[0])
}

func detectVersion(image image, deployment *appsv1.Deployment) matrix.Version {
	if version, err := matrix.ParseVersion(image.tag); err == nil {
		return version
	}
	if release := releaseInTag.FindStringSubmatch(image.tag); release != nil {
		version, _ := matrix.ParseVersion(release[1]) // Numbers too long for a version leave it unknown.
		return version
	}
	if slices.Contains(floatingTags, image.tag) && !image.pinned {
		return matrix.Version{}
	}
	label := cmp.Or(deployment.Labels[versionLabel], deployment.Spec.Template.Labels[versionLabel])
	version, _ := matrix.ParseVersion(label) // Without a usable label the version is unknown.
	return version
}

func listWatchedNamespaces(container corev1.Container, operatorNamespace string) []string {
	for _, variable := range container.Env {
		switch {
		case variable.Name != "WATCH_NAMESPACE":
		case variable.ValueFrom != nil && variable.ValueFrom.FieldRef != nil && variable.ValueFrom.FieldRef.FieldPath == "metadata.namespace":
			return []string{operatorNamespace}
		default:
			return strings.FieldsFunc(variable.Value, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
		}
	}
	return nil
}
