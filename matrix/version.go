package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Version is a release of KEDA, of its chart or of Kubernetes, without any vendor suffix.
// The zero Version means "none".
type Version struct {
	Major, Minor, Patch int
	// HasPatch is false when only a minor, such as 1.30, was named.
	HasPatch bool
}

var versionSyntax = regexp.MustCompile(`^[vV]?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,6}))?(?:\+|[-+_][0-9A-Za-z][0-9A-Za-z.+_-]*)?$`)

// ParseVersion reads "1.30", "v2.17.3" and vendor forms such as "v1.27.3-gke.100",
// "v1.26.4+k3s1" and "1.22+". The suffix is dropped, so it never affects a comparison.
func ParseVersion(text string) (Version, error) {
	parts := versionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf("%q is not a version: write MAJOR.MINOR or MAJOR.MINOR.PATCH", text)
	}
	// The syntax admits only short runs of digits, and an absent patch reads as 0.
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	patch, _ := strconv.Atoi(parts[3])
	if major == 0 && minor == 0 && patch == 0 {
		return Version{}, fmt.Errorf("%q is not a released version: name one such as 1.30", text)
	}
	return Version{Major: major, Minor: minor, Patch: patch, HasPatch: parts[3] != ""}, nil
}

// IsZero reports whether v names no version.
func (v Version) IsZero() bool { return v == Version{} }

// WithoutPatch returns v's minor release, such as 1.26 for 1.26.4.
func (v Version) WithoutPatch() Version { return Version{Major: v.Major, Minor: v.Minor} }

// NextMinor returns the minor release after v.
func (v Version) NextMinor() Version { return Version{Major: v.Major, Minor: v.Minor + 1} }

// Compare orders versions. An absent patch counts as 0.
func (v Version) Compare(other Version) int {
	return cmp.Or(v.CompareMinor(other), cmp.Compare(v.Patch, other.Patch))
}

// CompareMinor orders versions by major and minor alone.
func (v Version) CompareMinor(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor))
}

// String gives "1.26" or "1.26.4", and "" for the zero Version.
func (v Version) String() string {
	switch {
	case v.IsZero():
		return ""
	case v.HasPatch:
		return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch)
	default:
		return fmt.Sprintf("%d.%d", v.Major, v.Minor)
	}
}

// MarshalText writes the version as String does.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads the version from its text, so that an unquoted 1.30 is never the number 1.3.
func (v *Version) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*v = Version{}
		return nil
	}
	*v, err = ParseVersion(string(text))
	return err
}

// covers reports whether release is v, or a patch of the minor that v names.
func (v Version) covers(release Version) bool {
	return v.CompareMinor(release) == 0 && (!v.HasPatch || v.Patch == release.Patch)
}
