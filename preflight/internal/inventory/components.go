package inventory

import (
	"slices"
	"strconv"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// ExtraInstallation is a workload that runs a matrix.ExtraComponent, such as a database.
type ExtraInstallation struct {
	Name     string
	Workload model.PodSet
	Image    string
	// Version is zero if the image's tag is no version.
	Version matrix.Version
}

// IsLongRunning reports whether ref is a Deployment, a DaemonSet or a StatefulSet.
func IsLongRunning(ref model.Ref) bool {
	return ref.Kind == "Deployment" || ref.Kind == "DaemonSet" || ref.Kind == "StatefulSet"
}

// RunsImage reports whether the repository of one of the workload's images ends in one of suffixes.
func RunsImage(workload model.PodSet, suffixes []string) bool {
	return findImage(workload, suffixes) != ""
}

func findImage(workload model.PodSet, suffixes []string) string {
	reference, _ := lists.Find(workload.Images, func(reference string) bool { return MatchesImage(reference, suffixes) })
	return reference
}

// MatchesImage reports whether the repository of an image reference ends in one of suffixes.
func MatchesImage(reference string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		// The substring test avoids parsing most references.
		lastWord := suffix[strings.LastIndexAny(suffix, "/-_")+1:]
		return strings.Contains(reference, lastWord) && hasRepositorySuffix(image.Normalize(reference).Repository, suffix)
	})
}

// FindExtraComponents returns one installation for each workload and component.
func FindExtraComponents(m *matrix.Matrix, workloads []model.PodSet) []ExtraInstallation {
	var found []ExtraInstallation
	for _, workload := range workloads {
		if !IsLongRunning(workload.Ref) {
			continue
		}
		for _, component := range m.ExtraComponents() {
			if text := findImage(workload, component.Images); text != "" {
				found = append(found, ExtraInstallation{component.Name, workload, text, parseTag(image.Normalize(text).Tag)})
			}
		}
	}
	return found
}

// parseTag also accepts a major version alone, as in 17 or 17-alpine.
func parseTag(tag string) matrix.Version {
	if version, err := matrix.ParseVersion(tag); err == nil {
		return version
	}
	prefix, _, _ := strings.Cut(tag, "-")
	major, err := strconv.ParseUint(prefix, 10, 8)
	if err != nil {
		return matrix.Version{}
	}
	return matrix.Version{Major: int(major)}
}
