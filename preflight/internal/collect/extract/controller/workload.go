// Package controller detects the release and the feature gates of Argo CD and Flux from the objects that run or install them.
package controller

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/model"
)

const (
	versionLabel = "app.kubernetes.io/version"
	partOfLabel  = "app.kubernetes.io/part-of"
)

// Workload is what a Deployment or a StatefulSet specifies of the controller that it runs.
type Workload struct {
	name string
	// tag and label are zero when the image tag or app.kubernetes.io/version is not a version.
	tag, label   matrix.Version
	featureGates map[string]bool
}

// The last part of Argo CD's image name, also in a mirror that flattens paths.
var argoCDImage = regexp.MustCompile(`(^|[-_])argo-?cd$`)

// ParseWorkload returns nil unless one of the containers is Argo CD or a Flux controller.
func ParseWorkload(labels map[string]string, containers []corev1.Container) *Workload {
	for _, container := range containers {
		reference := image.Parse(container.Image)
		name := findControllerName(reference, labels)
		if name == "" {
			continue
		}
		workload := &Workload{name: name, featureGates: parseFeatureGates(strings.Join(slices.Concat(container.Command, container.Args), " "))}
		workload.tag, _ = matrix.ParseVersion(reference.Tag)
		// The label of any other chart is that chart's version.
		if partOf := labels[partOfLabel]; partOf == "flux" || partOf == "argocd" {
			workload.label, _ = matrix.ParseVersion(labels[versionLabel])
		}
		return workload
	}
	return nil
}

func findControllerName(reference image.Reference, labels map[string]string) string {
	base := path.Base(reference.Name)
	if argoCDImage.MatchString(base) {
		return model.ArgoCDController
	}
	// Other projects also have a helm-controller.
	isFlux := strings.Contains(reference.Name, "flux") || labels[partOfLabel] == "flux"
	for _, name := range model.FluxControllers {
		if isFlux && strings.HasSuffix(base, name) {
			return name
		}
	}
	return ""
}

// Resolve converts the workload's versions to a release. The image tag takes precedence over the label.
func (w *Workload) Resolve(m *matrix.Matrix) model.Controller {
	release := w.tag
	switch {
	case w.tag.IsZero():
		release = w.label
	case w.name != model.ArgoCDController:
		// Only the label has Flux's patch version.
		release = m.ControllerReleaseOfTag(w.name, w.tag)
		if release.IsZero() || release.CompareMinor(w.label) == 0 {
			release = w.label
		}
	}
	return model.Controller{Name: w.name, Release: release, FeatureGates: w.featureGates, HasWorkload: true}
}

var featureGatesFlag = regexp.MustCompile(`--feature-gates[= ]["']?([\w=,]+)`)

// parseFeatureGates merges every --feature-gates flag in text. The last value of a gate takes precedence.
func parseFeatureGates(text string) map[string]bool {
	var gates map[string]bool
	for _, flag := range featureGatesFlag.FindAllStringSubmatch(text, -1) {
		for pair := range strings.SplitSeq(flag[1], ",") {
			name, value, _ := strings.Cut(pair, "=")
			enabled, err := strconv.ParseBool(value)
			if err != nil {
				continue
			}
			if gates == nil {
				gates = map[string]bool{}
			}
			gates[name] = enabled
		}
	}
	return gates
}

// DefinedBy returns the controllers that a Deployment, a StatefulSet or a FluxInstance defines.
func DefinedBy(m *matrix.Matrix, object *model.Object) []model.Controller {
	if object.Is("fluxcd.controlplane.io", "FluxInstance") {
		return parseFluxInstance(object)
	}
	if !object.Is("apps", "Deployment") && !object.Is("apps", "StatefulSet") {
		return nil
	}
	if !bytes.Contains(object.JSON, []byte("argo")) && !bytes.Contains(object.JSON, []byte("flux")) {
		return nil
	}
	var fields appsv1.Deployment // A StatefulSet has the same metadata and template.
	_ = object.Decode(&fields)   // A check reports a malformed object.
	if workload := ParseWorkload(fields.Labels, fields.Spec.Template.Spec.Containers); workload != nil {
		return []model.Controller{workload.Resolve(m)}
	}
	return nil
}
