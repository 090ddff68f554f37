package matrix

import (
	"cmp"
	"fmt"
)

// FindUpgrade returns the row to upgrade to from release on kubernetes: the oldest later row whose window contains kubernetes
// or, without one, the newest later row whose window ends closest below it. The result is false if no upgrade comes closer.
func (a AddOn) FindUpgrade(release, kubernetes Version) (AddOnVersion, bool) {
	current, known := a.Row(release)
	var best AddOnVersion
	for _, row := range a.Versions {
		switch {
		case row.Version.Compare(release) <= 0 || row.Min.CompareMinor(kubernetes) > 0:
		case row.Contains(kubernetes):
			return row, true
		case known && row.distanceTo(kubernetes) >= current.distanceTo(kubernetes):
		case best.Version.IsZero() || row.distanceTo(kubernetes) <= best.distanceTo(kubernetes):
			best = row
		}
	}
	return best, !best.Version.IsZero()
}

// ResolveRelease returns version if it has a patch or the matrix names none, and otherwise the patch to upgrade to.
func (a AddOn) ResolveRelease(version Version) Version {
	if row, _ := a.Row(version); !version.HasPatch {
		return cmp.Or(row.Release, version)
	}
	return version
}

// SkipReason is why an upgrade should install an intermediate version.
type SkipReason int

// The values of SkipReason.
const (
	// NotSkipped means that the direct upgrade is supported.
	NotSkipped SkipReason = iota
	// SkipsRequired and SkipsRecommended follow the maintainers' documentation.
	SkipsRequired
	SkipsRecommended
	// SkipsStorageVersion means that the target removes, from a CRD that may be installed, the version in which its objects are stored.
	SkipsStorageVersion
)

// FindSkippedVersion returns the first version that an upgrade between two releases should install on the way, for the strongest reason.
func (a AddOn) FindSkippedVersion(from, to Version) (Version, SkipReason) {
	nextMinor, skipsMinor := a.findSkippedMinor(from, to)
	if skipsMinor && !a.SkippingWarns {
		return nextMinor, SkipsRequired
	}
	isCrossed := func(row AddOnVersion) bool {
		return row.Version.CompareMinor(from) > 0 && row.Version.CompareMinor(to) <= 0
	}
	for _, row := range a.Versions {
		if isCrossed(row) && from.Compare(row.From) < 0 {
			return row.From, SkipsRequired
		}
	}
	for _, row := range a.Versions {
		if isCrossed(row) && from.Compare(row.storageFrom) < 0 {
			return row.storageFrom, SkipsStorageVersion
		}
	}
	if skipsMinor {
		return nextMinor, SkipsRecommended
	}
	return Version{}, NotSkipped
}

func (a AddOn) findSkippedMinor(from, to Version) (Version, bool) {
	if !a.OneMinorAtATime {
		return Version{}, false
	}
	if from.Major == to.Major && to.Minor > from.Minor+1 {
		return from.NextMinor(), true
	}
	for _, row := range a.Versions {
		if row.Version.CompareMinor(from) > 0 && row.Version.CompareMinor(to) < 0 {
			return row.Version.WithoutPatch(), true
		}
	}
	return Version{}, false
}

// resolveTarget returns the release at which a plan from installed to target ends. It is zero if target is.
func (a AddOn) resolveTarget(installed, target Version) (Version, error) {
	_, isKnown := a.Row(target)
	switch {
	case target.IsZero():
		return target, nil
	case target.covers(installed):
		return installed, nil
	case !isKnown:
		return target, fmt.Errorf("%s %s is %w", a.Name, target, ErrNotCovered)
	case target.Compare(installed) < 0:
		return target, fmt.Errorf("%s %s is older than the installed %s: a plan only upgrades", a.Name, target, installed)
	}
	return a.ResolveRelease(target), nil
}
