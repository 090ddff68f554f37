package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	labelsPath      = []string{"metadata", "labels"}
	annotationsPath = []string{"metadata", "annotations"}
	selectorPath    = []string{"spec", "selector", "matchLabels"}
	podLabelsPath   = []string{"spec", "template", "metadata", "labels"}
)

// metadataRule returns the check of the entries of the map that is being read, or nil.
func (r *reader) metadataRule() func(key, value string) {
	switch {
	case slices.Equal(r.path, labelsPath):
		return r.checkLabel
	case slices.Equal(r.path, annotationsPath):
		return func(key, _ string) { r.reportFirst(invalidKey, content.IsLabelKey(strings.ToLower(key))) }
	case slices.Equal(r.path, selectorPath):
		return func(key, value string) { r.selector = append(r.selector, key+"="+value) }
	case slices.Equal(r.path, podLabelsPath):
		return func(key, value string) {
			r.podLabels = append(r.podLabels, key+"="+value)
			r.checkLabel(key, value)
		}
	}
	return nil
}

// checkDataKey validates the key that is being read, if it is one of a ConfigMap or a Secret.
func (r *reader) checkDataKey(key string) {
	if len(r.path) == 2 && (r.path[0] == "data" || r.path[0] == "stringData" || r.path[0] == "binaryData") && !isPlainName(key) {
		r.reportFirst(invalidName, validation.IsConfigMapKey(key))
	}
}

func (r *reader) checkLabel(key, value string) {
	if !isPlainName(key) {
		r.reportFirst(invalidKey, content.IsLabelKey(key))
	}
	if !isPlainName(value) {
		r.reportFirst(invalidValue, content.IsLabelValue(value))
	}
}

func (r *reader) reportFirst(template message.Template[message.External], violations []string) {
	if len(violations) > 0 {
		violation, _, _ := strings.Cut(violations[0], " (e.g.")
		r.report(Problem{Description: template.With(message.External(violation))})
	}
}

// isPlainName avoids a regular expression for the usual name. It is true only of a DNS label.
func isPlainName(name string) bool {
	isInvalid := func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' }
	return name != "" && len(name) <= validation.DNS1123LabelMaxLength &&
		name[0] != '-' && name[len(name)-1] != '-' && !strings.ContainsFunc(name, isInvalid)
}

// A CronJob's name leaves room for the suffix of its Jobs.
const longestCronJobName = 52

func (r *reader) checkName(ref model.Ref) {
	r.path = append(r.path[:0], "metadata", "name")
	switch {
	case ref.Is("batch", "CronJob") && len(ref.Name) > longestCronJobName:
		r.reportFirst(invalidName, []string{validation.MaxLenError(longestCronJobName)})
	case ref.Name == "" || isPlainName(ref.Name):
	case ref.Is("", "Service"), ref.Is("", "Namespace"):
		r.reportFirst(invalidName, validation.IsDNS1123Label(ref.Name))
	case r.requiresSubdomainName(ref):
		r.reportFirst(invalidName, validation.IsDNS1123Subdomain(ref.Name))
	default:
		r.reportFirst(invalidName, content.IsPathSegmentName(ref.Name))
	}
}

// requiresSubdomainName is true for the built-in kinds whose names are DNS subdomains, and for the groups that are known to be CRDs.
// Another group may be an aggregated API, which has its own rule.
func (s Server) requiresSubdomainName(ref model.Ref) bool {
	switch group := ref.Group(); group {
	case "":
		return ref.Kind != "Event"
	case "apps", "batch", "autoscaling", "scheduling.k8s.io", "admissionregistration.k8s.io", "keda.sh":
		return true
	case "networking.k8s.io":
		return ref.Kind != "IPAddress"
	case "storage.k8s.io":
		return ref.Kind == "StorageClass"
	default:
		return s.Matrix.GroupSchema(group) != nil
	}
}

func (r *reader) checkSelector() {
	if len(r.podLabels) == 0 || len(r.problems) > 0 {
		return
	}
	slices.Sort(r.podLabels)
	for _, label := range r.selector {
		if _, found := slices.BinarySearch(r.podLabels, label); !found {
			r.path = podLabelsPath
			r.report(Problem{Description: selectorMismatch})
			return
		}
	}
}
