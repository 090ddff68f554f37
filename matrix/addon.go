package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// AddOn is a project whose maintainers publish the Kubernetes versions that each of its versions supports.
type AddOn struct {
	Name string `yaml:"name" json:"name"`
	// Images are the last parts of the repositories of its main image, such as istio/pilot.
	// An empty list, unlike nil, declares an add-on that has no workload.
	Images []string `yaml:"images" json:"images"`
	// VersionCRD identifies an add-on that has no workload.
	VersionCRD VersionCRD `yaml:"versionCRD" json:"versionCRD,omitzero"`
	// Claim is the maintainers' term for a window: supported or tested.
	Claim string `yaml:"claim" json:"claim"`
	// Retired is the month, as YYYY-MM, in which the project ended.
	Retired string `yaml:"retired" json:"retired,omitempty"`
	// OneMinorAtATime is set if its maintainers document that an upgrade should skip no minor.
	OneMinorAtATime bool `yaml:"oneMinorAtATime" json:"oneMinorAtATime,omitempty"`
	// SkippingWarns is set with OneMinorAtATime if that is only a recommendation. A plan follows it, and a check warns.
	SkippingWarns bool `yaml:"skippingWarns" json:"skippingWarns,omitempty"`
	// AuxiliaryLabels are pod labels, as KEY or KEY=VALUE, of workloads that use one of Images and are not an installation,
	// such as the proxies that an operator creates.
	AuxiliaryLabels []string `yaml:"auxiliaryLabels" json:"auxiliaryLabels,omitempty"`
	// Chart names its Helm chart in Repository, which is an https:// or oci:// URL.
	Chart      string `yaml:"chart" json:"chart,omitempty"`
	Repository string `yaml:"repository" json:"repository,omitempty"`
	// Advice is shown with every upgrade.
	Advice string `yaml:"advice" json:"advice,omitempty"`
	// ReleaseNotes is the URL of a release's notes, with {version} in place of MAJOR.MINOR.PATCH.
	ReleaseNotes string `yaml:"releaseNotes" json:"releaseNotes,omitempty"`
	// Versions are oldest first.
	Versions []AddOnVersion `yaml:"versions" json:"versions"`
	Source   string         `yaml:"source" json:"source"`
}

// VersionCRD is a CustomResourceDefinition that has the version of its add-on in an annotation.
type VersionCRD struct {
	Name       string `yaml:"name" json:"name"`
	Annotation string `yaml:"annotation" json:"annotation"`
}

// AddOnVersion is a minor of an add-on or, where a patch widened the window, that patch and those after it.
type AddOnVersion struct {
	Version Version `yaml:"version" json:"version"`
	// Min and Max are minors of Kubernetes. Max is zero if the maintainers specify no maximum.
	Min Version `yaml:"min" json:"min"`
	Max Version `yaml:"max" json:"max,omitzero"`
	// Release is the patch to upgrade to, and Chart the version of the chart that installs it.
	Release Version `yaml:"release" json:"release,omitzero"`
	Chart   Version `yaml:"chart" json:"chart,omitzero"`
	// Tag is the minor in the image's tag, where that is not Version.
	Tag Version `yaml:"tag" json:"tag,omitzero"`
	// From is the oldest version that may be upgraded to this one, or past it.
	From Version `yaml:"from" json:"from,omitzero"`
	// Migration describes the manual steps of an upgrade to this version.
	Migration string `yaml:"migration" json:"migration,omitempty"`
	// MigrateCRDs are the CRDs from which this version removes an API version that status.storedVersions can list.
	MigrateCRDs []string `yaml:"migrateCRDs" json:"migrateCRDs,omitempty"`

	// storageFrom is the From of the version's StorageMigration.
	storageFrom Version
}

// Row returns the row that applies to a release.
func (a AddOn) Row(release Version) (AddOnVersion, bool) {
	return findLast(a.Versions, func(row AddOnVersion) bool {
		return row.Version.CompareMinor(release) == 0 && (row.Version.Compare(release) <= 0 || !release.HasPatch)
	})
}

// Contains reports whether the minor of kubernetes is in the row's window.
func (v AddOnVersion) Contains(kubernetes Version) bool { return v.distanceTo(kubernetes) == 0 }

// Window gives "1.26–1.28", or "1.26 and later".
func (v AddOnVersion) Window() string {
	if v.Max.IsZero() {
		return v.Min.String() + " and later"
	}
	return Window{v.Min, v.Max}.String()
}

func (v AddOnVersion) distanceTo(kubernetes Version) int {
	if v.Max.IsZero() {
		return max(0, v.Min.Minor-kubernetes.Minor)
	}
	return Window{v.Min, v.Max}.distanceTo(kubernetes)
}

// A row without images adds versions to the add-on of its name, and so replaces nothing.
func (a AddOn) key() string {
	if a.Images == nil && len(a.Versions) > 0 {
		return a.Name + " " + a.Versions[0].Version.String()
	}
	return a.Name
}

func (a AddOn) validate() error {
	hasSameName := func(other AddOn) bool { return other.Name == a.Name }
	switch {
	case a.Name == "" || strings.ContainsFunc(a.Name, func(r rune) bool { return r <= ' ' }):
		return errors.New("name must be one word, such as cert-manager")
	case slices.Contains([]string{"keda", "kubernetes", nodes}, a.Name):
		return fmt.Errorf("%s is a component of every plan, and cannot name an add-on", a.Name)
	case slices.Contains(a.Images, "") || a.Images == nil && !slices.ContainsFunc(addOnTable.embedded(), hasSameName):
		return errors.New("images must list the end of each repository that the add-on is pulled from, such as acme/operator")
	case a.Claim != "" && a.Claim != "supported" && a.Claim != "tested":
		return errors.New("claim must be supported or tested")
	case (a.Chart == "") != (a.Repository == ""):
		return errors.New("chart and repository go together")
	case (a.VersionCRD.Name == "") != (a.VersionCRD.Annotation == ""):
		return errors.New("versionCRD needs name and annotation")
	case len(a.Versions) == 0:
		return errors.New("versions must list at least one version with its window")
	}
	for _, row := range a.Versions {
		switch {
		case row.Version.IsZero() || row.Min.IsZero() || !row.Max.IsZero() && row.Min.CompareMinor(row.Max) > 0:
			return errors.New("each of versions needs a version and a min, with min not above max")
		case !row.Release.IsZero() && row.Release.CompareMinor(row.Version) != 0:
			return fmt.Errorf("release %s is not a patch of %s", row.Release, row.Version)
		}
	}
	return validateSource(a.Source)
}

var addOnTable = newTable[AddOn]("addons")

// AddOns returns every add-on.
func (m *Matrix) AddOns() []AddOn {
	var all []AddOn
	for _, row := range addOnTable.rows(m) {
		index := slices.IndexFunc(all, func(a AddOn) bool { return a.Name == row.Name })
		if index < 0 {
			index, all = len(all), append(all, row)
		}
		// Of two rows for one version, the later takes precedence.
		versions := slices.Concat(row.Versions, all[index].Versions)
		slices.SortStableFunc(versions, func(a, b AddOnVersion) int { return a.Version.Compare(b.Version) })
		all[index].Versions = slices.CompactFunc(versions, func(a, b AddOnVersion) bool { return a.Version.Compare(b.Version) == 0 })
		all[index].Claim = cmp.Or(all[index].Claim, "supported")
	}
	for _, addOn := range all {
		addOn.addStorageMigrations(m.StorageMigrations())
	}
	return all
}

// AddOn returns the add-on with a name.
func (m *Matrix) AddOn(name string) (AddOn, bool) {
	return findLast(m.AddOns(), func(a AddOn) bool { return a.Name == name })
}

// FormatReleaseNotesURL returns the URL of the notes of release, or "" if the matrix has none.
func (a AddOn) FormatReleaseNotesURL(release Version) string {
	release.HasPatch = true
	return strings.ReplaceAll(a.ReleaseNotes, "{version}", release.String())
}
