package controller

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

const argoCDChart = "argo-cd"

// wildcard replaces an open part of a version range, so that the result is the range's upper bound.
const wildcard = 999

var versionRange = regexp.MustCompile(`^([~^]?)v?(\d+)(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?$`)

// parseUpperBound returns the highest version that an exact version, or a range such as 7.x, ~7.7.1 or ^7.1.0, allows.
// It returns zero for any other text.
func parseUpperBound(constraint string) matrix.Version {
	parts := versionRange.FindStringSubmatch(strings.TrimSpace(constraint))
	if parts == nil {
		return matrix.Version{}
	}
	isOpen := func(part string) bool { return strings.Trim(part, "xX*") == "" }
	operator, major, minor, patch := parts[1], parts[2], parts[3], parts[4]
	switch {
	case operator == "^" || isOpen(minor):
		bound, _ := matrix.ParseVersion(major + ".1")
		bound.Minor, bound.Patch = wildcard, wildcard
		return bound
	case operator == "~" || isOpen(patch):
		bound, _ := matrix.ParseVersion(major + "." + minor)
		bound.Patch = wildcard
		return bound
	}
	bound, _ := matrix.ParseVersion(major + "." + minor + "." + patch)
	return bound
}

// parseRelease returns the release that a version or a range selects, or zero if the range leaves the minor open.
func parseRelease(constraint string) matrix.Version {
	bound := parseUpperBound(constraint)
	switch {
	case bound.Minor == wildcard:
		return matrix.Version{}
	case bound.Patch == wildcard:
		return bound.WithoutPatch()
	}
	return bound
}

func newFluxControllers(release matrix.Version) []model.Controller {
	var controllers []model.Controller
	for _, name := range model.FluxControllers {
		controllers = append(controllers, model.Controller{Name: name, Release: release})
	}
	return controllers
}

var (
	argoCDManifestsURL = regexp.MustCompile(`argoproj/argo-cd\b.*/manifests\b`)
	fluxManifestsURL   = regexp.MustCompile(`fluxcd/(flux2\b.*/(manifests|install\.yaml)|flux-manifests)\b`)
	versionInURL       = regexp.MustCompile(`[/=](v\d+\.\d+\.\d+)\b`)
)

// InstalledByURL returns the controllers that the URL of upstream's install manifests pins to a release.
func InstalledByURL(url string) []model.Controller {
	match := versionInURL.FindStringSubmatch(url)
	switch {
	case match == nil:
		return nil
	case argoCDManifestsURL.MatchString(url):
		return []model.Controller{{Name: model.ArgoCDController, Release: parseRelease(match[1])}}
	case fluxManifestsURL.MatchString(url):
		return newFluxControllers(parseRelease(match[1]))
	}
	return nil
}

// InstalledByChart returns the controller that a version, or a version range, of argoproj/argo-helm's chart installs.
func InstalledByChart(m *matrix.Matrix, repository, chart, version string) []model.Controller {
	// Other publishers number their argo-cd charts differently.
	if path.Base(cmp.Or(chart, repository)) != argoCDChart || strings.Contains(repository, "bitnami") {
		return nil
	}
	release := m.ControllerReleaseOfChart(model.ArgoCDController, parseUpperBound(version))
	if release.IsZero() {
		return nil
	}
	return []model.Controller{{Name: model.ArgoCDController, Release: release}}
}

// InstalledBy returns the controllers that the source of an Application, a HelmRelease or an OCIRepository installs.
func InstalledBy(m *matrix.Matrix, object *model.Object) []model.Controller {
	if object.Kind != "Application" && object.Kind != "HelmRelease" && object.Kind != "OCIRepository" {
		return nil
	}
	if !bytes.Contains(object.JSON, []byte(argoCDChart)) && !bytes.Contains(object.JSON, []byte("flux-manifests")) {
		return nil
	}
	spec := jsontree.Map(object.Map(), "spec")
	getString := func(value any, pointer string) string {
		text, _ := jsontree.At(value, pointer).(string)
		return text
	}
	switch object.Group() {
	case model.FluxHelmGroup:
		chart := jsontree.At(spec, "/chart/spec")
		return InstalledByChart(m, getString(chart, "/sourceRef/name"), getString(chart, "/chart"), getString(chart, "/version"))
	case model.FluxSourceGroup:
		url, version := getString(spec, "/url"), cmp.Or(getString(spec, "/ref/semver"), getString(spec, "/ref/tag"))
		return append(InstalledByURL(url+"/"+version), InstalledByChart(m, url, "", version)...)
	}
	var controllers []model.Controller
	for _, source := range append(jsontree.List(spec, "sources"), spec["source"]) {
		url, chart, revision := getString(source, "/repoURL"), getString(source, "/chart"), getString(source, "/targetRevision")
		if chart != "" || strings.HasPrefix(url, "oci://") {
			controllers = append(controllers, InstalledByChart(m, url, chart, revision)...)
		} else {
			controllers = append(controllers, InstalledByURL(url+"/"+revision+"/"+getString(source, "/path"))...)
		}
	}
	return controllers
}
