package inventory

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Installation is an add-on in the cluster or in the change.
type Installation struct {
	AddOn matrix.AddOn
	// Workload is the first that runs its image, or an item of ListVersionCRDs.
	Workload model.PodSet
	Image    string
	// Version is zero when neither the image's tag nor a label gives it.
	Version matrix.Version
}

// FindAddOns finds each add-on once for each namespace and version. It omits those that the platform manages.
func FindAddOns(m *matrix.Matrix, workloads []model.PodSet) []Installation {
	if len(workloads) == 0 {
		return nil
	}
	type installationKey struct {
		name, namespace string
		version         matrix.Version
	}
	var found []Installation
	addOns, addOnOf, seen := m.AddOns(), map[string]int{}, map[installationKey]bool{}
	add := func(installation Installation) {
		key := installationKey{installation.AddOn.Name, installation.Workload.Namespace, installation.Version}
		if !seen[key] {
			seen[key] = true
			found = append(found, installation)
		}
	}
	for _, workload := range workloads {
		if crd.Is(workload.Ref) {
			addOn, _ := lists.Find(addOns, func(addOn matrix.AddOn) bool { return isVersionCRD(addOn, workload.Ref) })
			version, _ := matrix.ParseVersion(workload.Version) // The zero version is unknown.
			add(Installation{AddOn: addOn, Workload: workload, Version: version})
		}
		// A Job or a bare pod may use an add-on's image only for its command-line tool.
		if !IsLongRunning(workload.Ref) {
			continue
		}
		for _, text := range workload.Images {
			index, known := addOnOf[text]
			if !known {
				index = slices.IndexFunc(addOns, func(a matrix.AddOn) bool { return MatchesImage(text, a.Images) })
				addOnOf[text] = index
			}
			if index < 0 || workload.Manager.Installer == model.ByPlatform || isAuxiliary(addOns[index], workload) {
				continue
			}
			version := detectVersion(addOns[index], image.Normalize(text), workload.Version)
			add(Installation{AddOn: addOns[index], Workload: workload, Image: text, Version: version})
		}
	}
	slices.SortStableFunc(found, func(a, b Installation) int {
		byNamespace := cmp.Compare(a.Workload.Namespace, b.Workload.Namespace)
		return cmp.Or(cmp.Compare(a.AddOn.Name, b.AddOn.Name), byNamespace, a.Version.Compare(b.Version))
	})
	return found
}

func isAuxiliary(addOn matrix.AddOn, workload model.PodSet) bool {
	return slices.ContainsFunc(addOn.AuxiliaryLabels, func(label string) bool {
		key, expected, hasValue := strings.Cut(label, "=")
		value, exists := workload.Labels[key]
		return exists && (!hasValue || value == expected)
	})
}

var flattenPath = strings.NewReplacer("/", "-", "_", "-")

// hasRepositorySuffix also matches a mirror, which retains the end of a repository or joins its path into one name.
// A suffix with no slash must equal the base name, or custom-metrics-server would count as metrics-server.
func hasRepositorySuffix(repository, end string) bool {
	if !strings.Contains(end, "/") {
		return strings.TrimPrefix(path.Base(repository), "mirrored-") == end
	}
	return strings.HasSuffix("-"+flattenPath.Replace(repository), "-"+flattenPath.Replace(end))
}

func detectVersion(addOn matrix.AddOn, image image.Normalized, label string) matrix.Version {
	tag, err := matrix.ParseVersion(image.Tag)
	labelled, _ := matrix.ParseVersion(label) // Without a usable label the version is unknown.
	switch {
	// A mutable tag does not identify the version, and the version label may be outdated.
	case err != nil && !image.Pinned && slices.Contains([]string{"latest", "main", "master", "stable"}, image.Tag):
		return matrix.Version{}
	case err != nil:
		return labelled
	}
	newest := addOn.Versions[len(addOn.Versions)-1]
	if newest.Tag.IsZero() {
		return tag
	}
	for _, row := range addOn.Versions {
		if row.Tag.CompareMinor(tag) == 0 {
			return row.Version
		}
	}
	// The image's minor increases with the project's minor.
	return matrix.Version{
		Major: max(0, newest.Version.Major+tag.Major-newest.Tag.Major),
		Minor: max(0, newest.Version.Minor+tag.Minor-newest.Tag.Minor),
	}
}

// OverrideVersions returns installations with the specified versions. An add-on that has no installation gets one with no workload.
func OverrideVersions(m *matrix.Matrix, installations []Installation, versions map[string]matrix.Version) []Installation {
	installations = slices.Clone(installations)
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if !slices.ContainsFunc(installations, func(each Installation) bool { return each.AddOn.Name == name }) {
			addOn, _ := m.AddOn(name) // The flags were validated.
			installations = append(installations, Installation{AddOn: addOn})
		}
	}
	for i, each := range installations {
		installations[i].Version = cmp.Or(versions[each.AddOn.Name], each.Version)
	}
	return installations
}
