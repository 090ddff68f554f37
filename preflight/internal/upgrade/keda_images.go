package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// ImageProblem is what the values of KEDA's release would do to one image in an upgrade that keeps them.
type ImageProblem struct {
	Kind  ImageProblemKind
	Image matrix.ChartImage
	// Set is the assignment that prevents it, where there is one that needs no private value.
	Set string
}

// ImageProblemKind classifies an ImageProblem.
type ImageProblemKind int

const (
	// TwoRegistries is the chart's registry before a repository that names its own.
	TwoRegistries ImageProblemKind = iota
	// MovesInMirror is a default repository that changes below the owner's registry.
	MovesInMirror
	// NotMirrored is a new image from the public registry, where the others come from a mirror.
	NotMirrored
	// PinnedTag keeps the installed binary.
	PinnedTag
)

// FindImageProblems checks the keys that KEDA's release has stored against a chart. It needs none of their values.
func FindImageProblems(m *matrix.Matrix, installed model.KEDA, chart matrix.Version) (problems []ImageProblem) {
	if installed.Release == nil || installed.Release.KEDAKey == "" && installed.Release.Chart != model.KEDAChart {
		return nil
	}
	release, prefix := installed.Release, ""
	currentChart, _ := matrix.ParseVersion(release.ChartVersion) // The operator's labels have it too.
	if release.KEDAKey != "" {
		currentChart, prefix = matrix.Version{}, release.KEDAKey+"."
	}
	currentChart = cmp.Or(currentChart, installed.Chart, installed.Version)
	has := func(path string) bool { return slices.Contains(release.ValuePaths, path) }
	isNonEmpty := func(path string) bool { return has(path) && !slices.Contains(release.BlankValuePaths, path) }
	crosses := func(version matrix.Version) bool {
		return currentChart.Compare(version) < 0 && chart.Compare(version) >= 0
	}
	row, _ := m.Chart(chart)
	isMirrored := false
	for _, image := range m.ChartImages(chart) {
		add := func(kind ImageProblemKind, set string) {
			if set != "" {
				set = prefix + image.Key + set
			}
			problems = append(problems, ImageProblem{kind, image, set})
		}
		if has(image.EnabledBy) && !isNonEmpty(image.EnabledBy) {
			continue
		}
		registry, repository := isNonEmpty("global.image.registry") || isNonEmpty(image.Key+".registry"), isNonEmpty(image.Key+".repository")
		// Docker Hub's kedacore has no new images, so ghcr.io before that name is right.
		namesHost := repository && !strings.HasPrefix(installed.Image, "kedacore/")
		switch {
		case crosses(image.RegistryDefault) && namesHost && !registry && !has(image.Key+".registry"):
			add(TwoRegistries, ".registry=")
		case crosses(image.RegistryDefault) && currentChart.Compare(image.RegistryKey) >= 0 && registry && !repository:
			add(MovesInMirror, ".repository="+image.Repository)
		case crosses(image.Since) && isMirrored && !registry && !repository:
			add(NotMirrored, "")
		}
		isMirrored = isMirrored || namesHost && IsMirrored(installed)
		if isNonEmpty(image.Key+".tag") && installed.Version.Compare(cmp.Or(row.AppVersion, chart)) < 0 {
			add(PinnedTag, ".tag=")
		}
	}
	return problems
}

// IsMirrored reports whether an operator's image is from a registry other than KEDA's own.
func IsMirrored(installed model.KEDA) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(installed.Image, "ghcr.io/"), "docker.io/")
	return name != "" && !strings.HasPrefix(name, "kedacore/")
}

// listImageFlags returns the --set flags that prevent the preventable image problems.
func listImageFlags(m *matrix.Matrix, installed model.KEDA, chart matrix.Version) (flags []string) {
	for _, problem := range FindImageProblems(m, installed, chart) {
		if problem.Set != "" {
			flags = append(flags, "--set", problem.Set)
		}
	}
	return flags
}
